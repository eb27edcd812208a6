/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/arch/x64/Constants.h"

#include "mozilla/FloatingPoint.h"

#include <bit>
#include <inttypes.h>

#include "jit/JitSpewer.h"

#include "jit/MacroAssembler-inl.h"

namespace js::jit::spectre {

static constexpr uint16_t TwoByteMap = X86Encoding::OP_2BYTE_ESCAPE << 8;

// |opcode| has one or two bytes, and follows an optional |prefix|.
template <typename Constant>
void ConstantOperands::emit(MacroAssembler& masm, uint8_t prefix, bool is64Bit,
                            uint16_t opcode, uint8_t reg, Constant* constant) {
  if (!constant) {
    return;
  }
  uint8_t bytes[9] = {};
  uint8_t* next = bytes;
  if (prefix) {
    *next++ = prefix;
  }
  *next++ = X86Encoding::PRE_REX | is64Bit << 3 | reg >> 3 << 2;
  if (opcode >> 8) {
    *next++ = opcode >> 8;
  }
  *next++ = opcode;
  *next++ = (reg & 7) << 3 | 5;  // Relative to rip.
  next += sizeof(int32_t);
  SPECTRE_FENCER(masm.spectreEncoder().spectreBuffer(), beforeAccess,
                 Access{.loads = true});
  masm.propagateOOM(masm.appendRawCode(bytes, next - bytes));
  masm.propagateOOM(constant->uses.append(X86Encoding::JmpSrc(masm.size())));
}

void ConstantOperands::compare(MacroAssembler& masm, Register reg,
                               uint64_t value) {
  JitSpew(JitSpew_Codegen, "        cmpq =0x%" PRIx64 ", %s", value,
          reg.name());
  emit(masm, 0, /* is64Bit = */ true, X86Encoding::OP_CMP_GvEv, reg.encoding(),
       masm.getDouble(std::bit_cast<double>(value)));
}

void ConstantOperands::moveIf(MacroAssembler& masm,
                              Assembler::Condition condition, uint64_t value,
                              Register reg, bool is64Bit) {
  JitSpew(JitSpew_Codegen, "        cmov%s =0x%" PRIx64 ", %s",
          X86Encoding::CCName(X86Encoding::Condition(condition)), value,
          reg.name());
  emit(masm, 0, is64Bit,
       TwoByteMap + X86Encoding::OP2_CMOVCC_GvEv + int(condition),
       reg.encoding(), masm.getDouble(std::bit_cast<double>(value)));
}

void ConstantOperands::maxWithLowest(MacroAssembler& masm, FloatRegister reg,
                                     bool isDouble) {
  if (isDouble) {
    emit(masm, X86Encoding::PRE_SSE_F2, false,
         TwoByteMap + X86Encoding::OP2_MAXSD_VsdWsd, reg.encoding(),
         masm.getDouble(mozilla::NegativeInfinity<double>()));
  } else {
    emit(masm, X86Encoding::PRE_SSE_F3, false,
         TwoByteMap + X86Encoding::OP2_MAXSS_VssWss, reg.encoding(),
         masm.getFloat(mozilla::NegativeInfinity<float>()));
  }
}

}  // namespace js::jit::spectre
