/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// What makes a conditional select as good as a conditional move on x86-64.
//
// Invariant: in hardened code, each select reads the flags that the last branch
// read, or later ones, and a |csdb| lies between it and any access or branch.
//
// Arm allows a CPU to predict the flags that a select reads, and promises only
// that nothing after a |csdb| runs on such a prediction. And |cbz| and |tbz|
// set no flags, so that a select after one would act on those of some earlier
// compare: in a correct program too. So hardened code compares and branches.

#ifndef jit_spectre_arch_arm64_Selects_h
#define jit_spectre_arch_arm64_Selects_h

#ifdef JS_SPECMONKEY_ARM64

#  include <stdint.h>

#  include "js/AllocPolicy.h"
#  include "js/Vector.h"

#  if defined(DEBUG) || defined(JS_SIMULATOR)
#    define JS_SPECMONKEY_CHECKS_FLAGS
#  endif

namespace js::jit {

class Assembler;

namespace spectre::arch {

// An assembler's.
struct Selects {
  bool mayBePoisons = true;

  // Where the last |csdb| ends, and a bit for each register that waits for it.
  uint32_t barrierEnd = 0;
  uint32_t unsettled = 0;

#  ifdef JS_SPECMONKEY_CHECKS_FLAGS
  Vector<uint32_t, 0, SystemAllocPolicy> offsets;
#  endif
};

// Whether the code that |masm| now emits has to keep the invariant.
bool IsHardened(const Assembler& masm);

// To follow each select.
void Settle(Assembler& masm);

#  ifdef JS_SPECMONKEY_CHECKS_FLAGS
// For finished code. It crashes unless each select finds its flags set.
void CheckFlags(Assembler& masm);
#  endif

}  // namespace spectre::arch
}  // namespace js::jit

// Whether upstream's |cbz|, |tbz| or branch around a load is to be emitted.
#  define SPECTRE_KEEPS_BRANCH(masm) !js::jit::spectre::arch::IsHardened(masm)

#else
#  define SPECTRE_KEEPS_BRANCH(masm) true
#endif  // JS_SPECMONKEY_ARM64

#endif  // jit_spectre_arch_arm64_Selects_h
