/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Wasm's calls through a table or a reference.
//
// Invariant: a callee's body runs only with arguments of its own signature, and
// reaches no instance or memory but its own.
//
// Upstream checks the signature in the callee's prologue, and a fence has to
// follow there. No poison would do: the callee would misread its arguments, and
// its caller its results. So the caller goes around that check if it can, and
// leaves it to the calls that trap. Each callee has a label before its checked
// entry, with its signature and the distance to its unchecked one:
//
//     mov    entry, [element]
//     mov    distance, [entry - 4]
//     cmp    [entry - 8], signature
//     jne    slow
//     lea    code, [entry + distance]
//     cmovne code, zero
//     cmp    instance, callee's instance
//     cmovne code, zero
//     call   code
//
// Why it is safe on a mispredicted path: the call has no target unless the
// signatures truly fit, and so do the instances. A target is predicted from
// those that it has had, which all fit too, and are of this module. A call of
// another instance has had targets of other modules. To predict one of those
// is Spectre V2, and needs a retpoline, as it does in upstream.

#ifndef jit_spectre_rules_WasmCalls_h
#define jit_spectre_rules_WasmCalls_h

#include "jit/spectre/policy/Policy.h"

#ifdef JS_SPECMONKEY_CODEGEN

#  include "mozilla/Attributes.h"

#  include <stdint.h>

#  include "jit/Registers.h"

namespace js::wasm {
class CallIndirectId;
}

namespace js::jit {

class Label;
class MacroAssembler;

namespace spectre {

// To be made just before a function's checked entry.
class MOZ_STACK_CLASS CalleeLabel {
  MacroAssembler& masm_;
  uint32_t checkedEntry_ = 0;

 public:
  CalleeLabel(MacroAssembler& masm, const wasm::CallIndirectId& signature);
  void setUncheckedEntry(uint32_t offset);
};

// On the path for a callee of the caller's own instance. Replaces the table's
// |element| with its unchecked entry, or jumps to the other path. False if
// upstream's load is to be used.
[[nodiscard]] bool TryLoadUncheckedEntry(MacroAssembler& masm,
                                         const wasm::CallIndirectId& signature,
                                         Register element, Register instance,
                                         Register temp, Label* slowPath);

// On the other path, once the callee's instance is set. Replaces the checked
// entry in |code| with the unchecked one, if the callee's type fits.
void SkipCheckIfSignatureFits(MacroAssembler& masm,
                              const wasm::CallIndirectId& signature,
                              Register code, Register temp1, Register temp2);

// For a tail call that leaves its caller to go on with the callee's instance,
// with the flags of the test for that.
void PoisonOtherInstance(MacroAssembler& masm);

}  // namespace spectre
}  // namespace js::jit

#endif  // JS_SPECMONKEY_CODEGEN

#endif  // jit_spectre_rules_WasmCalls_h
