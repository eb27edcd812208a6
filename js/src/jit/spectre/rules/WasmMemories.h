/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// The bounds of a 64-bit memory in Ion.
//
// Invariant: an index that reaches an access lies in the memory's own mapping,
// whichever way the check was predicted.
//
//     cmp  index, last
//     ja   trap
//     and  index, last
//
// The access waits one cycle for that, and would wait two for a |cmov|.
//
// Why it is safe on a mispredicted path: each such memory maps a power of two
// and a guard, and |last| is that power less one. Up to there it has its own
// bytes, or pages that fault.

#ifndef jit_spectre_rules_WasmMemories_h
#define jit_spectre_rules_WasmMemories_h

#ifdef JS_SPECMONKEY_CODEGEN

#  include <stddef.h>

#  include "jit/Registers.h"
#  include "wasm/WasmMemory.h"

namespace js::wasm {
struct MemoryDesc;
}

namespace js::jit {

class Label;
class MacroAssembler;
class MBasicBlock;
class MDefinition;
class MIRGenerator;

namespace spectre {

// What to map in place of |size| bytes, which include the guard. It does not
// ask the policy, since code of any policy may import the memory.
size_t RoundedMapping(wasm::AddressType addressType, wasm::PageSize pageSize,
                      size_t size);

bool HasRoundLimit(const wasm::MemoryDesc& memory);

// What a check of |memory| is to compare with: its |limit|, or else |last|.
MDefinition* BoundOf(MIRGenerator& mir, MBasicBlock* block,
                     const wasm::MemoryDesc& memory, MDefinition* limit);

void CheckAndWrapIndex(MacroAssembler& masm, Register index, Register last,
                       Label* trap);

}  // namespace spectre
}  // namespace js::jit

#endif  // JS_SPECMONKEY_CODEGEN

#endif  // jit_spectre_rules_WasmMemories_h
