/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Invariant: the seed changes where code is, and never what it is. A gap is
// left when memory is allocated for finished code, so it is never executed.
//
// Turning a mitigation on moves all the code after it, and a lucky or unlucky
// alignment would pass for part of its cost. A new seed for each round turns
// that bias into noise. This is no defence: the seed is not secret.
//
// Gaps are multiples of CodeAlignment, which loop heads and SIMD constants rely
// on. Pieces in one pool are at most a line apart, so that small stubs stay
// about as dense as they are without a seed; each pool starts anywhere in its
// first page.

#include "jit/spectre/policy/Placement.h"

#include "mozilla/Atomics.h"

#include <algorithm>
#include <stdint.h>

#include "jit/Assembler.h"
#include "js/Prefs.h"

namespace js::jit::spectre {

static constexpr size_t LineSize = 64;
static constexpr size_t PageSize = 4096;

// Wasm allocates code on helper threads.
static mozilla::Atomic<uint32_t, mozilla::Relaxed> gapsDrawn;

// A multiple of CodeAlignment that is at most |limit|.
static size_t NextGap(size_t limit) {
  if (!VariesPlacement()) {
    return 0;
  }

  // The output function of SplitMix64, so that neighbouring seeds and draws
  // give unrelated gaps.
  uint64_t bits = uint64_t(JS::Prefs::spectre_placement_seed()) << 32;
  bits = (bits | gapsDrawn++) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  bits ^= bits >> 31;

  return bits % (limit / CodeAlignment + 1) * CodeAlignment;
}

bool VariesPlacement() { return JS::Prefs::spectre_placement_seed() != 0; }

size_t NextGapWithinLine() { return NextGap(LineSize - 1); }

size_t NextGapWithinPage(size_t room) {
  return NextGap(std::min(room, PageSize - 1));
}

}  // namespace js::jit::spectre
