/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Knows which words of the stack are set, and where a frame's arguments end.
//
// What the stack held before is no part of a frame. Space that emulated code
// reserves is painted, on the real stack too, so a word that still has the
// paint was never set. That holds across breakpoints and calls of C++.

#ifndef jit_spectre_tools_checker_Frames_h
#define jit_spectre_tools_checker_Frames_h

#include <stddef.h>
#include <stdint.h>

#include "jit/spectre/tools/checker/Extent.h"
#include "jit/spectre/tools/checker/Heap.h"
#include "jit/spectre/tools/checker/Memory.h"

namespace js::jit::spectre::tools {

class Frames {
 public:
  Frames(Memory& memory, Heap& heap) : memory_(memory), heap_(heap) {}

  // The stack pointer has moved down from |end| to |begin|.
  void reserve(uint64_t begin, uint64_t end);

  // Whether a load through |extent|, which got |bits|, read a word never set.
  bool isUnset(const Extent& extent, uint64_t address, size_t size,
               uint64_t bits, uint64_t stackPointer);

  // A caller adds |undefined| for each parameter that it has no argument for.
  // To be asked as the callee begins.
  bool lacksPadding(uint64_t frame);

  bool isBeyondArguments(uint64_t frame, uint64_t address, bool lacksPadding);

  bool isFirstOfNone(uint64_t frame, uint64_t address);

 private:
  struct Counts {
    uint64_t actual, formal;
    bool hasNewTarget;
  };

  Memory& memory_;
  Heap& heap_;

  // False if |frame| is no function's.
  bool countArguments(uint64_t frame, Counts* counts);
  uint64_t startOfCallersWords(uint64_t frame);
};

}  // namespace js::jit::spectre::tools

#endif  // jit_spectre_tools_checker_Frames_h
