/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/checker/Memory.h"

#include "mozilla/Assertions.h"

#include <algorithm>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

// A load that may fault. The signal handler resumes it at the second label.
extern "C" bool SpectreCheckerProbe(uint64_t address, uint64_t* value);
extern "C" void SpectreCheckerProbeFailed();
asm(R"(
  .pushsection .text
  .hidden SpectreCheckerProbe, SpectreCheckerProbeFailed
SpectreCheckerProbe:
  movq (%rdi), %rax
  movq %rax, (%rsi)
  movl $1, %eax
  ret
SpectreCheckerProbeFailed:
  xorl %eax, %eax
  ret
  .popsection
)");

namespace js::jit::spectre::checker {

static uint64_t ReserveZone() {
  // Aligned to its size, so that masking a pointer keeps it in the zone.
  void* pages = mmap(nullptr, 2 * Memory::ZoneSize, PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  MOZ_RELEASE_ASSERT(pages != MAP_FAILED);
  return (uint64_t(pages) + Memory::ZoneSize - 1) & ~(Memory::ZoneSize - 1);
}

Memory::Memory()
    : forbiddenZone(ReserveZone()), decoyZone(ReserveZone()), words_(Slots) {}

/* static */
bool Memory::recover(ucontext_t* context) {
  greg_t& rip = context->uc_mcontext.gregs[REG_RIP];
  if (rip != greg_t(&SpectreCheckerProbe)) {
    return false;
  }
  rip = greg_t(&SpectreCheckerProbeFailed);
  return true;
}

/* static */
bool Memory::readReal(uint64_t wordAddress, uint64_t* value) {
  // Signals are slow, and most faults are of these two kinds.
  constexpr uint64_t LowestMapping = 1 << 16;
  return wordAddress >= LowestMapping && wordAddress >> 47 == 0 &&
         SpectreCheckerProbe(wordAddress, value);
}

bool Memory::readUnwritten(uint64_t wordAddress, uint64_t* value) const {
  if (wordAddress - decoyZone < ZoneSize) {
    *value = 0;
    return true;
  }
  return readReal(wordAddress, value);
}

// Slots are freed only in the reverse of the order in which they were taken, so
// linear probing needs no tombstones.
Memory::Word& Memory::slotFor(uint64_t wordAddress) {
  size_t slot = (wordAddress * 0x9e3779b97f4a7c15) >> 32;
  for (;; slot++) {
    Word& word = words_[slot % Slots];
    if (word.address == wordAddress || !word.address) {
      return word;
    }
  }
}

bool Memory::read(uint64_t address, size_t size, void* out, Tag* tag) {
  auto* bytes = static_cast<uint8_t*>(out);
  for (size_t done = 0; done < size;) {
    size_t offset = (address + done) % 8;
    size_t count = std::min(size - done, 8 - offset);
    uint64_t wordAddress = address + done - offset;
    const Word& word = slotFor(wordAddress);
    uint64_t value = word.value;
    if (!word.address && !readUnwritten(wordAddress, &value)) {
      return false;
    }
    if (tag && word.address) {
      if (done == 0) {
        *tag = word.halves[offset / 4];
      }
      tag->absorb(word.halves[offset / 4]);
      tag->absorb(word.halves[(offset + count - 1) / 4]);
    }
    value >>= 8 * offset;
    if (count == 8) {
      memcpy(bytes + done, &value, 8);
    } else {
      memcpy(bytes + done, &value, count);
    }
    done += count;
  }
  return true;
}

bool Memory::write(uint64_t address, size_t size, const void* data, Tag tag) {
  MOZ_RELEASE_ASSERT(undo_.size() < Slots - 8, "the window is too long");
  size_t start = mark();
  for (size_t done = 0; done < size;) {
    size_t offset = (address + done) % 8;
    size_t count = std::min(size - done, 8 - offset);
    uint64_t wordAddress = address + done - offset;
    Word& word = slotFor(wordAddress);
    undo_.push_back({&word, word});
    if (!word.address && !readUnwritten(wordAddress, &word.value)) {
      rollBack(start);
      return false;
    }
    word.address = wordAddress;
    memcpy(reinterpret_cast<uint8_t*>(&word.value) + offset,
           static_cast<const uint8_t*>(data) + done, count);
    word.writtenBytes |= ((1 << count) - 1) << offset;
    for (size_t half = offset / 4; half * 4 < offset + count; half++) {
      Tag before = word.halves[half];
      word.halves[half] = tag;
      if (count < 4) {
        word.halves[half].absorb(before);
      }
    }
    done += count;
  }
  return true;
}

void Memory::rollBack(size_t mark) {
  for (; undo_.size() > mark; undo_.pop_back()) {
    *undo_.back().slot = undo_.back().before;
  }
}

void Memory::commit() {
  for (const Undo& undo : undo_) {
    const Word& word = *undo.slot;
    for (size_t i = 0; i < 8 && !undo.before.address; i++) {
      if (word.writtenBytes >> i & 1) {
        reinterpret_cast<uint8_t*>(word.address)[i] = word.value >> 8 * i;
      }
    }
  }
  rollBack(0);
}

}  // namespace js::jit::spectre::checker
