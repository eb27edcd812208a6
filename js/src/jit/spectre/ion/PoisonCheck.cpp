/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Finds who relies on which guard. PoisonProofs.cpp judges each reliance.

#include "jit/spectre/ion/PoisonCheck.h"

#include "mozilla/Maybe.h"

#include "jit/MIR-wasm.h"
#include "jit/MIR.h"
#include "jit/MIRGenerator.h"
#include "jit/MIRGraph.h"
#include "jit/spectre/ion/PoisonProofs.h"

namespace js::jit::spectre {

void (*gLostPoisonListener)(const LostPoison& lost) = nullptr;

// The operand that an instruction adds to a pointer with no check of its own.
static mozilla::Maybe<uint32_t> UncheckedIndexOf(MDefinition* access) {
  using enum MDefinition::Opcode;
  switch (access->op()) {
    case GetFrameArgument:
      return mozilla::Some(0);
    case AtomicExchangeTypedArrayElement:
    case AtomicTypedArrayElementBinop:
    case CharCodeAt:
    case CodePointAt:
    case CompareExchangeTypedArrayElement:
    case GuardElementNotHole:
    case LoadDataViewElement:
    case LoadElement:
    case LoadElementAndUnbox:
    case LoadUnboxedScalar:
    case StoreDataViewElement:
    case StoreElement:
    case StoreHoleValueElement:
    case StoreUnboxedScalar:
    case WasmDerivedIndexPointer:
    case WasmLoadElement:
    case WasmLoadTableElement:
    case WasmStoreElement:
      return mozilla::Some(1);
    case WasmStoreElementRef:
      return mozilla::Some(2);
    default:
      return mozilla::Nothing();
  }
}

static bool ReadsLayout(MDefinition* access) {
  return access->isLoadFixedSlot() || access->isLoadFixedSlotAndUnbox() ||
         access->isStoreFixedSlot() || access->isAddAndStoreSlot() ||
         access->isAllocateAndStoreSlot() || access->isSlots() ||
         access->isElements() || access->isArrayBufferViewElements() ||
         access->isArrayBufferViewLength();
}

static const wasm::MemoryAccessDesc* WasmMemoryAccessOf(MDefinition* def) {
  return def->isWasmLoad()    ? &def->toWasmLoad()->access()
         : def->isWasmStore() ? &def->toWasmStore()->access()
         : def->isWasmAtomicBinopHeap()
             ? &def->toWasmAtomicBinopHeap()->access()
         : def->isWasmAtomicExchangeHeap()
             ? &def->toWasmAtomicExchangeHeap()->access()
         : def->isWasmCompareExchangeHeap()
             ? &def->toWasmCompareExchangeHeap()->access()
             : nullptr;
}

// The compiler knows the layout of these from the source, or made them itself.
static bool NeedsNoGuard(MDefinition* object) {
  return !(object->isUnbox() || object->isLoadFixedSlotAndUnbox() ||
           object->isLoadDynamicSlotAndUnbox() ||
           object->isLoadElementAndUnbox());
}

// Past a guard of a long list of shapes, a wrong path gets no offset to add.
static bool IsUsedOnlyAtGuardedOffsets(MDefinition* slots) {
  for (MUseDefIterator use(slots); use; use++) {
    if (!(use.def()->isLoadDynamicSlotFromOffset() ||
          use.def()->isStoreDynamicSlotFromOffset()) ||
        !use.def()->getOperand(1)->isGuardMultipleShapesToOffset()) {
      return false;
    }
  }
  return true;
}

static bool Precedes(MDefinition* first, MDefinition* second) {
  return first->block() == second->block()
             ? first->id() < second->id()
             : first->block()->dominates(second->block());
}

PoisonCheck::PoisonCheck(const MIRGenerator& mir, MIRGraph& graph)
    : isInWasm_(mir.compilingWasm()) {
#ifndef DEBUG
  if (!gLostPoisonListener) {
    return;
  }
#endif
  Policy policy = mir.spectrePolicy();
  checksObjects_ = policy.closesGapsIn(Mitigation::Object);
  checksIndices_ = policy.closesGapsIn(Mitigation::Index);

  for (MBasicBlock* block : graph) {
    for (MDefinitionIterator user(block); user; user++) {
      if (user->isRecoveredOnBailout()) {
        continue;
      }
      for (uint32_t i = 0; i < user->numOperands(); i++) {
        if (isGuard(user->getOperand(i))) {
          note(user->getOperand(i), *user, i);
        }
      }
      if (WasmMemoryAccessOf(*user) ||
          (ReadsLayout(*user) && !NeedsNoGuard(user->getOperand(0)) &&
           !(user->isSlots() && IsUsedOnlyAtGuardedOffsets(*user)))) {
        noteBypassedGuards(*user, 0);
      }
      checkIndexHasMask(*user);
      if (checksObjects_ && user->isWasmRefCastInfallible()) {
        report(*user, *user, "a branch stands in for its cast");
      }
    }
  }
}

bool PoisonCheck::isGuard(MDefinition* def) const {
  return IsObjectGuard(def) ? checksObjects_
                            : checksIndices_ && IsIndexGuard(def);
}

void PoisonCheck::note(MDefinition* guard, MDefinition* user,
                       uint32_t operand) {
  AutoEnterOOMUnsafeRegion oomUnsafe;
  if (!reliances_.append(Reliance{guard, user, operand})) {
    oomUnsafe.crash("PoisonCheck");
  }
}

// An optimization may have left an access with the input of its guard, and not
// with the result. Then the last guard of that input stands for the lost one.
void PoisonCheck::noteBypassedGuards(MDefinition* access, uint32_t operand) {
  const wasm::MemoryAccessDesc* memory = WasmMemoryAccessOf(access);
  MDefinition* input = access->getOperand(operand);
  MDefinition* last = nullptr;
  for (MUseDefIterator use(input); use && !isGuard(input); use++) {
    MDefinition* guard = use.def();
    if (!isGuard(guard) || guard->getOperand(0) != input ||
        !Precedes(guard, access)) {
      continue;
    }
    bool isForAccess = memory ? guard->isWasmBoundsCheck() &&
                                    guard->toWasmBoundsCheck()->target() ==
                                        MWasmBoundsCheck::Memory &&
                                    guard->toWasmBoundsCheck()->targetIndex() ==
                                        memory->memoryIndex()
                              : IsObjectGuard(guard);
    if (isForAccess && (!last || Precedes(last, guard))) {
      last = guard;
    }
  }
  if (last) {
    note(last, access, operand);
  }
}

// Bounds checks are hoisted, merged and removed, so the mask has to be there
// whether or not a check still is. A constant with none is the compiler's own
// index, into a buffer whose size it knows.
void PoisonCheck::checkIndexHasMask(MDefinition* access) {
  mozilla::Maybe<uint32_t> operand = UncheckedIndexOf(access);
  if (!checksIndices_ || !operand) {
    return;
  }
  MDefinition* index = access->getOperand(*operand);
  if (index->isWrapInt64ToInt32()) {
    index = index->getOperand(0);
  }
  if (!IsIndexGuard(index) && !index->isConstant()) {
    report(access, access, "its index has no mask");
  }
}

void PoisonCheck::run(LIRGraph& lir) {
  if (reliances_.empty()) {
    return;
  }
  PoisonProofs proofs(lir);
  for (const auto& [guard, user, operand] : reliances_) {
    if (MDefinition* access = proofs.unprotectedAccess(guard, user, operand)) {
      report(guard, access,
             "it takes its operand from before the guard's poison, and no "
             "precondition frees it");
    }
  }
}

void PoisonCheck::report(MDefinition* guard, MDefinition* access,
                         const char* reason) {
  if (gLostPoisonListener) {
    return gLostPoisonListener({guard, access, reason, isInWasm_});
  }
#ifdef DEBUG
  MOZ_CRASH_UNSAFE_PRINTF("%s lost the poison of %s: %s", access->opName(),
                          guard->opName(), reason);
#endif
}

}  // namespace js::jit::spectre
