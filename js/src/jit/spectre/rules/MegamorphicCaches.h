/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Loads and stores through the megamorphic caches. Each function returns false
// if upstream's form is to be used. Otherwise its code jumps to |hit| or falls
// through, and treats the registers as upstream's does.
//
// Invariant: a slot is reached only through an entry that is for the object's
// shape and is not stale, whichever way any branch was predicted.
//
// One branch checks both, and the poison goes on the slot's index. So nothing
// waits for it but the access. A conditional move picks fixed or dynamic slots,
// where upstream has a branch that would need two poisons more.
//
// Why it is safe on a mispredicted path: any entry may be read, and so may any
// object's word for its slots and its prototype. An entry with another key
// names another slot that the object has.

#ifndef jit_spectre_rules_MegamorphicCaches_h
#define jit_spectre_rules_MegamorphicCaches_h

#include "jit/spectre/policy/Policy.h"

#ifdef JS_SPECMONKEY_CODEGEN

#  include "mozilla/Variant.h"

#  include "jit/MacroAssembler.h"

namespace js::jit::spectre {

struct CachedAccess {
  // The register holds an atom.
  mozilla::Variant<PropertyKey, Register, ValueOperand> key;
  Register object;
  Register index, temp, entry;
  Label* hit;
};

// With |hitGetter|, an accessor's slot is loaded too, and leads there.
[[nodiscard]] bool TryLoadCached(MacroAssembler& masm,
                                 const CachedAccess& access,
                                 ValueOperand output, Label* hitGetter);

using EmitPreBarrier = void (*)(MacroAssembler&, const Address&, MIRType);
[[nodiscard]] bool TryStoreCached(MacroAssembler& masm,
                                  const CachedAccess& access,
                                  ValueOperand value,
                                  const LiveRegisterSet& live,
                                  EmitPreBarrier emitPreBarrier);

}  // namespace js::jit::spectre

#endif  // JS_SPECMONKEY_CODEGEN

#endif  // jit_spectre_rules_MegamorphicCaches_h
