/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/ion/Layout.h"

#include <algorithm>

#include "jit/MIR.h"
#include "jit/MIRGraph.h"
#include "jit/WarpSnapshot.h"
#include "vm/Shape.h"

namespace js::jit::spectre {

using mozilla::Maybe;
using mozilla::Nothing;
using mozilla::Some;

Maybe<Layout> Layout::of(const Shape* shape) {
  if (!shape->isNative()) {
    return Nothing();
  }
  uint32_t fixed = shape->asNative().numFixedSlots();
  Layout layout{shape->getObjectClass(), fixed, 0, fixed};
  if (shape->isShared()) {
    layout.leastInUse = layout.mostInUse =
        std::min(fixed, shape->asShared().slotSpan());
  }
  return Some(layout);
}

Maybe<Layout> Layout::admittedBy(MDefinition* shapeGuard) {
  if (shapeGuard->isGuardShape()) {
    return of(shapeGuard->toGuardShape()->shape());
  }
  Maybe<Layout> common;
  for (const auto& shape :
       shapeGuard->toGuardShapeList()->shapeList()->shapes()) {
    if (!shape) {
      continue;
    }
    Maybe<Layout> one = of(shape);
    if (!one || (common && (one->clasp != common->clasp ||
                            one->fixedSlots != common->fixedSlots))) {
      return Nothing();
    }
    if (common) {
      one->leastInUse = std::min(one->leastInUse, common->leastInUse);
      one->mostInUse = std::max(one->mostInUse, common->mostInUse);
    }
    common = one;
  }
  return common;
}

Maybe<Layout> Layout::byConstruction(MDefinition* object) {
  // The main thread may be changing a constant's shape. Any that it has had
  // will do. It lives until the next collection, which cancels this
  // compilation.
  return object->isConstant() ? of(object->toConstant()->toObject().shape())
         : object->isNewPlainObject() ? of(object->toNewPlainObject()->shape())
                                      : Nothing();
}

bool IsShapeGuard(MDefinition* def) {
  return def->isGuardShape() || def->isGuardShapeList();
}

bool IsSelectableLoad(MDefinition* def) {
  if (def->isLoadFixedSlot()) {
    return def->type() == MIRType::Value &&
           !def->toLoadFixedSlot()->usedAsPropertyKey();
  }
  if (def->isLoadFixedSlotAndUnbox()) {
    auto* load = def->toLoadFixedSlotAndUnbox();
    return load->fallible() && !load->usedAsPropertyKey();
  }
  return def->isSlots() || def->isElements();
}

// An operation that is not named here keeps its poison.
static Reliance RelianceOf(MDefinition* user, size_t operand) {
  using enum MDefinition::Opcode;
  Reliance onLayout = operand == 0 ? Reliance::Layout : Reliance::Nothing;
  switch (user->op()) {
    // These take any object, or check it for themselves.
    case Box:
    case ConstantProto:
    case GuardShapeList:
    case KeepAliveObject:
    case PostWriteBarrier:
    case PostWriteElementBarrier:
      return Reliance::Nothing;
    // So does this, but one in a loop is better off if its layout is enforced.
    case GuardShape: {
      if (user->block()->loopDepth() <=
          user->getOperand(0)->block()->loopDepth()) {
        return Reliance::Nothing;
      }
      Reliance inLoop = Reliances(user).strongest;
      return inLoop <= Reliance::Layout ? inLoop : Reliance::Nothing;
    }
    case Call: {
      WrappedFunction* target = user->toCall()->getSingleTarget();
      bool isScripted = target && !target->isNativeWithoutJitEntry();
      return isScripted && operand > 0 ? Reliance::Nothing : Reliance::Shape;
    }

    case LoadFixedSlot:
    case LoadFixedSlotAndUnbox:
    case StoreFixedSlot:
      return onLayout;

    // An index is masked against the object's own length.
    case ArrayBufferViewElements:
    case ArrayBufferViewLength:
    case ArrayPush:
    case Elements:
    case StoreElementHole:
      return operand == 0 ? Reliance::Class : Reliance::Nothing;

    // The new shape has just one slot more than the expected one.
    case AddAndStoreSlot:
      return user->toAddAndStoreSlot()->kind() ==
                     MAddAndStoreSlot::Kind::FixedSlot
                 ? onLayout
                 : Reliance::Shape;

    default:
      return Reliance::Shape;
  }
}

Reliances::Reliances(MDefinition* shapeGuard) {
  for (MUseIterator use = shapeGuard->usesBegin(); use != shapeGuard->usesEnd();
       use++) {
    if (!use->consumer()->isDefinition()) {
      continue;
    }
    MDefinition* user = use->consumer()->toDefinition();
    Reliance reliance = RelianceOf(user, user->indexOf(*use));
    if (reliance != Reliance::Nothing) {
      onlyUser = strongest == Reliance::Nothing ? user : nullptr;
      strongest = std::max(strongest, reliance);
    }
  }
}

}  // namespace js::jit::spectre
