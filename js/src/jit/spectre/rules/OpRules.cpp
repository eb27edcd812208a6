/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// The operations whose checks upstream leaves open, and that one rule closes.
//
// Invariant: no access that such a check admits runs with the operand that
// failed it, whichever way the check's branches were predicted.
//
// The rule fits an operation whose every branch leads to failure, and whose
// operand the later accesses depend on: each fall-through poisons that operand.
// Other operations have hooks of their own.

#include "jit/spectre/rules/OpRules.h"

#include "jit/CacheIRCompiler.h"
#include "jit/CacheIRReader.h"
#include "jit/LIR.h"
#include "jit/spectre/rules/EmptyBuffers.h"
#include "jit/spectre/rules/Precondition.h"

#include "jit/MacroAssembler-inl.h"
#include "jit/shared/CodeGenerator-shared-inl.h"

namespace js::jit::spectre {

// No access rests on a script's own branch, nor on a number that one picks: an
// index is masked where it is used.
static bool HasNoPoison(LInstruction* ins) {
  switch (ins->op()) {
    case LNode::Opcode::BitAndAndBranch:
    case LNode::Opcode::BitAnd64AndBranch:
    case LNode::Opcode::CompareAndBranch:
    case LNode::Opcode::CompareI64AndBranch:
    case LNode::Opcode::ModPowTwoI:
    case LNode::Opcode::ModPowTwoI64:
    case LNode::Opcode::TestIAndBranch:
    case LNode::Opcode::TestI64AndBranch:
    case LNode::Opcode::WasmSelectI64:
      return true;
    case LNode::Opcode::WasmCompareAndSelect:
    case LNode::Opcode::WasmSelect:
      return IsNumberType(ins->mirRaw()->type());
    default:
      return false;
  }
}

AutoOpRule::AutoOpRule(MacroAssembler& masm, LInstruction* ins) {
  if (Holds(Precondition::OpHasNoPoison, HasNoPoison(ins))) {
    noPoison_.emplace(masm);
  }
  PoisonElementsIfEmpty(masm, ins);

#define POISON(op, mitigation, operand)                             \
  case LNode::Opcode::op:                                           \
    poison_.emplace(masm, Mitigation::mitigation,                   \
                    ToRegister(ins->to##op()->operand()), Place()); \
    break;

  switch (ins->op()) {
    // A length that wrapped below zero would pass every later mask.
    POISON(AdjustDataViewLength, Index, output)
    POISON(IsTypedArray, Object, object)
    case LNode::Opcode::InArray: {
      const LAllocation* index = ins->toInArray()->index();
      bool isConstant = index->isConstant();
      poison_.emplace(
          masm, Mitigation::Index,
          ToRegister(isConstant ? ins->toInArray()->elements() : index),
          Place(), isConstant ? arch::PoisonedBuffer : 0);
      break;
    }
    default:
      break;
  }

#undef POISON
}

// A stub that finds a property on a prototype names the receiver once more, as
// a hint for Ion's alias analysis. That is no access, so it needs no poison.
static bool IsOnlyLeftAsReceiver(const CacheIRWriter& writer,
                                 const CacheIRReader& operands,
                                 ObjOperandId object) {
  CacheIRReader reader(writer);
  for (uint32_t i = 0; i <= writer.operandLastUsed(object.id()); i++) {
    CacheOp op = reader.readOp();
    if (reader.currentPosition() > operands.currentPosition() &&
        op != CacheOp::LoadProtoObject && op != CacheOp::GuardShape) {
      return false;
    }
    reader.skip(CacheIROpInfos[size_t(op)].argLength);
  }
  return true;
}

AutoOpRule::AutoOpRule(MacroAssembler& masm, CacheOp op,
                       const CacheIRWriter& writer, const CacheIRReader& reader,
                       CacheRegisterAllocator& allocator) {
  // Later operations of the stub take the object from the same register.
  auto poisonObject = [&](Place place) {
    ObjOperandId object(*reader.currentPosition());
    if (!allocator.isDeadAfterInstruction(object) &&
        !(op == CacheOp::GuardShape &&
          Holds(Precondition::OnlyLeftAsReceiver,
                IsOnlyLeftAsReceiver(writer, reader, object))) &&
        BeginSite(masm, Mitigation::Object, place)) {
      poison_.emplace(masm, Mitigation::Object,
                      allocator.useRegister(masm, object), place);
    }
  };

#define POISON_OBJECT(op)  \
  case CacheOp::op:        \
    poisonObject(Place()); \
    break;

  switch (op) {
    POISON_OBJECT(GuardShape)
    POISON_OBJECT(GuardIsNativeObject)
    POISON_OBJECT(GuardIsProxy)
    POISON_OBJECT(GuardIsNotProxy)
    POISON_OBJECT(GuardIsNonResizableTypedArray)
    POISON_OBJECT(GuardIsResizableTypedArray)
    POISON_OBJECT(GuardSpecificObject)
    POISON_OBJECT(GuardSpecificFunction)
    POISON_OBJECT(GuardFunctionScript)
    POISON_OBJECT(GuardFunctionHasJitEntry)
    default:
      break;
  }

#undef POISON_OBJECT
}

}  // namespace js::jit::spectre
