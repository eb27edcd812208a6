/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/rules/Values.h"

#include <algorithm>

#include "jit/CacheIRWriter.h"
#include "jit/CodeGenerator.h"
#include "jit/MIR.h"
#include "jit/MIRGenerator.h"
#include "jit/MIRGraph.h"
#include "jit/spectre/arch/x64/Constants.h"
#include "jit/spectre/ion/Emitter.h"
#include "jit/spectre/rules/Indices.h"
#include "jit/spectre/rules/Precondition.h"

#include "jit/MacroAssembler-inl.h"
#include "jit/shared/CodeGenerator-shared-inl.h"

namespace js::jit::spectre {

// Upstream unboxes with |xor|, so that a value of the wrong type becomes an
// invalid pointer. But it boxes with |or|, which makes that pointer a valid
// object again: a small double, wrongly unboxed and boxed, is an object at the
// address that its bits spell.
//
// Why this is safe on a mispredicted path: boxing with |xor| undoes unboxing
// exactly, and gives back the value that failed the check. A real payload has
// no bit in common with its tag, so there the two are the same.
bool TryJoinTag(MacroAssembler& masm, Register source, Register dest) {
  if (!masm.spectrePolicy().closesGapsIn(Mitigation::Value)) {
    return false;
  }
  masm.xorPtr(source, dest);
  return true;
}

// Whether |value|, and each phi that it flows into, is only ever unboxed as a
// number. A bailout may read it too, but no mispredicted path gets that far.
static bool IsOnlyReadAsNumber(MDefinition* value) {
  // This bounds the time for each box.
  constexpr size_t MaxPhis = 8, MaxUses = 256;
  MDefinition* seen[1 + MaxPhis] = {value};
  size_t count = 1, uses = 0;
  for (size_t i = 0; i < count; i++) {
    for (MUseIterator use = seen[i]->usesBegin(); use != seen[i]->usesEnd();
         use++) {
      if (++uses > MaxUses) {
        return false;
      }
      if (!use->consumer()->isDefinition()) {
        continue;
      }
      MDefinition* user = use->consumer()->toDefinition();
      if (!user->isPhi()) {
        if (!(user->isUnbox() || user->isToDouble()) ||
            !IsNumberType(user->type())) {
          return false;
        }
      } else if (std::find(seen, seen + count, user) == seen + count) {
        if (count == std::size(seen)) {
          return false;
        }
        seen[count++] = user;
      }
    }
  }
  return true;
}

// Upstream clamps a double as it boxes it, so that its bits cannot pass for a
// pointer. Arithmetic needs that too: some CPUs forward a wrong result at
// first.
//
// Why no clamp is safe on a mispredicted path, for a box that is only read as a
// number: whatever its bits are, nothing takes them for a pointer.
//
// Why |pminud| is: it is not predicted, and bounds the upper half as upstream's
// compare and move do.
bool Emitter::tryEmitBox(LBox* box) {
  if (box->type() != MIRType::Double ||
      !masm.spectrePolicy().closesGapsIn(Mitigation::Value)) {
    return false;
  }
  FloatRegister input = ToFloatRegister(box->payload());
  Register output = ToRegister(box->getDef(0));
  if (Holds(Precondition::OnlyReadAsNumber,
            IsOnlyReadAsNumber(box->mirRaw()))) {
    masm.vmovq(input, output);
    return true;
  }
  if (!Assembler::HasAVX()) {
    return false;
  }
  static_assert(uint32_t(JSVAL_SHIFTED_TAG_MAX_DOUBLE) == UINT32_MAX);
  ScratchSimd128Scope clamped(masm);
  masm.vpminudSimd128(
      SimdConstant::SplatX2(int64_t(JSVAL_SHIFTED_TAG_MAX_DOUBLE)),
      input.asSimd128(), clamped);
  masm.vmovq(clamped, output);
  return true;
}

// Why it is safe on a mispredicted path: for a value that is no cell, the mask
// is the value's tag, which has 17 bits. So the chunk is in the null pages.
static bool TryFindChunkIfCell(MacroAssembler& masm, const Operand& value,
                               Register chunk, Label* notCell) {
  if (!masm.spectrePolicy().closesGapsIn(Mitigation::Value)) {
    return false;
  }
  masm.splitTag(value, chunk);
  masm.j(masm.testGCThing(Assembler::NotEqual, chunk), notCell);
  PoisonWith(masm, Mitigation::Value, Assembler::AboveOrEqual,
             JS::detail::ValueGCThingPayloadChunkMask, chunk);
  masm.andq(value, chunk);
  return true;
}

bool TryFindChunkIfCell(MacroAssembler& masm, const ValueOperand& value,
                        Register chunk, Label* notCell) {
  return TryFindChunkIfCell(masm, Operand(value.valueReg()), chunk, notCell);
}

bool TryFindChunkIfCell(MacroAssembler& masm, const Address& value,
                        Register chunk, Label* notCell) {
  return TryFindChunkIfCell(masm, Operand(value), chunk, notCell);
}

void PoisonUnlessCell(MacroAssembler& masm, const Address& value,
                      Register cell) {
  // The upper half of a value begins with its tag.
  constexpr uint32_t Lowest = JS::detail::ValueLowerInclGCThingTag
                              << (JSVAL_TAG_SHIFT - 32);
  SPECTRE_POISON_IF(masm, Value, Address(value.base, value.offset + 4),
                    Assembler::Below, Imm32(Lowest), cell);
}

// A pointer that is wrongly unboxed as a double is a NaN. Narrowing keeps its
// tag and clears its low bits, and a store would box that as it is. A load from
// a buffer has made its own NaN canonical.
void CanonicalizeWidened(MacroAssembler& masm, MDefinition* narrow,
                         FloatRegister widened) {
  if (!narrow->isLoadUnboxedScalar() && !narrow->isLoadDataViewElement()) {
    (void)TryCanonicalizeNaN(masm, widened, /* isDouble = */ true);
  }
}

// Self-hosted code checks an object with an ordinary |if|, which poisons
// nothing, and then reads its reserved slots with no check. A stub is attached
// only on the right path, so |object| has a class that the code expects.
void GuardTrustedObject(CacheIRWriter& writer, ObjOperandId operand,
                        JSObject* object) {
  // Ion compiles from Baseline's stubs.
  if (Policy::snapshot(Tier::Shared).closesGapsIn(Mitigation::Object)) {
    writer.guardAnyClass(operand, object->getClass());
  }
}

MDefinition* MaskArgumentIndex(TempAllocator& alloc, MBasicBlock* block,
                               MDefinition* index) {
  auto add = [&](MInstruction* ins) {
    block->add(ins);
    return ins;
  };
  MDefinition* length = add(MArgumentsLength::New(alloc));
  return add(MSpectreMaskIndex::New(
      alloc, add(MToNumberInt32::New(alloc, index)), length));
}

// Why it is safe on a mispredicted path: a copy that is skipped or ends early
// leaves values behind, and not what the cell held before.
void FillFixedElements(MacroAssembler& masm, Register array, uint32_t capacity,
                       Register temp) {
  if (!masm.spectrePolicy().closesGapsIn(Mitigation::Index)) {
    return;
  }
  masm.moveValue(UndefinedValue(), ValueOperand(temp));
  for (uint32_t i = 0; i < capacity; i++) {
    masm.storePtr(temp, Address(array, NativeObject::offsetOfFixedElements() +
                                           i * sizeof(Value)));
  }
}

void MaskAgainstView(const MIRGenerator& mir, TempAllocator& alloc,
                     MInstruction* access, MDefinition* view) {
  if (mir.spectrePolicy().closesGapsIn(Mitigation::Index)) {
    constexpr size_t Index = 1;
    auto* length = MArrayBufferViewLength::New(alloc, view);
    auto* mask =
        MSpectreMaskIndex::New(alloc, access->getOperand(Index), length);
    access->block()->insertBefore(access, length);
    access->block()->insertBefore(access, mask);
    access->replaceOperand(Index, mask);
  }
}

}  // namespace js::jit::spectre
