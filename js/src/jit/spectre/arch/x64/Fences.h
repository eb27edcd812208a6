/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// [SMDOC] Fences against Load Value Injection (spectre.fences)
//
// An |lfence| goes before each instruction that reads or writes memory, and
// before the first branch of those that end a block. Nothing after a fence runs
// until all before it has completed, so no wrong path, and no injected value,
// reaches a cache or a predictor. This is LLVM's Speculative Execution Side
// Effect Suppression, done in the encoder, which all tiers share.
//
// The encoder knows that an instruction touches memory only once it writes the
// ModRM byte. The bytes that it has written so far are then moved up to make
// room. So an offset taken before an instruction is that of its fence, which is
// what a label needs. Those who need the instruction itself either allow for
// FenceLength(), as wasm's traps do, or call |ahead| first, as patchable code
// does.

#ifndef jit_spectre_arch_x64_Fences_h
#define jit_spectre_arch_x64_Fences_h

#ifdef JS_SPECMONKEY_X64

#  include "mozilla/Likely.h"
#  include "mozilla/Vector.h"

#  include <stddef.h>
#  include <stdint.h>

#  include "jit/spectre/arch/x64/Accesses.h"
#  include "jit/spectre/policy/HeavyOptions.h"
#  include "js/AllocPolicy.h"

namespace js::jit {

namespace x86_shared {
class AssemblerBuffer;
}

namespace spectre {

// Of the fence before a branch or a use of the stack.
inline uint32_t FenceLength() { return gHeavy.fences ? 3 : 0; }

// Whether |pc| holds a fence of ours, or the no-op that a relaxation left.
bool IsFenceAt(const uint8_t* pc);

// Each buffer has one. Call its methods through SPECTRE_FENCER.
class Fencer {
 public:
  using Buffer = x86_shared::AssemblerBuffer;

  // Where the instruction under way began, prefixes aside.
  size_t opcodeStart = 0;

  void beforePrefix(Buffer& buffer);
  void beforeOpcode(Buffer& buffer, uint8_t opcode);
  void beforeMemoryOperand(Buffer& buffer, int reg);
  void beforeBranch(Buffer& buffer);
  void afterConditionalBranch(Buffer& buffer);
  void atLabel(Buffer& buffer);

  // Fences the next instruction now. No relaxation takes this fence away.
  void ahead(Buffer& buffer);

  // For an instruction that the encoder will not see.
  void beforeAccess(Buffer& buffer, Access access);

 private:
  static constexpr size_t Nowhere = SIZE_MAX;

  size_t prefixStart_ = Nowhere, prefixEnd_ = Nowhere;
  size_t fencedAhead_ = Nowhere, conditionalBranchEnd_ = Nowhere;

  // Of the block under way.
  uint32_t loads_ = 0, stores_ = 0;
  mozilla::Vector<uint32_t, 0, SystemAllocPolicy> relaxable_;

  size_t startWithPrefixes(size_t opcode) const {
    return opcode == prefixEnd_ ? prefixStart_ : opcode;
  }
  void fenceAccess(Buffer& buffer, size_t start, Access access);
  void insert(Buffer& buffer, size_t start);
  void endBlock(Buffer& buffer);
};

}  // namespace spectre
}  // namespace js::jit

#  define SPECTRE_FENCER(buffer, method, ...)                   \
    do {                                                        \
      if (MOZ_UNLIKELY(js::jit::spectre::gHeavy.fences)) {      \
        (buffer).spectreFencer.method((buffer), ##__VA_ARGS__); \
      }                                                         \
    } while (false)

#else
#  define SPECTRE_FENCER(buffer, method, ...) \
    do {                                      \
    } while (false)
#endif  // JS_SPECMONKEY_X64

#endif  // jit_spectre_arch_x64_Fences_h
