/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// [SMDOC] The checker of mispredicted paths
//
// It is part of the shell alone, and knows a CPU only through tools/Cpu.h.
//
//   CodeMap      sees all JIT code being made, and sets breakpoints in it
//   Tracer       at a breakpoint, emulates the real path for a stretch
//   Variations   finds what decided each branch there, and hostile values
//   Decoys       builds objects and strings for those
//   Explorer     follows the wrong edge of each branch, with either
//   CleanPaths   spares it those paths that it has in effect followed before
//   Machine      runs one instruction, tracking pointers and secrets
//   Heap         says which memory a pointer may reach
//   Frames       and NewCells say which of it a path has not set yet
//
// The stretch of real path is then committed, so the script's own results test
// the emulator. Nothing that a wrong path does leaves the emulator.

#ifndef jit_spectre_tools_checker_Checker_h
#define jit_spectre_tools_checker_Checker_h

#include <stddef.h>
#include <stdint.h>

namespace js::jit::spectre::tools {

constexpr int MaxWindow = 2000, MaxDepth = 8, MaxVisits = 1 << 24;

struct Options {
  // Instructions from the first misprediction.
  size_t window;
  // Mispredictions in flight at once. With none, no branch is checked.
  int depth;
  // How often each branch is checked, in each direction.
  uint32_t visits;
  uint32_t seed;
  bool mutates;
  // Paths that are known to be clean are not followed again.
  bool prunes;
  // A load from a non-canonical address yields what its low bits point at.
  bool nonCanonicalLoads;
};

}  // namespace js::jit::spectre::tools

#endif  // jit_spectre_tools_checker_Checker_h
