/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Ion's checks of a value's type, in shorter forms than upstream's. They win
// back some of what the poisons cost.
//
//   an object                 a double in memory
//     mov  tag, OBJECT          cmp    [value + 4], INT32
//     cmp  value, tag           jae    out of line
//     jb   bailout              movsd  out, [value]
//     xor  value, tag
//
// Why they are safe on a mispredicted path: each yields what upstream's does.
// That is a pointer with a wrong tag left in it, which faults, or the bits of
// the value as a double.

#include <type_traits>

#include "jit/CodeGenerator.h"
#include "jit/MIR.h"
#include "jit/spectre/arch/Primitives.h"
#include "jit/spectre/ion/Emitter.h"

#include "jit/MacroAssembler-inl.h"
#include "jit/shared/CodeGenerator-shared-inl.h"

namespace js::jit::spectre {

// Objects have the highest tag, and int32s the lowest above the doubles.
static_assert(JSVAL_TAG_OBJECT == JS::detail::ValueUpperExclPrimitiveTag);
static_assert(JSVAL_TAG_INT32 == JSVAL_TAG_MAX_DOUBLE + 1);

// Unbox masking wants the flags of upstream's form.
static bool HasShortObjectCheck(MacroAssembler& masm) {
  return BeginSite(masm, Mitigation::Object) &&
         !masm.spectrePolicy().unboxMasking;
}

// |value| may be |object|.
static void UnboxObject(MacroAssembler& masm, Register value, Register object,
                        Label* fail) {
  arch::Scratch scratch(masm);
  Register tag = value == object ? Register(scratch) : object;
  masm.movePtr(ImmWord(JSVAL_SHIFTED_TAG_OBJECT), tag);
  masm.branchPtr(Assembler::Below, value, tag, fail);
  masm.xorPtr(value == object ? tag : value, object);
}

static void BranchUnlessDouble(MacroAssembler& masm, ValueOperand value,
                               Label* label) {
  masm.branchTestDouble(Assembler::NotEqual, value, label);
}

template <typename Source>
static void BranchUnlessDouble(MacroAssembler& masm, Source value,
                               Label* label) {
  // The upper half of a value begins with its tag.
  value.offset += sizeof(uint32_t);
  masm.branch32(Assembler::AboveOrEqual, value,
                Imm32(int32_t(JSVAL_SHIFTED_TAG_INT32 >> 32)), label);
}

// Upstream takes a branch for a double, and falls through for an int32.
template <typename Source>
void Emitter::emitUnboxNumber(LInstruction* lir, const Source& value) {
  FloatRegister output = ToFloatRegister(lir->getDef(0));
  auto* int32 =
      new (gen_.alloc()) LambdaOutOfLineCode([=, this](OutOfLineCode& ool) {
        Label bail;
        masm.branchTestInt32(Assembler::NotEqual, value, &bail);
        gen_.bailoutFrom(&bail, lir->snapshot());
        if constexpr (std::is_same_v<Source, ValueOperand>) {
          masm.convertInt32ToDouble(value.valueReg(), output);
        } else {
          masm.convertInt32ToDouble(value, output);
        }
        masm.jump(ool.rejoin());
      });
  gen_.addOutOfLineCode(int32, lir->mirRaw()->toInstruction());
  BranchUnlessDouble(masm, value, int32->entry());
  masm.unboxDouble(value, output);
  masm.bind(int32->rejoin());
}

void Emitter::emitUnbox(LInstruction* lir, Register word) {
  MIRType type = lir->mirRaw()->type();
  ValueOperand value(word);
  if (type == MIRType::Double) {
    return emitUnboxNumber(lir, value);
  }

  Register output = ToRegister(lir->getDef(0));
  Label bail;
  if (type == MIRType::Int32) {
    masm.fallibleUnboxInt32(value, output, &bail);
  } else if (type == MIRType::Boolean) {
    masm.fallibleUnboxBoolean(value, output, &bail);
  } else if (type == MIRType::Object && HasShortObjectCheck(masm)) {
    UnboxObject(masm, word, output, &bail);
  } else {
    masm.fallibleUnboxPtr(value, output, ValueTypeFromMIRType(type), &bail);
  }
  gen_.bailoutFrom(&bail, lir->snapshot());
}

template <typename Source>
bool Emitter::tryEmitUnboxFrom(LInstruction* lir, const Source& source) {
  MIRType type = lir->mirRaw()->type();
  if (type == MIRType::Double && BeginSite(masm, Mitigation::Value)) {
    emitUnboxNumber(lir, source);
    return true;
  }
  if (type == MIRType::Object && HasShortObjectCheck(masm)) {
    Register output = ToRegister(lir->getDef(0));
    masm.loadPtr(source, output);
    emitUnbox(lir, output);
    return true;
  }
  return false;
}

bool Emitter::tryEmitUnbox(LInstruction* lir) {
  if (!lir->snapshot()) {
    return false;
  }
  const LAllocation* first = lir->getOperand(0);
  switch (lir->op()) {
    case LNode::Opcode::LoadFixedSlotAndUnbox: {
      size_t slot = lir->toLoadFixedSlotAndUnbox()->mir()->slot();
      return tryEmitUnboxFrom(
          lir,
          Address(ToRegister(first), NativeObject::getFixedSlotOffset(slot)));
    }
    case LNode::Opcode::LoadDynamicSlotAndUnbox: {
      size_t slot = lir->toLoadDynamicSlotAndUnbox()->mir()->slot();
      return tryEmitUnboxFrom(lir,
                              Address(ToRegister(first), slot * sizeof(Value)));
    }
    case LNode::Opcode::LoadElementAndUnbox:
      return CodeGenerator::ToAddressOrBaseObjectElementIndex(
                 ToRegister(first), lir->toLoadElementAndUnbox()->index())
          .match([&](const auto& source) {
            return tryEmitUnboxFrom(lir, source);
          });
    default:
      if (!first->isGeneralReg()) {
        return tryEmitUnboxFrom(lir, gen_.ToAddress(first));
      }
      if (lir->mirRaw()->type() != MIRType::Object ||
          !HasShortObjectCheck(masm)) {
        return false;
      }
      emitUnbox(lir, ToRegister(first));
      return true;
  }
}

}  // namespace js::jit::spectre
