/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Recognises the collector's cells, and knows their layout.

#ifndef jit_spectre_tools_checker_Cells_h
#define jit_spectre_tools_checker_Cells_h

#include <stddef.h>
#include <stdint.h>

#include "jspubtd.h"

#include "jit/spectre/tools/checker/Extent.h"
#include "jit/spectre/tools/checker/Memory.h"

namespace js::wasm {
class SuperTypeVector;
class TypeDef;
}  // namespace js::wasm

namespace js::jit::spectre::tools {

// Field offsets that the engine keeps private to its MacroAssembler. Cells.cpp
// asserts them against the public shadow structures.
constexpr size_t StringCharsOffset = 8, RopeRightOffset = 16;

// Where a shared shape's flags have its slot span.
constexpr uint32_t SlotSpanShift = 11, SlotSpanMask = 0x3ff;

class Cells {
 public:
  Cells(JSRuntime* runtime, Memory& memory);

  // Where the nursery keeps the two ends of its free space.
  const uint64_t nurseryPosition, nurseryEnd;

  // Unknown unless a finished object, string or BigInt begins there.
  Extent cellAt(uint64_t pointer);
  // Zero unless a cell of an arena begins there, be it free or not.
  size_t tenuredSizeAt(uint64_t pointer);

  // An arena begins with its first free span. An empty list has a static one.
  bool isFreeSpan(uint64_t pointer);

  bool isScript(uint64_t pointer);
  const JSClass* classOf(uint64_t object);
  size_t fixedSlotsOf(uint64_t object);
  // For a dictionary, all that it has.
  size_t fixedSlotsInUse(uint64_t object);
  const wasm::SuperTypeVector* wasmTypeOf(uint64_t object);

  // Does to the engine's caches what a script's change of |cell| would.
  void noteChangeOf(uint64_t cell);

  // A decoy is preceded by a word that says which kind of cell it is.
  static constexpr uint64_t DecoyMark = 0xdec0'dec0'0000;
  // The word before that says how many of its fixed slots it once used.
  static constexpr int DecoyFormerSlotsOffset = -16;

 protected:
  JSRuntime* const runtime_;
  Memory& memory_;

  bool isUnusedSlot(uint64_t object, uint64_t address);
  // Null for a decoy of an unrelated type, which has no fields.
  const wasm::TypeDef* wasmDefinitionOf(uint64_t object);

 private:
  int chunkKind(uint64_t pointer);
  int tenuredTraceKind(uint64_t pointer);
  Extent::Kind cellKind(uint64_t pointer);
  size_t objectSize(uint64_t object);
  size_t stringSize(uint64_t string);
};

}  // namespace js::jit::spectre::tools

#endif  // jit_spectre_tools_checker_Cells_h
