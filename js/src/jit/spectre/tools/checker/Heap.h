/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Knows which memory a pointer may reach: the engine's cells, the buffers that
// they own, and its tables.

#ifndef jit_spectre_tools_checker_Heap_h
#define jit_spectre_tools_checker_Heap_h

#include <stddef.h>
#include <stdint.h>
#include <vector>

#include "jit/spectre/tools/checker/Cells.h"
#include "jit/spectre/tools/checker/Extent.h"
#include "jit/spectre/tools/Cpu.h"

namespace js::jit::spectre::tools {

class Heap : public Cells {
 public:
  using Cells::Cells;

  // The process has run, so buffers may have moved.
  void forget() { hasWasmBuffers_ = false; }

  // See Options::nonCanonicalLoads.
  void setNonCanonicalLoads(bool isOn) { hasNonCanonicalLoads_ = isOn; }
  bool hasNonCanonicalLoads() const { return hasNonCanonicalLoads_; }
  uint64_t asLoadAddress(uint64_t address) const {
    return cpu::AddressOfLoad(address, hasNonCanonicalLoads_);
  }

  // For a pointer whose derivation is not known.
  Extent extentAt(uint64_t pointer);
  Extent staticTableAt(uint64_t pointer);
  // For the |pointer| in the field at |address| of |owner|. Unknown unless that
  // field leads to one of its buffers.
  Extent bufferOf(const Extent& owner, uint64_t address, uint64_t pointer);
  // The array within |iterator| whose elements have this size.
  Extent arrayOfIterator(const Extent& iterator, size_t elementSize);

  // Then whatever it admits is element zero, which may be stale.
  bool isEmpty(const Extent& extent);
  // The path has counted it as initialised, and has stored nothing there.
  bool isUnfilledElement(const Extent& elements, uint64_t address);

  Access judge(const Extent& extent, uint64_t address, size_t size,
               bool isStore, bool isVaried);
  Content contentOf(const Extent& extent, uint64_t address);

 private:
  std::vector<Extent> wasmBuffers_, staticTables_;
  bool hasWasmBuffers_ = false, hasNonCanonicalLoads_ = false;

  bool isBarredWithin(const Extent& extent, uint64_t address, size_t size,
                      bool isStore);

  // In HeapBuffers.cpp.
  uint64_t initializedEndOf(const Extent& elements);
  uint64_t bytesOfView(uint64_t view, size_t elementSize);
  Extent bufferOfObject(uint64_t object, size_t offset, uint64_t pointer);
  Extent bufferOfWasmObject(uint64_t object, size_t offset, uint64_t pointer);
  Extent wasmBufferAt(uint64_t pointer);
  void findWasmBuffers();

  // In HeapTables.cpp.
  Extent tableOfObject(uint64_t object, const JSClass* clasp, size_t offset,
                       uint64_t pointer);
  Extent linkedEntry(const Extent& table, uint64_t address, uint64_t pointer);
};

}  // namespace js::jit::spectre::tools

#endif  // jit_spectre_tools_checker_Heap_h
