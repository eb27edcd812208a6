/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Tells which op of a script has called the shared code that is running.
//
// Each op leaves a mark as it starts. Stale words would mislead a search of the
// stack, and Ion's inline caches leave no return address there at all.

#ifndef jit_spectre_checker_Callers_h
#define jit_spectre_checker_Callers_h

#include <array>
#include <map>
#include <stdint.h>
#include <utility>
#include <vector>

#include "jit/spectre/checker/Site.h"

namespace js::jit {
class MacroAssembler;
}

namespace js::jit::spectre::checker {

class Callers {
 public:
  using Id = uint32_t;
  static constexpr Id Unknown = 0;

  // These keep the flags and every register.
  void emitMark(MacroAssembler& masm, JSScript* script, uint32_t offset);
  void emitInterpreterMark(MacroAssembler& masm);

  // For code that runs with this frame pointer. It is unknown once a script
  // that the op called has returned, since that has left marks of its own.
  Id current(uint64_t framePointer);

  // Gives |site| the caller's source. Its script may be dead by now.
  void describe(Id caller, Site& site);

 private:
  struct Source {
    Site start;
    std::vector<uint8_t> notes;
  };
  struct Mark {
    uint64_t frame = 0, calleeToken = 0;
    // The interpreter's ops have no id, and leave their bytecode's address.
    Id id = Unknown;
    uint8_t* pc = nullptr;
  };
  using Op = std::pair<Source*, uint32_t>;

  Mark mark_;
  // By the script's text, as its address changes and is used again.
  std::map<std::array<uint32_t, 4>, Source> sources_;
  std::map<Op, Id> ids_;
  std::vector<Op> ops_{Op()};

  Id idOf(JSScript* script, uint32_t offset);
  void emit(MacroAssembler& masm, Id id);
  bool isLive(uint64_t framePointer) const;
};

}  // namespace js::jit::spectre::checker

#endif  // jit_spectre_checker_Callers_h
