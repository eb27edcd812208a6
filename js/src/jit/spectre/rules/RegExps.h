/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Keeps mispredicted paths of a regular expression inside its input.
//
// Every load of a character goes through the pointer to the input's |end|, from
// which positions count. A position that is wrongly admitted poisons it.

#ifndef jit_spectre_rules_RegExps_h
#define jit_spectre_rules_RegExps_h

#include "jit/spectre/policy/Policy.h"

#ifdef JS_SPECMONKEY_CODEGEN

#  include "mozilla/Attributes.h"

#  include <stdint.h>

#  include "jit/Registers.h"

namespace js::jit {

struct Address;
class MacroAssembler;

namespace spectre {

// For a load that looks |offset| bytes behind its |position|.
void PoisonIfBeforeStart(MacroAssembler& masm, Register position,
                         int32_t offset, const Address& start, Register end);

// For the position that a match starts at, which its caller checked with a
// branch.
void PoisonIfPastEnd(MacroAssembler& masm, Register position, Register end);

// The loop that compares a |capture| with the |input| up to |last|. To be made
// just before it.
class MOZ_STACK_CLASS BackReferenceLoop {
  MacroAssembler& masm_;
  const Register capture_, input_, last_;
  const bool ignoresCase_;

 public:
  BackReferenceLoop(MacroAssembler& masm, Register capture, Register input,
                    Register last, bool ignoresCase);

  void beginTurn();
  void afterLoads(Register captured, Register found);
  void finish();
};

}  // namespace spectre
}  // namespace js::jit

#endif  // JS_SPECMONKEY_CODEGEN

#endif  // jit_spectre_rules_RegExps_h
