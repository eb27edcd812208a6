/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Tells the audit what an instruction does, and where the randpoline's pad is.

#include <algorithm>
#include <span>

#include "jit/spectre/arch/x64/Randpoline.h"
#include "jit/spectre/tools/x64/Decoder.h"

namespace js::jit::spectre::tools::cpu {

std::optional<AuditedInstruction> DecodeForAudit(const uint8_t* code,
                                                 uint32_t offset,
                                                 uint32_t end) {
  ZydisDecodedInstruction raw;
  ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
  if (!DecodeWithZydis(code + offset, end - offset, &raw, operands)) {
    return {};
  }

  ZydisInstructionCategory category = raw.meta.category;
  AuditedInstruction ins{offset, raw.length};
  ins.isFence = raw.mnemonic == ZYDIS_MNEMONIC_LFENCE;
  ins.accesses = raw.mnemonic != ZYDIS_MNEMONIC_NOP &&
                 std::ranges::any_of(
                     std::span(operands, raw.operand_count), [](auto& each) {
                       return each.type == ZYDIS_OPERAND_TYPE_MEMORY &&
                              each.mem.type != ZYDIS_MEMOP_TYPE_AGEN;
                     });
  ins.isConditional = category == ZYDIS_CATEGORY_COND_BR;
  ins.isBranch = ins.isConditional || category == ZYDIS_CATEGORY_UNCOND_BR;
  if (ins.isBranch || category == ZYDIS_CATEGORY_CALL) {
    ins.isIndirect = operands[0].type != ZYDIS_OPERAND_TYPE_IMMEDIATE;
    if (!ins.isIndirect) {
      ins.target = int64_t(offset) + raw.length + operands[0].imm.value.s;
    }
  }
  return ins;
}

mozilla::Span<uint8_t> RandpolinePad() { return Pad(); }

size_t RandpolineSlotAt(size_t offsetInPad) { return offsetInPad / SlotSize; }

}  // namespace js::jit::spectre::tools::cpu
