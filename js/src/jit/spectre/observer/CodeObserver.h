/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Hooks on the assembler: one that can add to branches, and one that watches.

#ifndef jit_spectre_observer_CodeObserver_h
#define jit_spectre_observer_CodeObserver_h

#ifdef JS_SPECMONKEY_CODEGEN

#  include <stddef.h>
#  include <stdint.h>
#  include <string_view>

#  include "js/TypeDecls.h"

namespace js {
class RegExpShared;
}

namespace js::jit::spectre {

// Called for each conditional jump to a label, and for each label. Until it is
// linked, code is known by its |buffer|: the address of the assembler or other
// object that holds it.
class BranchHook {
 public:
  // |condition| is an Assembler::Condition.
  virtual void afterBranch(const void* buffer, uint32_t start, uint32_t end,
                           int condition) = 0;
  virtual void afterLabel(const void* buffer, uint32_t offset) = 0;
};

// Learns the structure of all generated code.
class CodeObserver : public BranchHook {
 public:
  virtual void onNewBuffer(const void* buffer) = 0;

  // An operation of the compiler's IR begins at |offset|. For wasm, |script| is
  // null and |bytecodeOffset| is in the module.
  virtual void onOperation(const void* buffer, uint32_t offset,
                           const char* name, JSScript* script = nullptr,
                           uint32_t bytecodeOffset = 0) = 0;

  // See Sites.h. |buffer| is null in the phases before code generation.
  virtual void onSite(const void* buffer, uint32_t offset, const char* file,
                      int line) = 0;

  // These bytes are a table or constants, and no instructions.
  virtual void onData(const void* buffer, uint32_t begin, uint32_t end) {}

  virtual void onAppended(const void* from, const void* to,
                          uint32_t offset) = 0;
  virtual void onLinked(const void* buffer, uint8_t* code, size_t size) = 0;
  virtual void onNamed(const void* code, size_t size, const char* name) = 0;
};

// Set once, before any code is generated, and only with helper threads off.
extern CodeObserver* gCodeObserver;

// The name of a shape guard that leaves its poison to an earlier one.
constexpr char GuardOfKnownLayout[] = "GuardShapeOfKnownLayout";

// A regular expression's code is named so, and then as its literal is written.
constexpr std::string_view PatternPrefix = "RegExp: ";
void NameRegExp(RegExpShared* regexp, bool isLatin1);

}  // namespace js::jit::spectre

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
#endif  // JS_SPECMONKEY_CODEGEN

#endif  // jit_spectre_observer_CodeObserver_h
