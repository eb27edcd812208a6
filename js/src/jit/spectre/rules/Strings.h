/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Keeps mispredicted paths inside a string's characters.

#ifndef jit_spectre_rules_Strings_h
#define jit_spectre_rules_Strings_h

#include "jit/spectre/policy/Policy.h"

#ifdef JS_SPECMONKEY_CODEGEN

#  include <stddef.h>

#  include "jit/MacroAssembler.h"
#  include "vm/StringType.h"

namespace js::jit::spectre {

constexpr size_t FatInlineCapacity(CharEncoding encoding) {
  return encoding == CharEncoding::Latin1
             ? JSFatInlineString::MAX_LENGTH_LATIN1
             : JSFatInlineString::MAX_LENGTH_TWO_BYTE;
}

// False if upstream's |loadStringChars| is to be used.
[[nodiscard]] bool TryLoadStringChars(MacroAssembler& masm, Register string,
                                      Register chars, CharEncoding encoding);

// Replaces |string| with its two-byte character at |chars|, which has this
// |index|, and poisons |chars| unless another follows. It clobbers |index|.
// False if upstream's load is to be used.
[[nodiscard]] bool TryLoadCharBeforeAnother(MacroAssembler& masm,
                                            Register string, Register index,
                                            Register chars);

// To follow a branch on whether |length| is zero. This nulls |string| if it is,
// or unless that has so many characters from |begin| on.
void PoisonUnlessSubstring(MacroAssembler& masm, Register string,
                           Register begin, Register length);

// Copies from one character to an inline string's worth, and advances |to|. The
// |length| becomes zero, unless the copy is not complete. It clobbers |from|.
// False if upstream's copy is to be used.
[[nodiscard]] bool TryCopyChars(MacroAssembler& masm, Register to,
                                Register from, Register length, Register temp,
                                CharEncoding encoding);

// To follow the load of |hash| from where an atom has it. Other strings may end
// before that word.
void PoisonHashUnlessAtom(MacroAssembler& masm, Register string, Register hash);

}  // namespace js::jit::spectre

#endif  // JS_SPECMONKEY_CODEGEN

#endif  // jit_spectre_rules_Strings_h
