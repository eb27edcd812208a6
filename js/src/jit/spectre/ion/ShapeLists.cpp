/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Ion's guards on a list of shapes that is known when it compiles.
//
// Invariant: the code after a polymorphic shape guard gets a null object unless
// the entry of the list that the guard left by really holds the object's shape,
// whichever way any branch was predicted.
//
// Upstream emits |je done; cmove| for each shape. The taken edge, which is the
// one that leads to the access, skips the move. Here the move comes after the
// label where the edges join:
//
//       cmp    shape, A
//       je     done
//       cmp    shape, B
//       jne    fail
//     done:
//       cmovne obj, zero
//
// Why it is safe on a mispredicted path: every edge into |done| comes straight
// from a compare of the shape, with no instruction between them that writes the
// flags. So the one move sees the true outcome for the edge that was taken.

#include "jit/CodeGenerator.h"
#include "jit/Lowering.h"
#include "jit/MIR.h"
#include "jit/MIRGenerator.h"
#include "jit/MIRGraph.h"
#include "jit/spectre/ion/Emitter.h"
#include "jit/spectre/ion/Lowerer.h"
#include "jit/spectre/rules/Poison.h"
#include "jit/WarpSnapshot.h"

#include "jit/MacroAssembler-inl.h"
#include "jit/shared/CodeGenerator-shared-inl.h"
#include "jit/shared/Lowering-shared-inl.h"

namespace js::jit {

// What a guard that yields a slot offset yields on a wrong path. No slot has an
// odd offset, and added to a null object this one stays in the null page.
static constexpr int32_t PoisonedOffset = 1;

// Calls |beforeCompare| with the position of each shape, and returns with the
// flags at Equal only for a true match.
template <typename BeforeCompare>
static void CompareWithEachShape(MacroAssembler& masm, Register shape,
                                 const ShapeListSnapshot& list, Label* fail,
                                 BeforeCompare beforeCompare) {
  // Unused places in the list are null.
  const auto& shapes = list.shapes();
  size_t count = shapes.size();
  while (count > 0 && !shapes[count - 1]) {
    count--;
  }
  MOZ_RELEASE_ASSERT(count > 0);

  Label done;
  for (size_t i = 0; i < count; i++) {
    if (!shapes[i]) {
      continue;
    }
    beforeCompare(i);
    if (i + 1 < count) {
      masm.branchPtr(Assembler::Equal, shape, ImmGCPtr(shapes[i]), &done);
    } else {
      masm.branchPtr(Assembler::NotEqual, shape, ImmGCPtr(shapes[i]), fail);
    }
  }
  masm.bind(&done);
}

// If this guard has a result, it is the object, in the same register, and the
// accesses that it protects use that result.
void spectre::Emitter::emitShapeList(LGuardShapeList* guard) {
  Register obj = ToRegister(guard->object());
  Register shape = ToRegister(guard->temp0());

  Label bail;
  masm.loadObjShapeUnsafe(obj, shape);
  CompareWithEachShape(masm, shape, *guard->mir()->shapeList(), &bail,
                       [](size_t) {});
  if (!guard->getDef(0)->isBogusTemp()) {
    SPECTRE_POISON(masm, Object, Assembler::NotEqual, obj);
  }
  gen_.bailoutFrom(&bail, guard->snapshot());
}

void spectre::Lowerer::lowerShapeListToOffset(MInstruction* guard) {
  auto* lir = new (gen_.alloc())
      LGuardShapeListToOffset(gen_.useRegister(guard->getOperand(0)),
                              gen_.temp(), LDefinition::BogusTemp());
  gen_.assignSnapshot(lir, guard->bailoutKind());
  gen_.define(lir, guard);
}

// This guard's result is the offset. Poisoning the object's register would not
// do: the access may use another copy of the object, from a spill, or a slots
// pointer that was loaded before the guard. So the guard poisons the offset,
// and MSpectreMaskObject derives from it the object that the access uses.
void spectre::Emitter::emitShapeListToOffset(LGuardShapeListToOffset* guard) {
  Register obj = ToRegister(guard->object());
  Register shape = ToRegister(guard->temp0());
  Register offset = ToRegister(guard->output());
  const auto* list = guard->mir()->shapeList();

  Label bail;
  masm.loadObjShapeUnsafe(obj, shape);
  CompareWithEachShape(masm, shape, *list, &bail, [&](size_t i) {
    MOZ_RELEASE_ASSERT(!(list->offsets()[i] & PoisonedOffset));
    masm.move32(Imm32(list->offsets()[i]), offset);
  });
  PoisonWith(masm, Mitigation::Object, Assembler::NotEqual, PoisonedOffset,
             offset);
  gen_.bailoutFrom(&bail, guard->snapshot());
}

MDefinition* spectre::MaskObjectByOffset(const MIRGenerator& mir,
                                         TempAllocator& alloc,
                                         MInstruction* guard) {
  MDefinition* object = guard->getOperand(0);
  if (!guard->isGuardShapeListToOffset() ||
      !BeginSite(mir, Mitigation::Object)) {
    return object;
  }
  auto* masked = MSpectreMaskObject::New(alloc, object, guard);
  guard->block()->add(masked);
  return masked;
}

void LIRGenerator::visitSpectreMaskObject(MSpectreMaskObject* ins) {
  defineReuseInput(new (alloc())
                       LSpectreMaskObject(useRegisterAtStart(ins->object()),
                                          useRegister(ins->offset())),
                   ins, 0);
}

// There is no branch here to mispredict.
void CodeGenerator::visitSpectreMaskObject(LSpectreMaskObject* lir) {
  masm.test32(ToRegister(lir->offset()), Imm32(PoisonedOffset));
  SPECTRE_POISON(masm, Object, Assembler::NonZero, ToRegister(lir->output()));
}

}  // namespace js::jit
