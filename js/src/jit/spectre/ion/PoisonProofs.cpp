/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Each proof is named for the precondition that it stands for, and is made from
// what the access touches and not from what the Lowerer believed.

#include "jit/spectre/ion/PoisonProofs.h"

#include <algorithm>

#include "jit/LIR.h"
#include "jit/MIR-wasm.h"
#include "jit/MIR.h"
#include "jit/MIRGraph.h"
#include "jit/WarpSnapshot.h"
#include "vm/Runtime.h"
#include "vm/Shape.h"

namespace js::jit::spectre {

bool IsObjectGuard(MDefinition* def) {
  using enum MDefinition::Opcode;
  switch (def->op()) {
    case GuardFunctionFlags:
    case GuardFunctionScript:
    case GuardIsNativeObject:
    case GuardIsNonResizableTypedArray:
    case GuardIsNotProxy:
    case GuardIsProxy:
    case GuardIsResizableTypedArray:
    case GuardMultipleShapes:
    case GuardShape:
    case GuardShapeList:
    case GuardSpecificFunction:
    case GuardToArrayBuffer:
    case GuardToClass:
    case GuardToFunction:
    case GuardToSharedArrayBuffer:
    case SpectreMaskObject:
      return true;
    case GuardObjectIdentity:
      return !def->toGuardObjectIdentity()->bailOnEquality();
    default:
      return false;
  }
}

bool IsIndexGuard(MDefinition* def) {
  return def->isSpectreMaskIndex() ||
         (def->isWasmBoundsCheck() && !def->toWasmBoundsCheck()->isRedundant());
}

// What a guard of identity expects is the right object on every path.
static bool YieldsExpected(MDefinition* guard) {
  return guard->isGuardObjectIdentity() || guard->isGuardSpecificFunction();
}

// NothingRelies: the operand may be any object at all.
static bool TakesAnyObject(MDefinition* user, uint32_t operand) {
  if (user->isCall()) {
    WrappedFunction* callee = user->toCall()->getSingleTarget();
    return operand != 0 && callee && callee->hasJitEntry();
  }
  bool storesIt = user->isStoreFixedSlot() || user->isAddAndStoreSlot() ||
                  user->isArrayPush() || user->isStoreElementHole();
  return (storesIt && operand != 0) || user->isBox() ||
         user->isConstantProto() || user->isGuardShape() ||
         user->isGuardShapeList() || user->isKeepAliveObject() ||
         user->isPostWriteBarrier() || user->isPostWriteElementBarrier();
}

// LoadIsOnlyUser: this form of a load poisons its word by its guard's shape.
static bool PoisonsLoadedWord(LNode* access, MDefinition* guard) {
  MDefinition* load = access->mirRaw();
  return access->isSpectreSelectingLoad() && guard->isGuardShape() &&
         load->getOperand(0) == guard;
}

// The bits that can be set in |index|, whatever any branch did.
static uint64_t PossibleBits(MDefinition* index, int depth = 8) {
  constexpr uint64_t Any = UINT64_MAX;
  bool isInt32 = index->type() == MIRType::Int32;
  if (!depth || !(isInt32 || index->type() == MIRType::IntPtr)) {
    return Any;
  }
  auto bitsOf = [&](size_t operand) {
    return PossibleBits(index->getOperand(operand), depth - 1);
  };
  if (index->isConstant()) {
    return isInt32 ? index->toConstant()->toInt32()
                   : index->toConstant()->toIntPtr();
  }
  if (index->isInt32ToIntPtr()) {
    return bitsOf(0);
  }
  if (index->isBitAnd()) {
    return bitsOf(0) & bitsOf(1);
  }
  if ((index->isRsh() || index->isUrsh()) &&
      index->getOperand(1)->isConstant()) {
    int count = index->getOperand(1)->toConstant()->toInt32() & 31;
    return index->isRsh() ? int32_t(bitsOf(0)) >> count
                          : int32_t(uint32_t(bitsOf(0)) >> count);
  }
  if (index->isLoadUnboxedScalar()) {
    Scalar::Type type = index->toLoadUnboxedScalar()->storageType();
    if (!Scalar::isSignedIntType(type) && !Scalar::isFloatingType(type) &&
        Scalar::byteSize(type) < sizeof(int32_t)) {
      return (uint64_t(1) << 8 * Scalar::byteSize(type)) - 1;
    }
  }
  return Any;
}

static bool IndexIsBounded(MSpectreMaskIndex* mask) {
  uint64_t highest = PossibleBits(mask->index());
  return !highest || (mask->length()->isConstant() &&
                      int64_t(PossibleBits(mask->length())) > 0 &&
                      highest < PossibleBits(mask->length()));
}

namespace {

// What all objects of some shapes have, for as long as they live.
struct LastingLayout {
  const JSClass* clasp = nullptr;
  uint32_t fixedSlots = 0, writtenSlots = UINT32_MAX;
  bool isKnown = true;

