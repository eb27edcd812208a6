/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Wasm's calls through a table or a reference.
//
// Invariant: a callee's body runs only with arguments of its own signature, and
// reaches no instance or memory but its own.
//
// The signature is checked in the callee's prologue, and a fence follows. No
// poison would do: the callee would misread its arguments, among them those on
// the stack and the upper half of an i32, and a caller would misread its
// results, even after a tail call.

#ifndef jit_spectre_rules_WasmCalls_h
#define jit_spectre_rules_WasmCalls_h

#include "jit/spectre/rules/Poison.h"

#ifdef JS_SPECMONKEY_CODEGEN

namespace js::jit::spectre {

// To begin the path for a callee of the caller's own instance, with the flags
// of their compare.
//
// Why it is safe on a mispredicted path: the callee reaches its globals, tables
// and memories only through these two registers, and so does the caller once it
// returns. Both are used with large offsets, so null would not do.
inline void PoisonOtherInstance(MacroAssembler& masm) {
  SPECTRE_POISON_BUFFER(masm, Object, Assembler::NotEqual, InstanceReg);
  SPECTRE_POISON_BUFFER(masm, Object, Assembler::NotEqual, HeapReg);
}

}  // namespace js::jit::spectre

#endif  // JS_SPECMONKEY_CODEGEN

#endif  // jit_spectre_rules_WasmCalls_h
