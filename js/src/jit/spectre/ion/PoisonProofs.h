/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Reads lowered code for the PoisonCheck, and proves that a guard protects one
// of its users.

#ifndef jit_spectre_ion_PoisonProofs_h
#define jit_spectre_ion_PoisonProofs_h

#include <stdint.h>

#include "js/AllocPolicy.h"
#include "js/HashTable.h"
#include "js/Vector.h"

namespace js::jit {

class LIRGraph;
class LNode;
class MDefinition;

namespace spectre {

// The guards whose result, their first operand, has to be poisoned.
bool IsObjectGuard(MDefinition* def);
bool IsIndexGuard(MDefinition* def);

class PoisonProofs {
 public:
  explicit PoisonProofs(LIRGraph& graph);

  // Null if |guard| protects that operand of |user|. Otherwise |user|, or the
  // instruction that it was folded into.
  MDefinition* unprotectedAccess(MDefinition* guard, MDefinition* user,
                                 uint32_t operand);

 private:
  using VirtualRegister = uint32_t;
  template <typename T>
  using List = Vector<T, 2, SystemAllocPolicy>;

  // By virtual register.
  List<LNode*> definers_;
  // A call also has the instructions that store its arguments.
  HashMap<MDefinition*, List<LNode*>, DefaultHasher<MDefinition*>,
          SystemAllocPolicy>
      lowered_;
  List<LNode*> slotAdders_;

  const List<LNode*>* loweredFrom(MDefinition* mir) const;

  // The register that a poison made this one from, or 0.
  VirtualRegister beforePoison(VirtualRegister reg) const;
  VirtualRegister beforeAllPoisons(VirtualRegister reg) const;
  bool derivesFrom(VirtualRegister reg, VirtualRegister earlier) const;
  bool areSameValue(VirtualRegister left, VirtualRegister right) const;
  bool isPoisonedBy(VirtualRegister reg, MDefinition* guard) const;

  bool layoutCovers(VirtualRegister object, MDefinition* guard,
                    LNode* access) const;
};

}  // namespace spectre
}  // namespace js::jit

#endif  // jit_spectre_ion_PoisonProofs_h
