/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// The slots that Ion finds through the indices of a for-in iterator.
//
// Invariant: an index is used only if the iterator has one at that position,
// and has made it for the object's shape, whichever way any branch was
// predicted.

#ifndef jit_spectre_rules_Iterators_h
#define jit_spectre_rules_Iterators_h

#include "jit/spectre/policy/Policy.h"

#ifdef JS_SPECMONKEY_CODEGEN

#  include "mozilla/Maybe.h"

#  include "jit/Registers.h"
#  include "jit/shared/Assembler-shared.h"

namespace js::jit {

class MacroAssembler;

namespace spectre {

// Yields the |index| and |kind| of the slot for the key at |position|, or else
// for the current one. False if upstream's form is to be used.
[[nodiscard]] bool TryExtractSlotIndex(MacroAssembler& masm, Register object,
                                       Register iterator,
                                       mozilla::Maybe<Register> position,
                                       Register index, Register kind);

// To follow that. The code jumps if the key |isElement|, and otherwise clobbers
// |kind|. Nothing if upstream's form is to be used.
mozilla::Maybe<BaseValueIndex> FindNamedSlot(MacroAssembler& masm,
                                             Register object, Register index,
                                             Register kind, Label* isElement);

}  // namespace spectre
}  // namespace js::jit

#endif  // JS_SPECMONKEY_CODEGEN

#endif  // jit_spectre_rules_Iterators_h
