/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// An inline cache's call of a scripted function with a fixed count of
// arguments.
//
// Invariant: as in Frames.h.
//
// Upstream pads the arguments in a loop. There a wrong path has to poison the
// stack pointer, and the whole callee waits for that. Here a callee that needs
// little or no padding gets a fixed amount, and a call instruction of its own:
//
//     cmp    formals, arguments + padding
//     ja     more
//     mov    script, [callee + ...]
//     cmova  script, zero
//     push   ...
//     call   [script]
//
// Why it is safe on a mispredicted path: no target is computed for a callee
// with more formals. So this call has never had one, and none is predicted for
// it. Stubs share their code only if they have the same count of arguments.

#ifndef jit_spectre_rules_FixedCalls_h
#define jit_spectre_rules_FixedCalls_h

#include "jit/spectre/policy/Policy.h"

#ifdef JS_SPECMONKEY_CODEGEN

#  include <stdint.h>

#  include "jit/CacheIR.h"
#  include "jit/Registers.h"

namespace js::jit {

class Label;
class MacroAssembler;

namespace spectre {

// To follow the entry into a stub frame. The code jumps to |called| once the
// callee has returned, or falls through if it has not made the call.
void CallIfFormalsFit(MacroAssembler& masm, CallFlags flags, uint32_t argcFixed,
                      bool isInlined, Register callee, Register code,
                      Register temp, Label* called);

}  // namespace spectre
}  // namespace js::jit

#endif  // JS_SPECMONKEY_CODEGEN

#endif  // jit_spectre_rules_FixedCalls_h
