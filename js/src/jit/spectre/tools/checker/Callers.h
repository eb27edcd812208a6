/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Tells which op of the user's scripts has called the code that is running.
//
// Each such op leaves a mark for its frame as it starts. Stale words would
// mislead a search of the stack, and Ion's inline caches leave no return
// address there at all.

#ifndef jit_spectre_tools_checker_Callers_h
#define jit_spectre_tools_checker_Callers_h

#include <array>
#include <map>
#include <stdint.h>
#include <utility>
#include <vector>

#include "jit/spectre/tools/checker/Site.h"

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

  // For code that runs with this frame pointer.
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

  // By the low 16 bits of the frame's address, which is a multiple of 8.
  std::vector<Mark> marks_{(1 << 16) / 8};
  // By the script's text, as its address changes and is used again.
  std::map<std::array<uint32_t, 4>, Source> sources_;
  std::map<Op, Id> ids_;
  std::vector<Op> ops_{Op()};

  Id idOf(JSScript* script, uint32_t offset);
  void emit(MacroAssembler& masm, Id id);
  Id markOf(uint64_t frame);
};

}  // namespace js::jit::spectre::checker

#endif  // jit_spectre_tools_checker_Callers_h
