/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/tools/checker/NewCells.h"

#include <algorithm>
#include <utility>

#include "gc/Heap.h"
#include "vm/NativeObject.h"

namespace js::jit::spectre::tools {

static constexpr size_t HeaderSize = sizeof(gc::NurseryCellHeader);

Extent NewCells::takeFromNursery(uint64_t end) {
  uint64_t begin = memory_.peek(heap_.nurseryPosition) + HeaderSize;
  if (end <= begin) {
    return {};
  }
  if (end > memory_.peek(heap_.nurseryEnd)) {
    return {Extent::Kind::NewCell, begin, begin};
  }
  state_.young = {state_.young.end ? state_.young.begin : begin, end};
  return {Extent::Kind::NewCell, begin, end};
}

void NewCells::noteIfFreeSpan(uint64_t address) {
  if (heap_.isFreeSpan(address)) {
    state_.arena = address;
    state_.first =
        memory_.peek<uint16_t>(address + gc::FreeSpan::offsetOfFirst());
    state_.last =
        memory_.peek<uint16_t>(address + gc::FreeSpan::offsetOfLast());
  }
}

Extent NewCells::takeFromArena(uint64_t offset) {
  uint64_t cell = std::exchange(state_.arena, 0) + offset;
  if (!offset || offset < state_.first || offset > state_.last) {
    return {Extent::Kind::NewCell, cell, cell};
  }
  // The last cell of a span begins with the next span.
  uint64_t end = cell + heap_.tenuredSizeAt(cell);
  size_t link = offset == state_.last ? sizeof(gc::FreeSpan) : 0;
  state_.tenured = {std::min(cell + link, end), end};
  return {Extent::Kind::NewCell, cell, end};
}

/* static */
uint64_t NewCells::boundaryMadeBy(const Extent& cell, uint64_t address,
                                  uint64_t pointer) {
  uint64_t header = pointer - ObjectSlots::offsetOfSlots();
  return address == cell.begin + NativeObject::offsetOfSlots() &&
                 header >= cell.begin + sizeof(NativeObject) &&
                 pointer < cell.end
             ? header
             : 0;
}

bool NewCells::isHeaderOf(const Extent& cell, uint64_t address) {
  return address == cell.begin - HeaderSize && cell.end > cell.begin &&
         cell.begin >= state_.young.begin && cell.end <= state_.young.end &&
         !memory_.isWritten(address, HeaderSize);
}

}  // namespace js::jit::spectre::tools
