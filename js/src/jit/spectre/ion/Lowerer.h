/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Lowers Ion's guards and masks to the fewest and cheapest poisons that what is
// known on mispredicted paths allows.
//
// This happens in lowering because nothing moves any more. Optimization hoists,
// merges and removes checks on the strength of branches, and a poison has to
// stay with its access through all of that. For the same reason nothing here
// looks at a range or a beta node.

#ifndef jit_spectre_ion_Lowerer_h
#define jit_spectre_ion_Lowerer_h

#include "jit/JitAllocPolicy.h"
#include "jit/spectre/ion/PoisonedDefinitions.h"
#include "jit/spectre/observer/Sites.h"

#ifdef JS_SPECMONKEY_CODEGEN

namespace js::jit {

class LIRGenerator;
class LNode;
class MBoundsCheck;
class MInstruction;
class MIRGenerator;
class MSpectreMaskIndex;

namespace spectre {

class Lowerer : public TempObject {
  LIRGenerator& gen_;
  PoisonedDefinitions poisoned_;

  // The load that is to apply the last guard's poison.
  MDefinition* selectingLoad_ = nullptr;
  // How many guards have left their poison to a load that has not applied it.
  size_t deferredPoisons_ = 0;

  explicit Lowerer(LIRGenerator& gen);

  bool closesGapsIn(Mitigation mitigation, Place place = Place()) const;

  // Makes |lir| the definition of |mir|, in the register of its first operand,
  // which a bailout finds unchanged.
  template <typename Lir>
  void definePoisoned(Lir* lir, MInstruction* mir);

  // ShapeGuards.cpp
  void lowerShapeGuard(MInstruction* guard);
  template <typename Finish>
  void withShapeCheck(MInstruction* guard, MDefinition* object, Finish finish);
  void lowerSelectingLoad(MInstruction* load);
  void noteAddedSlot(MInstruction* store);

  // ShapeLists.cpp
  void lowerShapeListToOffset(MInstruction* guard);

  // ObjectGuards.cpp
  bool tryLowerIdentityGuard(MInstruction* guard);
  void lowerObjectGuard(MInstruction* guard);

  // IndexMasks.cpp
  bool isFusedIntoMask(MBoundsCheck* check);
  void lowerMask(MSpectreMaskIndex* mask);

 public:
  // Null if |gen| is to lower as upstream does.
  static Lowerer* createFor(LIRGenerator& gen);

  // Ends any lowering, upstream's too. False if a poison was lost, and then the
  // script stays in Baseline.
  [[nodiscard]] static bool finish(LIRGenerator& gen);

  void enter(MBasicBlock* block) { poisoned_.enter(block); }

  // False if upstream's lowering of |ins| is to be used.
  bool tryLower(MInstruction* ins);
};

// To follow a new |guard| that yields the offset of a slot. Returns the object
// that the access is to use.
MDefinition* MaskObjectByOffset(const MIRGenerator& mir, TempAllocator& alloc,
                                MInstruction* guard);

// Whether the snapshot of |ins| may take its first operand from its result.
bool RecoversInput(LNode* ins);

}  // namespace spectre
}  // namespace js::jit

#endif  // JS_SPECMONKEY_CODEGEN

#endif  // jit_spectre_ion_Lowerer_h
