/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// A bounds check and its index mask, fused so that they share one compare.
//
// Invariant: the index that reaches an access is below the length or zero,
// whichever way any branch was predicted.
//
//   upstream                     fused
//     cmp   length, index          xor   out, out
//     jbe   bailout                cmp   index, length
//     xor   out, out               jae   bailout
//     cmp   index, length          cmovb out, index
//     cmovb out, index
//
// Why it is safe on a mispredicted path: without its branch, the fused form is
// upstream's mask, instruction for instruction. A branch writes no flags and no
// register, so the |cmov| sees the true outcome of the compare.
//
// The two stay separate in MIR. Optimization hoists, widens and removes checks
// on the strength of other branches, which may be mispredicted too; a mask has
// to stay with its access through all of that. Only in lowering, when nothing
// moves any more, is a check folded into a mask. Every mask is still emitted.

#include "jit/CodeGenerator.h"
#include "jit/Lowering.h"
#include "jit/MIR.h"
#include "jit/MIRGenerator.h"
#include "jit/MIRGraph.h"

#include "jit/MacroAssembler-inl.h"
#include "jit/shared/CodeGenerator-shared-inl.h"
#include "jit/shared/Lowering-shared-inl.h"

namespace js::jit {

// Whether |second|, which directly follows |first|, is a mask that makes the
// very comparison that the check |first| would. Being neighbours, they share a
// resume point, and nothing runs unchecked when the check moves into the mask.
static bool IsCheckAndItsMask(MInstruction* first, MInstruction* second) {
  if (!first->isBoundsCheck() || !second->isSpectreMaskIndex()) {
    return false;
  }
  MBoundsCheck* check = first->toBoundsCheck();
  MSpectreMaskIndex* mask = second->toSpectreMaskIndex();

  // A check with a minimum or maximum also stands for other, removed checks.
  return check->fallible() && check->minimum() == 0 && check->maximum() == 0 &&
         check->index() == mask->index() && check->length() == mask->length();
}

bool LIRGenerator::isFusedIntoMask(MBoundsCheck* check) {
  // A block ends with a control instruction, so there is always a next one.
  MInstruction* next = *++check->block()->begin(check);
  return gen->spectrePolicy().fusesBoundsChecks() &&
         IsCheckAndItsMask(check, next);
}

bool LIRGenerator::tryLowerFusedBoundsCheck(MSpectreMaskIndex* mask) {
  MBasicBlock* block = mask->block();
  if (*block->begin() == mask) {
    return false;
  }
  MInstruction* previous = *++block->rbegin(mask);
  if (!previous->isBoundsCheck() ||
      !isFusedIntoMask(previous->toBoundsCheck())) {
    return false;
  }

  // The output is zeroed before the compare and the bailout. No use is "at
  // start", so it shares a register with no input and nothing in the snapshot.
  auto* lir = new (alloc()) LSpectreMaskIndex(
      useRegister(mask->index()), useAnyOrInt32Constant(mask->length()));
  assignSnapshot(lir, previous->bailoutKind());
  define(lir, mask);
  return true;
}

void CodeGenerator::emitFusedBoundsCheck(LSpectreMaskIndex* lir) {
  Register index = ToRegister(lir->index());
  const LAllocation* length = lir->length();
  Register output = ToRegister(lir->output());
  MOZ_RELEASE_ASSERT(output != index);

  // The compare and the move are as wide as the index. Being unsigned, the
  // compare also rejects a negative one.
  bool isInt32 = lir->mir()->type() == MIRType::Int32;
  auto compareIndexWith = [&](auto limit) {
    if (isInt32) {
      masm.cmp32(index, limit);
    } else {
      masm.cmpPtr(index, limit);
    }
  };

  // This writes the flags, so it must come first.
  masm.xor32(output, output);

  if (length->isConstant()) {
    compareIndexWith(Imm32(ToInt32(length)));
  } else if (length->isGeneralReg()) {
    compareIndexWith(ToRegister(length));
  } else {
    compareIndexWith(Operand(ToAddress(length)));
  }
  bailoutIf(Assembler::AboveOrEqual, lir->snapshot());

  if (isInt32) {
    masm.cmovCCl(Assembler::Below, index, output);
  } else {
    masm.cmovCCq(Assembler::Below, index, output);
  }
}

}  // namespace js::jit
