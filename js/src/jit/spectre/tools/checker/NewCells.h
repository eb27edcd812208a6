/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// The cells that a path has allocated. Each has the bounds that the allocator
// gave it, and holds some dead cell's bytes until the path has written its own.

#ifndef jit_spectre_tools_checker_NewCells_h
#define jit_spectre_tools_checker_NewCells_h

#include <stddef.h>
#include <stdint.h>

#include "jit/spectre/tools/checker/Extent.h"
#include "jit/spectre/tools/checker/Heap.h"
#include "jit/spectre/tools/checker/Memory.h"

namespace js::jit::spectre::tools {

class NewCells {
 public:
  struct Range {
    uint64_t begin = 0, end = 0;
    bool operator==(const Range&) const = default;
  };
  struct State {
    // All cells from the nursery, and the last from an arena.
    Range young, tenured;
    // The arena whose free span was read last, and that span.
    uint64_t arena = 0;
    uint16_t first = 0, last = 0;
    bool operator==(const State&) const = default;
  };

  NewCells(Memory& memory, Heap& heap, State& state)
      : memory_(memory), heap_(heap), state_(state) {}

  // The nursery's position is about to become |end|. Unknown if that is no
  // allocation. A cell that the allocator does not have admits nothing.
  Extent takeFromNursery(uint64_t end);
  // Two bytes are loaded from |address|.
  void noteIfFreeSpan(uint64_t address);
  // |offset| is about to be added to that span's arena. As above.
  Extent takeFromArena(uint64_t offset);

  // The nursery gives an object and its dynamic slots in one piece. If storing
  // |pointer| at |address| links the two, this is where the slots begin, or
  // else zero.
  static uint64_t boundaryMadeBy(const Extent& cell, uint64_t address,
                                 uint64_t pointer);
  // The word before a cell of the nursery names its allocation site.
  bool isHeaderOf(const Extent& cell, uint64_t address);

  bool isUnwritten(uint64_t address, size_t size) {
    auto has = [&](const Range& range) {
      return address - range.begin < range.end - range.begin;
    };
    return (has(state_.young) || has(state_.tenured)) &&
           !memory_.isWritten(address, size);
  }

 private:
  Memory& memory_;
  Heap& heap_;
  State& state_;
};

}  // namespace js::jit::spectre::tools

#endif  // jit_spectre_tools_checker_NewCells_h
