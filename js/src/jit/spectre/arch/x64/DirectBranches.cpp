/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/arch/x64/DirectBranches.h"

#include "mozilla/RandomNum.h"

#include "jit/ProcessExecutableMemory.h"

#include "jit/MacroAssembler-inl.h"

namespace js::jit::spectre {

static constexpr size_t MiB = 1 << 20;

static uintptr_t EngineAddress() { return uintptr_t(&AddressNearEngine); }

static size_t RandomBelow(size_t limit) {
  return mozilla::RandomUint64OrDie() % limit;
}

// Below the engine, since a program's heap grows above it. If the place is
// taken, as it is below a shared library, the kernel picks the next gap down.
void* AddressNearEngine(size_t bytes) {
  constexpr size_t RoomForEngine = 256 * MiB, PageSize = 4096;
  size_t distance = RoomForEngine + RandomBelow(512 * MiB) + bytes;
  return EngineAddress() > distance
             ? reinterpret_cast<void*>((EngineAddress() - distance) & -PageSize)
             : nullptr;
}

// Allocation moves upwards, and wraps around to pages that may be out of reach.
// Code there takes the hardened far jumps.
size_t FirstCodePage(const uint8_t* base, size_t pageCount) {
  bool isBelowEngine = uintptr_t(base) < EngineAddress();
  return isBelowEngine ? pageCount / 2 + RandomBelow(pageCount / 8) : 0;
}

// A mispredicted compare leads to another case, as a chain of |if| would, and
// Ion assumes nothing of the index in a case.
void EmitSwitchTree(MacroAssembler& masm, Register index, uint32_t begin,
                    uint32_t end, mozilla::FunctionRef<Label*(size_t)> caseAt) {
  auto isOneCase = [&](uint32_t first, uint32_t last) {
    while (first + 1 < last && caseAt(first) == caseAt(first + 1)) {
      first++;
    }
    return first + 1 >= last;
  };
  if (isOneCase(begin, end)) {
    masm.jump(caseAt(begin));
    return;
  }
  uint32_t middle = begin + (end - begin) / 2;
  Label upperHalf;
  bool isUpperOneCase = isOneCase(middle, end);
  masm.branch32(Assembler::AboveOrEqual, index, Imm32(middle),
                isUpperOneCase ? caseAt(middle) : &upperHalf);
  EmitSwitchTree(masm, index, begin, middle, caseAt);
  if (!isUpperOneCase) {
    masm.bind(&upperHalf);
    EmitSwitchTree(masm, index, middle, end, caseAt);
  }
}

}  // namespace js::jit::spectre