  void meet(const Shape* shape) {
    uint32_t fixed = shape->isNative() ? shape->asNative().numFixedSlots() : 0;
    isKnown &=
        shape->isNative() &&
        (!clasp || (clasp == shape->getObjectClass() && fixedSlots == fixed));
    clasp = shape->getObjectClass();
    fixedSlots = fixed;
    uint32_t span = shape->isShared() ? shape->asShared().slotSpan() : 0;
    writtenSlots = std::min({writtenSlots, span, fixed});
  }

  explicit LastingLayout(MDefinition* def) {
    if (def->isGuardShape()) {
      meet(def->toGuardShape()->shape());
    } else if (def->isGuardShapeList()) {
      for (const auto& shape : def->toGuardShapeList()->shapeList()->shapes()) {
        if (shape) {
          meet(shape);
        }
      }
    } else if (def->isNewPlainObject()) {
      meet(def->toNewPlainObject()->shape());
    } else if (def->isConstant() && def->type() == MIRType::Object) {
      meet(def->toConstant()->toObject().shape());
      // The main thread may have removed a property since lowering looked.
      writtenSlots = CanUseExtraThreads() ? fixedSlots : writtenSlots;
    } else {
      isKnown = false;
    }
  }
};

}  // namespace

static uint32_t SlotAddedBy(MDefinition* store) {
  return NativeObject::getFixedSlotIndexFromOffset(
      store->toAddAndStoreSlot()->slotOffset());
}

static bool AddsFixedSlot(MDefinition* def) {
  return def->isAddAndStoreSlot() &&
         def->toAddAndStoreSlot()->kind() == MAddAndStoreSlot::Kind::FixedSlot;
}

// How many of its object's fixed slots must have been written before |access|;
// nothing if it needs more than a layout.
static mozilla::Maybe<uint32_t> SlotsNeededBy(MDefinition* access) {
  using enum MDefinition::Opcode;
  switch (access->op()) {
    case LoadFixedSlot:
      return mozilla::Some(access->toLoadFixedSlot()->slot() + 1);
    case LoadFixedSlotAndUnbox:
      return mozilla::Some(access->toLoadFixedSlotAndUnbox()->slot() + 1);
    case StoreFixedSlot:
      return mozilla::Some(access->toStoreFixedSlot()->slot() + 1);
    case ArrayBufferViewElements:
    case ArrayBufferViewLength:
    case ArrayPush:
    case Elements:
    case StoreElementHole:
      return mozilla::Some(0);
    default:
      return AddsFixedSlot(access) ? mozilla::Some(SlotAddedBy(access))
                                   : mozilla::Nothing();
  }
}

static uint32_t RegisterOfOperand(LNode* node, size_t operand) {
  const LAllocation* use = node->isPhi()
                               ? node->toPhi()->getOperand(operand)
                               : node->toInstruction()->getOperand(operand);
  return use->isUse() ? use->toUse()->virtualRegister() : 0;
}

// The one operand of a guard's instruction that is the guarded value.
static uint32_t GuardedRegister(LNode* guard) {
  bool instanceIsFirst = guard->isWasmBoundsCheckInstanceField() ||
                         guard->isWasmBoundsCheckInstanceField64();
  return RegisterOfOperand(guard, instanceIsFirst ? 1 : 0);
}

static bool RunsBefore(LNode* first, LNode* second) {
  return first->block() == second->block()
             ? first->id() < second->id()
             : first->block()->mir()->dominates(second->block()->mir());
}

PoisonProofs::PoisonProofs(LIRGraph& graph) {
  AutoEnterOOMUnsafeRegion oomUnsafe;
  auto require = [&](bool succeeded) {
    if (!succeeded) {
      oomUnsafe.crash("PoisonProofs");
    }
  };
  auto add = [&](LNode* node, MDefinition* mir) {
    auto found = lowered_.lookupForAdd(mir);
    require((found || lowered_.add(found, mir, List<LNode*>())) &&
            found->value().append(node));
  };

  require(definers_.resize(graph.numVirtualRegisters()));
  for (size_t i = 0; i < graph.numBlocks(); i++) {
    LBlock* block = graph.getBlock(i);
    for (size_t j = 0; j < block->numPhis(); j++) {
      add(block->getPhi(j), block->getPhi(j)->mirRaw());
    }
    List<LNode*> arguments;
    for (LInstruction* ins : *block) {
      MDefinition* mir = ins->mirRaw();
      for (LInstruction::OutputIter def(ins); !def.done(); def++) {
        definers_[def->virtualRegister()] = ins;
      }
      if (ins->isStackArgT()) {
        require(arguments.append(ins));
      } else if (mir) {
        add(ins, mir);
        for (; ins->isCall() && !arguments.empty(); arguments.popBack()) {
          add(arguments.back(), mir);
        }
        require(!AddsFixedSlot(mir) || slotAdders_.append(ins));
      }
    }
  }
}

const PoisonProofs::List<LNode*>* PoisonProofs::loweredFrom(
    MDefinition* mir) const {
  auto found = lowered_.lookup(mir);
  return found ? &found->value() : nullptr;
}

PoisonProofs::VirtualRegister PoisonProofs::beforePoison(
    VirtualRegister reg) const {
  LNode* definer = definers_[reg];
  MDefinition* mir = definer ? definer->mirRaw() : nullptr;
  return mir && (IsObjectGuard(mir) || IsIndexGuard(mir))
             ? GuardedRegister(definer)
             : 0;
}

PoisonProofs::VirtualRegister PoisonProofs::beforeAllPoisons(
    VirtualRegister reg) const {
  while (VirtualRegister earlier = beforePoison(reg)) {
    reg = earlier;
  }
  return reg;
}

bool PoisonProofs::derivesFrom(VirtualRegister reg,
                               VirtualRegister earlier) const {
  while (reg && reg != earlier) {
    reg = beforePoison(reg);
  }
  // A constant is loaded anew for each use.
  return reg || (!beforePoison(earlier) && definers_[earlier] &&
                 definers_[earlier]->isPointer());
}

bool PoisonProofs::areSameValue(VirtualRegister left,
                                VirtualRegister right) const {
  left = beforeAllPoisons(left);
  right = beforeAllPoisons(right);
  LNode *first = definers_[left], *second = definers_[right];
  return left == right ||
         (first && second && first->mirRaw() && first->mirRaw()->isConstant() &&
          first->mirRaw() == second->mirRaw());
}

bool PoisonProofs::isPoisonedBy(VirtualRegister reg, MDefinition* guard) const {
  if (YieldsExpected(guard)) {
    LNode* check = loweredFrom(guard)->back();
    return areSameValue(reg, RegisterOfOperand(check, 1));
  }
  for (; reg; reg = beforePoison(reg)) {
    if (definers_[reg] && definers_[reg]->mirRaw() == guard) {
      return true;
    }
  }
  return false;
}

// OnlyLayoutIsReliedOn and LayoutCovers.
bool PoisonProofs::layoutCovers(VirtualRegister object, MDefinition* guard,
                                LNode* access) const {
  mozilla::Maybe<uint32_t> needed = SlotsNeededBy(access->mirRaw());
  LastingLayout expected(guard);
  if (!needed || !expected.isKnown) {
    return false;
  }

  uint32_t added = 0;
  for (LNode* store : slotAdders_) {
    VirtualRegister owner = RegisterOfOperand(store, 0);
    if (RunsBefore(store, access) && areSameValue(object, owner) &&
        derivesFrom(object, owner)) {
      added = std::max(added, SlotAddedBy(store->mirRaw()) + 1);
    }
  }

  bool needsSize = *needed || AddsFixedSlot(access->mirRaw());
  for (VirtualRegister reg = object; reg; reg = beforePoison(reg)) {
    if (!definers_[reg] || !definers_[reg]->mirRaw()) {
      break;
    }
    LastingLayout known(definers_[reg]->mirRaw());
    if (known.isKnown && known.clasp == expected.clasp &&
        (!needsSize || known.fixedSlots == expected.fixedSlots) &&
        std::max(known.writtenSlots, added) >= *needed) {
      return true;
    }
  }
  return false;
}

MDefinition* PoisonProofs::unprotectedAccess(MDefinition* guard,
                                             MDefinition* user,
                                             uint32_t operand) {
  if (IsObjectGuard(guard) ? TakesAnyObject(user, operand)
                           : guard->isSpectreMaskIndex() &&
                                 IndexIsBounded(guard->toSpectreMaskIndex())) {
    return nullptr;
  }
  // Lowering has put the constant that the guard expects in its place.
  if (YieldsExpected(guard) &&
      user->getOperand(operand) == guard->getOperand(1)) {
    return nullptr;
  }
  const List<LNode*>* checks = loweredFrom(guard);
  if (!checks) {
    return user;
  }

  // With no code of its own it was folded into its users, or passes its operand
  // on to them.
  const List<LNode*>* nodes = loweredFrom(user);
  if (!nodes) {
    for (MUseDefIterator use(user); use; use++) {
      MDefinition* access =
          use.def()->isRecoveredOnBailout()
              ? nullptr
              : unprotectedAccess(guard, use.def(),
                                  use.def()->indexOf(use.use()));
      if (access) {
        return access;
      }
    }
    return nullptr;
  }

  VirtualRegister guarded = GuardedRegister(checks->back());
  LNode* first = (*nodes)[0];
  if (user->isPhi() || (operand == 0 && SlotsNeededBy(user))) {
    VirtualRegister reg = RegisterOfOperand(first, operand);
    return isPoisonedBy(reg, guard) ||
                   (!user->isPhi() && (PoisonsLoadedWord(first, guard) ||
                                       layoutCovers(reg, guard, first)))
               ? nullptr
               : user;
  }

  // The LIR does not say which of its operands is which. An index that is a
  // constant is none of them.
  bool usesValue = IsIndexGuard(guard);
  for (LNode* node : *nodes) {
    if (user->isCall() && node->isStackArgT() == (operand == 0)) {
      continue;
    }
    for (size_t i = 0; i < node->toInstruction()->numOperands(); i++) {
      VirtualRegister reg = RegisterOfOperand(node, i);
      if (reg && (isPoisonedBy(reg, guard) || PoisonsLoadedWord(node, guard))) {
        return nullptr;
      }
      usesValue |= reg && areSameValue(reg, guarded);
    }
  }
  return usesValue ? user : nullptr;
}

}  // namespace js::jit::spectre
