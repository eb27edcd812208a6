/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/arch/x64/Randpoline.h"

#include "mozilla/Assertions.h"
#include "mozilla/RandomNum.h"

#include <array>
#include <string.h>

#include "jit/FlushICache.h"
#include "jit/ProcessExecutableMemory.h"
#include "jit/spectre/policy/HeavyOptions.h"
#include "util/Memory.h"

namespace js::jit::spectre {

static constexpr uint8_t Slot[SlotSize] = {
    0x41, 0xff, 0xe3,  // jmp r11
    0x0f, 0x0b,        // ud2
    0xcc, 0xcc, 0xcc,
};
static constexpr uint8_t FencedSlot[SlotSize] = {
    0x0f, 0xae, 0xe8,  // lfence
    0x41, 0xff, 0xe3,  // jmp r11
    0x0f, 0x0b,        // ud2
};

static uint8_t* sPad = nullptr;
static uint32_t sProcessPart = 0;

static size_t AllocatedSize() {
  return AlignBytes(gHeavy.randpoline_slots * SlotSize, ExecutableCodePageSize);
}

// One system call serves many sites.
static uint32_t RandomFromSystem() {
  static thread_local std::array<uint32_t, 64> batch;
  static thread_local size_t left = 0;
  if (!left) {
    MOZ_RELEASE_ASSERT(
        mozilla::GenerateRandomBytesFromOS(batch.data(), sizeof(batch)));
    left = batch.size();
  }
  return batch[--left];
}

bool CreatePad() {
  if (!gHeavy.randpoline) {
    return true;
  }
  AutoMarkJitCodeWritableForThread writable;
  sPad = static_cast<uint8_t*>(
      AllocateExecutableMemory(AllocatedSize(), ProtectionSetting::Writable,
                               MemCheckKind::MakeUndefined));
  if (!sPad) {
    return false;
  }
  for (size_t offset = 0; offset < AllocatedSize(); offset += SlotSize) {
    memcpy(sPad + offset, gHeavy.fences ? FencedSlot : Slot, SlotSize);
  }
  sProcessPart = RandomFromSystem();
  return ReprotectRegion(sPad, AllocatedSize(), ProtectionSetting::Executable,
                         MustFlushICache::Yes);
}

void DestroyPad() {
  if (sPad) {
    DeallocateExecutableMemory(sPad, AllocatedSize());
    sPad = nullptr;
  }
}

mozilla::Span<uint8_t> Pad() {
  return {sPad, sPad ? gHeavy.randpoline_slots * SlotSize : 0};
}

uint8_t* DrawSlot() {
  MOZ_RELEASE_ASSERT(sPad);
  // The count is a power of two, so every slot is as likely as any other.
  uint32_t slot = (RandomFromSystem() ^ sProcessPart) % gHeavy.randpoline_slots;
  return sPad + slot * SlotSize;
}

}  // namespace js::jit::spectre
