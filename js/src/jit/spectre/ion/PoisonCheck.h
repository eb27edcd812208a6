/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Checks, as Ion compiles and with no run, that lowering lost no poison.
//
// Invariant: an instruction that relies on a guard or a bounds check takes its
// operand from a definition which that guard has poisoned, or else one of the
// preconditions of Precondition.h frees it.
//
// It shares no code with the Lowerer, and asks it nothing. Before lowering it
// notes who relies on which guard. Afterwards it follows the virtual registers
// of the LIR, and proves each precondition again from the access itself.

#ifndef jit_spectre_ion_PoisonCheck_h
#define jit_spectre_ion_PoisonCheck_h

#ifdef JS_SPECMONKEY_CODEGEN

#  include "mozilla/Attributes.h"

#  include <stdint.h>

#  include "js/AllocPolicy.h"
#  include "js/Vector.h"

namespace js::jit {

class LIRGraph;
class MDefinition;
class MIRGenerator;
class MIRGraph;

namespace spectre {

struct LostPoison {
  // It is the access itself if no guard is to be found.
  MDefinition* guard;
  MDefinition* access;
  const char* reason;
  bool isInWasm;
};

// With a listener the check runs in any build. Without one it runs in debug
// builds alone, and crashes on a lost poison.
extern void (*gLostPoisonListener)(const LostPoison& lost);

class MOZ_STACK_CLASS PoisonCheck {
 public:
  // Operand number |operand| of |user| is the result of |guard|, or ought to
  // be.
  struct Reliance {
    MDefinition* guard;
    MDefinition* user;
    uint32_t operand;
  };

  // To be made before lowering, which replaces some guards' uses.
  PoisonCheck(const MIRGenerator& mir, MIRGraph& graph);

  void run(LIRGraph& lir);

 private:
  const bool isInWasm_;
  bool checksObjects_ = false, checksIndices_ = false;
  Vector<Reliance, 0, SystemAllocPolicy> reliances_;

  bool isGuard(MDefinition* def) const;
  void note(MDefinition* guard, MDefinition* user, uint32_t operand);
  void noteBypassedGuards(MDefinition* access, uint32_t operand);
  void checkIndexHasMask(MDefinition* access);
  void report(MDefinition* guard, MDefinition* access, const char* reason);
};

}  // namespace spectre
}  // namespace js::jit

#endif  // JS_SPECMONKEY_CODEGEN

#endif  // jit_spectre_ion_PoisonCheck_h
