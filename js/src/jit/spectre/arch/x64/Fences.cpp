/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/arch/x64/Fences.h"

#include <algorithm>
#include <string.h>

#include "jit/x86-shared/AssemblerBuffer-x86-shared.h"
#include "jit/x86-shared/Encoding-x86-shared.h"

namespace js::jit::spectre {

static constexpr uint8_t Lfence[] = {0x0f, 0xae, 0xe8};
static constexpr uint8_t NopOfFenceLength[sizeof(Lfence)] = {0x0f, 0x1f, 0x00};

static bool RelaxesBlocks() {
  return gHeavy.fences_skip_loadless_blocks ||
         gHeavy.fences_skip_single_load_blocks;
}

bool IsFenceAt(const uint8_t* pc) {
  return gHeavy.fences && (!memcmp(pc, Lfence, sizeof(Lfence)) ||
                           !memcmp(pc, NopOfFenceLength, sizeof(Lfence)));
}

void Fencer::insert(Buffer& buffer, size_t start) {
  // A buffer that ran out of memory starts over, and is thrown away.
  if (start == fencedAhead_ || buffer.oom() ||
      !buffer.append(Lfence, sizeof(Lfence))) {
    return;
  }
  uint8_t* end = buffer.data() + buffer.size();
  std::rotate(buffer.data() + start, end - sizeof(Lfence), end);

  // The rest of the instruction is written unchecked.
  buffer.ensureSpace(X86Encoding::MaxInstructionSize);

  if (RelaxesBlocks()) {
    // Without memory to note it, the fence stays.
    (void)relaxable_.append(start);
  }
}

// What a block holds is known only at its end, when labels and patches already
// point into it. So its fences become no-ops, and nothing moves.
void Fencer::endBlock(Buffer& buffer) {
  bool isRelaxed =
      (gHeavy.fences_skip_loadless_blocks && loads_ == 0) ||
      (gHeavy.fences_skip_single_load_blocks && loads_ == 1 && stores_ == 0);
  for (uint32_t offset : relaxable_) {
    if (isRelaxed && !buffer.oom() &&
        offset + sizeof(Lfence) <= buffer.size()) {
      memcpy(buffer.data() + offset, NopOfFenceLength, sizeof(Lfence));
    }
  }
  relaxable_.clear();
  loads_ = stores_ = 0;
}

void Fencer::fenceAccess(Buffer& buffer, size_t start, Access access) {
  if (!access) {
    return;
  }
  loads_ += access.loads;
  stores_ += access.stores;
  if (!(access.isDataInvariant && gHeavy.fences_skip_data_invariant)) {
    insert(buffer, start);
  }
  if (access.endsBlock) {
    endBlock(buffer);
  }
}

void Fencer::beforeAccess(Buffer& buffer, Access access) {
  fenceAccess(buffer, startWithPrefixes(buffer.size()), access);
}

void Fencer::beforePrefix(Buffer& buffer) {
  prefixStart_ = startWithPrefixes(buffer.size());
  prefixEnd_ = buffer.size() + 1;
}

void Fencer::beforeOpcode(Buffer& buffer, uint8_t opcode) {
  if (opcode == X86Encoding::PRE_LOCK) {
    beforePrefix(buffer);
  } else {
    beforeAccess(buffer, ImplicitAccess(opcode));
  }
}

void Fencer::beforeMemoryOperand(Buffer& buffer, int reg) {
  if (!buffer.oom()) {
    size_t start = startWithPrefixes(opcodeStart);
    fenceAccess(buffer, start, OperandAccess(buffer.data() + start, reg & 7));
  }
}

// A branch right after a conditional one shares its fence: nothing between the
// two can change its flags or its target.
void Fencer::beforeBranch(Buffer& buffer) {
  if (buffer.size() != conditionalBranchEnd_) {
    insert(buffer, buffer.size());
  }
  endBlock(buffer);
}

void Fencer::afterConditionalBranch(Buffer& buffer) {
  conditionalBranchEnd_ = buffer.size();
}

void Fencer::atLabel(Buffer& buffer) {
  conditionalBranchEnd_ = Nowhere;
  endBlock(buffer);
}

void Fencer::ahead(Buffer& buffer) {
  if (buffer.append(Lfence, sizeof(Lfence))) {
    fencedAhead_ = buffer.size();
  }
}

}  // namespace js::jit::spectre
