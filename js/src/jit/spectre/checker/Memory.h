/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// The process's memory as an emulated path sees it: real for reading, with the
// path's stores kept aside until they are committed or undone.

#ifndef jit_spectre_checker_Memory_h
#define jit_spectre_checker_Memory_h

#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <vector>

namespace js::jit::spectre::checker {

// What is known about a value, beside its bits.
struct Tag {
  enum Taint : uint8_t {
    // It came from forbidden memory.
    Secret = 1,
    // It depends on the operand that was varied.
    Varied = 2,
    // A poison that was removed would have changed it.
    Unpoisoned = 4,
  };

  // On the real path, its node in the dataflow. For a secret, the step of the
  // wrong path that loaded it.
  uint32_t origin = 0;
  // For a pointer, the extent that it was derived from; 0 if not yet known.
  uint16_t extent = 0;
  uint8_t taint = 0;

  void absorb(Tag other) {
    if (other.taint & Secret) {
      origin = other.origin;
    }
    taint |= other.taint;
  }
};

class Memory {
 public:
  // Two reserved ranges that the process never uses. Both read as zero.
  static constexpr uint64_t ZoneSize = uint64_t(1) << 32;
  const uint64_t forbiddenZone, decoyZone;

  Memory();

  // Where a pointer that a script has forged points.
  uint64_t forgedAddress() const { return forbiddenZone + ZoneSize / 2; }

  // For SIGSEGV and SIGBUS. True if the fault was one of our reads.
  static bool recover(ucontext_t* context);
  static bool readReal(uint64_t wordAddress, uint64_t* value);

  // False on a fault. |size| is at most 16.
  bool read(uint64_t address, size_t size, void* out, Tag* tag = nullptr);
  bool write(uint64_t address, size_t size, const void* data, Tag tag = {});

  // Zero on a fault.
  template <typename T = uint64_t>
  T peek(uint64_t address) {
    T value{};
    return read(address, sizeof(T), &value) ? value : T{};
  }
  template <typename T>
  void poke(uint64_t address, T value, Tag tag = {}) {
    write(address, sizeof(T), &value, tag);
  }

  size_t mark() const { return undo_.size(); }
  void rollBack(size_t mark);
  // Performs the stores, and forgets them.
  void commit();

 private:
  struct Word {
    uint64_t address = 0;
    uint64_t value = 0;
    // Ion packs two 32-bit values into one word of its frame.
    Tag halves[2];
    uint8_t writtenBytes = 0;
  };
  struct Undo {
    Word* slot;
    Word before;
  };

  static constexpr size_t Slots = 1 << 14;
  std::vector<Word> words_;
  std::vector<Undo> undo_;

  Word& slotFor(uint64_t wordAddress);
  bool readUnwritten(uint64_t wordAddress, uint64_t* value) const;
};

}  // namespace js::jit::spectre::checker

#endif  // jit_spectre_checker_Memory_h
