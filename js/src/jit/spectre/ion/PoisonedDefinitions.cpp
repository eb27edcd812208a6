/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/ion/PoisonedDefinitions.h"

#include "jit/MIR.h"
#include "jit/MIRGraph.h"

namespace js::jit::spectre {

// Other guards establish more than a layout, so they are not looked through.
static MDefinition* WithoutShapeGuards(MDefinition* object) {
  while (IsShapeGuard(object)) {
    object = object->getOperand(0);
  }
  return object;
}

static MBasicBlock* LastUse(MDefinition* def) {
  MBasicBlock* last = def->block();
  for (MUseIterator use = def->usesBegin(); use != def->usesEnd(); use++) {
    MNode* user = use->consumer();
    MBasicBlock* block = user->block();
    if (user->isDefinition() && user->toDefinition()->isPhi()) {
      block = block->getPredecessor(user->indexOf(*use));
    }
    last = block->id() > last->id() ? block : last;
  }
  return last;
}

PoisonedDefinitions::Entry* PoisonedDefinitions::entryFor(MDefinition* def) {
  auto found = entries_.lookupForAdd(def);
  return found || entries_.add(found, def, Entry()) ? &found->value() : nullptr;
}

PoisonedDefinitions::Entry* PoisonedDefinitions::prepareChange(
    MDefinition* def) {
  Entry* entry = entryFor(def);
  bool canUndo =
      entry &&
      changes_.append(Change{block_, def, def->virtualRegister(), entry->fact});
  return canUndo ? entry : nullptr;
}

void PoisonedDefinitions::enter(MBasicBlock* block) {
  block_ = block;
  while (!changes_.empty() && !changes_.back().block->dominates(block)) {
    Change change = changes_.popCopy();
    change.def->setVirtualRegister(change.oldRegister);
    entries_.lookup(change.def)->value().fact = change.oldFact;
  }
}

bool PoisonedDefinitions::canRetire(MDefinition* def) {
  // A loop's next iteration needs what was defined before the loop.
  if (def->isEmittedAtUses() ||
      def->block()->loopDepth() < block_->loopDepth()) {
    return false;
  }
  Entry* entry = entryFor(def);
  if (entry && !entry->lastUse) {
    entry->lastUse = LastUse(def);
  }
  return entry && block_->dominates(entry->lastUse);
}

void PoisonedDefinitions::rename(MDefinition* def, MDefinition* poisoned) {
  if (canRetire(def) && prepareChange(def)) {
    def->setVirtualRegister(poisoned->virtualRegister());
  }
}

PoisonedDefinitions::Fact PoisonedDefinitions::layoutOf(MDefinition* object) {
  object = WithoutShapeGuards(object);
  if (auto found = entries_.lookup(object); found && found->value().fact) {
    return found->value().fact;
  }
  return Layout::byConstruction(object).map(
      [&](const Layout& layout) { return EnforcedLayout{object, layout}; });
}

void PoisonedDefinitions::enforce(MDefinition* object,
                                  const EnforcedLayout& fact) {
  object = WithoutShapeGuards(object);
  // A constant is cheaper to load again than to keep.
  Entry* entry = object->isEmittedAtUses() ? nullptr : prepareChange(object);
  if (entry) {
    entry->fact = mozilla::Some(fact);
  }
}

}  // namespace js::jit::spectre
