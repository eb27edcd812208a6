/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Hooks on the assembler: one that can add to branches, and one that watches.

#ifndef jit_spectre_observer_CodeObserver_h
#define jit_spectre_observer_CodeObserver_h

#ifdef JS_SPECMONKEY_X64

#  include <stddef.h>
#  include <stdint.h>

class JSScript;

namespace js::jit {

class AssemblerX86Shared;

namespace spectre {

// Called for each conditional jump to a label, and for each label.
class BranchHook {
 public:
  // The jump began at |start|, and |condition| is an Assembler::Condition.
  virtual void afterBranch(AssemblerX86Shared& masm, uint32_t start,
                           int condition) = 0;
  virtual void afterLabel(AssemblerX86Shared& masm) = 0;
};

// Learns the structure of all generated code. Until it is linked, code is known
// by its |buffer|: the address of the assembler or other object that holds it.
class CodeObserver : public BranchHook {
 public:
  virtual void onNewBuffer(const void* buffer) = 0;

  // An operation of the compiler's IR begins at |offset|. For wasm, |script| is
  // null and |bytecodeOffset| is in the module.
  virtual void onOperation(const void* buffer, uint32_t offset,
                           const char* name, JSScript* script = nullptr,
                           uint32_t bytecodeOffset = 0) = 0;

  // The engine's source asked for the policy. |buffer| is null in the phases
  // before code generation.
  virtual void onPolicyQuery(const void* buffer, uint32_t offset,
                             const char* file, int line) = 0;

  // These bytes are a table or constants, and no instructions.
  virtual void onData(const void* buffer, uint32_t begin, uint32_t end) {}

  virtual void onAppended(const void* from, const void* to,
                          uint32_t offset) = 0;
  virtual void onLinked(const void* buffer, uint8_t* code, size_t size) = 0;
  virtual void onNamed(const void* code, size_t size, const char* name) = 0;
};

// Set once, before any code is generated, and only with helper threads off.
extern CodeObserver* gCodeObserver;

}  // namespace spectre
}  // namespace js::jit

#  define SPECTRE_OBSERVE(call)                               \
    do {                                                      \
      if (auto* observer = js::jit::spectre::gCodeObserver) { \
        observer->call;                                       \
      }                                                       \
    } while (false)

#else
#  define SPECTRE_OBSERVE(call) \
    do {                        \
    } while (false)
#endif  // JS_SPECMONKEY_X64

#endif  // jit_spectre_observer_CodeObserver_h
