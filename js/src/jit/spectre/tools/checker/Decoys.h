/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Hostile stand-ins for a real object or string: cells that a script could have
// passed in its place. They exist only in the emulator's memory.

#ifndef jit_spectre_tools_checker_Decoys_h
#define jit_spectre_tools_checker_Decoys_h

#include <stdint.h>
#include <vector>

#include "jit/spectre/tools/checker/Heap.h"
#include "jit/spectre/tools/checker/Memory.h"

namespace js::jit::spectre::tools {

struct Decoy {
  const char* description;
  // Builds it, and returns its address; 0 if |real| has no such stand-in.
  uint64_t (*build)(Memory& memory, Heap& heap, uint64_t real);
  // No object can turn into it, though another could stand in its place.
  bool hasOtherLayout = false;
  // It may break the type that wasm code knows, unless that code casts it.
  bool needsCast = false;

  // That of a real array never changes, so code may have read it long before.
  bool changesWasmLength = false;
};

// If |isUnchecked|, nothing has looked at the cell yet, and any may take its
// place. Otherwise earlier code may have established its class or its length,
// and the decoys keep those.
std::vector<Decoy> DecoysFor(Heap& heap, const Extent& cell, bool isUnchecked);

// For a wasm reference whose shape is looked at: it is not known to be wasm's.
Decoy HostObjectDecoy();

// The compiler knows the shape of a scope from the source, without a check.
bool IsStaticScope(Heap& heap, const Extent& cell);

}  // namespace js::jit::spectre::tools

#endif  // jit_spectre_tools_checker_Decoys_h
