/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/tools/x64/Decoder.h"

#include "mozilla/Assertions.h"

#include <bit>
#include <string.h>
#include <unordered_map>

#include "jit/spectre/tools/Repeatable.h"
#include "vm/StringType.h"

namespace js::jit::spectre::tools::cpu {

using Kind = Instruction::Kind;
using Effect = Instruction::Effect;

bool DecodeWithZydis(const uint8_t* bytes, size_t length,
                     ZydisDecodedInstruction* raw,
                     ZydisDecodedOperand* operands) {
  ZydisDecoder decoder;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  return ZYAN_SUCCESS(
      operands ? ZydisDecoderDecodeFull(&decoder, bytes, length, raw, operands)
               : ZydisDecoderDecodeInstruction(&decoder, nullptr, bytes, length,
                                               raw));
}

class Decoder {
  ZydisDecodedInstruction raw_;
  ZydisDecodedOperand operands_[ZYDIS_MAX_OPERAND_COUNT];
  RunnableInstruction ins_;
  bool hasForeignOperand_ = false;

  static Reg toReg(ZydisRegister reg) {
    switch (ZydisRegisterGetClass(reg)) {
      case ZYDIS_REGCLASS_GPR8:
      case ZYDIS_REGCLASS_GPR16:
      case ZYDIS_REGCLASS_GPR32:
      case ZYDIS_REGCLASS_GPR64:
        return ZydisRegisterGetId(
            ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, reg));
      case ZYDIS_REGCLASS_XMM:
        return FirstVector + ZydisRegisterGetId(reg);
      default:
        return NoReg;
    }
  }

  Instruction::Operand describeRegister(const ZydisDecodedOperand& operand) {
    Reg reg = toReg(operand.reg.value);
    if (reg == NoReg) {
      ZydisRegisterClass kind = ZydisRegisterGetClass(operand.reg.value);
      hasForeignOperand_ |= kind != ZYDIS_REGCLASS_FLAGS &&
                            operand.reg.value != ZYDIS_REGISTER_MXCSR;
      return {};
    }
    bool keepsSomeBits = reg < FirstVector && operand.size < 32;
    if (keepsSomeBits || operand.actions & (ZYDIS_OPERAND_ACTION_MASK_READ |
                                            ZYDIS_OPERAND_ACTION_CONDWRITE)) {
      ins_.reads |= SetOf(reg);
    }
    if (operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) {
      ins_.writes |= SetOf(reg);
    }
    return {Instruction::Operand::Register, reg};
  }

  Instruction::Operand describeMemory(const ZydisDecodedOperand& operand) {
    if (operand.visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN ||
        raw_.address_width != 64 || operand.size > 128 ||
        operand.mem.segment == ZYDIS_REGISTER_FS ||
        operand.mem.segment == ZYDIS_REGISTER_GS) {
      hasForeignOperand_ = true;
      return {};
    }
    ins_.isPcRelative = operand.mem.base == ZYDIS_REGISTER_RIP;
    ins_.base = toReg(operand.mem.base);
    ins_.index = toReg(operand.mem.index);
    ins_.scale = operand.mem.scale;
    ins_.displacement = operand.mem.disp.value;
    ins_.memoryWidth = operand.size / 8;
    ins_.loads = operand.actions & ZYDIS_OPERAND_ACTION_MASK_READ;
    ins_.stores = operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE;
    return {Instruction::Operand::Memory};
  }

  void describeOperands() {
    for (size_t i = 0; i < raw_.operand_count; i++) {
      const ZydisDecodedOperand& operand = operands_[i];
      Instruction::Operand described;
      if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER) {
        described = describeRegister(operand);
      } else if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY) {
        described = describeMemory(operand);
      } else {
        described.type = Instruction::Operand::Immediate;
        ins_.immediate = operand.imm.value.s;
      }
      if (i < 2 && i < raw_.operand_count_visible) {
        (i == 0 ? ins_.first : ins_.second) = described;
      }
    }
    ins_.left = ins_.first;
    const ZydisAccessedFlags& flags = *raw_.cpu_flags;
    ins_.readsFlags = flags.tested;
    ins_.writesFlags =
        flags.modified | flags.set_0 | flags.set_1 | flags.undefined;
  }

  Kind kind() const {
    switch (raw_.meta.category) {
      case ZYDIS_CATEGORY_COND_BR:
        return Kind::Branch;
      case ZYDIS_CATEGORY_UNCOND_BR:
        return Kind::Jump;
      case ZYDIS_CATEGORY_CALL:
        return Kind::Call;
      case ZYDIS_CATEGORY_RET:
        return Kind::Return;
      case ZYDIS_CATEGORY_CMOV:
        return ins_.width >= 4 ? Kind::ConditionalMove : Kind::Unsupported;
      case ZYDIS_CATEGORY_NOP:
      case ZYDIS_CATEGORY_WIDENOP:
        return Kind::Nop;
      default:
        break;
    }
    switch (raw_.mnemonic) {
      case ZYDIS_MNEMONIC_LFENCE:
        return Kind::Fence;
      case ZYDIS_MNEMONIC_LDMXCSR:
      case ZYDIS_MNEMONIC_VLDMXCSR:
        return Kind::SetFloatMode;
      case ZYDIS_MNEMONIC_MFENCE:
      case ZYDIS_MNEMONIC_PAUSE:
        return Kind::Nop;
      case ZYDIS_MNEMONIC_UD2:
      case ZYDIS_MNEMONIC_INT3:
      case ZYDIS_MNEMONIC_HLT:
        return Kind::Trap;
      case ZYDIS_MNEMONIC_PUSH:
        return Kind::Push;
      case ZYDIS_MNEMONIC_POP:
        return Kind::Pop;
      case ZYDIS_MNEMONIC_LEA:
        return Kind::LoadAddress;
      case ZYDIS_MNEMONIC_MOV:
        if (ins_.width >= 4 && !hasForeignOperand_) {
          return Kind::Move;
        }
        break;
      case ZYDIS_MNEMONIC_XCHG:
        if (ins_.width == 8 && !ins_.memoryWidth) {
          return Kind::Exchange;
        }
        break;
      default:
        break;
    }
    if (raw_.attributes & ZYDIS_ATTRIB_IS_PRIVILEGED ||
        raw_.meta.category == ZYDIS_CATEGORY_IO ||
        raw_.meta.category == ZYDIS_CATEGORY_IOSTRINGOP) {
      return Kind::Trap;
    }
    return isPureComputation() ? Kind::Compute : Kind::Unsupported;
  }

  // Whether it is safe to run for real: it touches nothing but its operands.
  bool isPureComputation() const {
    if (hasForeignOperand_ ||
        (ins_.memoryWidth && !(raw_.attributes & ZYDIS_ATTRIB_HAS_MODRM))) {
      return false;
    }
    switch (raw_.meta.category) {
      case ZYDIS_CATEGORY_BITBYTE:
        // A bit number in a register reaches past the memory operand.
        return ins_.first.type != Instruction::Operand::Memory ||
               ins_.second.type != Instruction::Operand::Register;
      case ZYDIS_CATEGORY_AVX:
      case ZYDIS_CATEGORY_AVX2:
      case ZYDIS_CATEGORY_BINARY:
      case ZYDIS_CATEGORY_BMI1:
      case ZYDIS_CATEGORY_BMI2:
      case ZYDIS_CATEGORY_BROADCAST:
      case ZYDIS_CATEGORY_CONVERT:
      case ZYDIS_CATEGORY_DATAXFER:
      case ZYDIS_CATEGORY_LOGICAL:
      case ZYDIS_CATEGORY_LOGICAL_FP:
      case ZYDIS_CATEGORY_LZCNT:
      case ZYDIS_CATEGORY_ROTATE:
      case ZYDIS_CATEGORY_SEMAPHORE:
      case ZYDIS_CATEGORY_SETCC:
      case ZYDIS_CATEGORY_SHIFT:
      case ZYDIS_CATEGORY_SSE:
      case ZYDIS_CATEGORY_VFMA:
        return true;
      default:
        return false;
    }
  }

  Effect effect() const {
    switch (raw_.mnemonic) {
      case ZYDIS_MNEMONIC_ADD:
        return Effect::Add;
      case ZYDIS_MNEMONIC_SUB:
        return Effect::Subtract;
      case ZYDIS_MNEMONIC_CMP:
        return Effect::Compare;
      case ZYDIS_MNEMONIC_UCOMISD:
      case ZYDIS_MNEMONIC_VUCOMISD:
      case ZYDIS_MNEMONIC_UCOMISS:
      case ZYDIS_MNEMONIC_VUCOMISS:
        return Effect::CompareFloats;
      case ZYDIS_MNEMONIC_MAXSD:
      case ZYDIS_MNEMONIC_MAXSS:
        return Effect::ReplaceNaN;
      case ZYDIS_MNEMONIC_VPMINUD:
        return Effect::ClampDouble;
      case ZYDIS_MNEMONIC_DIV:
        return Effect::Divide;
      case ZYDIS_MNEMONIC_IDIV:
        return Effect::SignedDivide;
      case ZYDIS_MNEMONIC_AND:
      case ZYDIS_MNEMONIC_SHR:
      case ZYDIS_MNEMONIC_SHRX:
      case ZYDIS_MNEMONIC_MOVZX:
        return Effect::Narrow;
      case ZYDIS_MNEMONIC_XOR:
      case ZYDIS_MNEMONIC_XORPD:
      case ZYDIS_MNEMONIC_XORPS:
      case ZYDIS_MNEMONIC_PXOR:
      case ZYDIS_MNEMONIC_VXORPD:
      case ZYDIS_MNEMONIC_VXORPS:
      case ZYDIS_MNEMONIC_VPXOR: {
        size_t count = raw_.operand_count_visible;
        const auto &left = operands_[count - 2], &right = operands_[count - 1];
        bool isSelf = !ins_.memoryWidth && left.type == right.type &&
                      left.reg.value == right.reg.value && left.size >= 32;
        return isSelf ? Effect::Clear : Effect::Other;
      }
      default:
        return raw_.meta.category == ZYDIS_CATEGORY_SETCC ? Effect::Narrow
                                                          : Effect::Other;
    }
  }

  bool replacesFlags() const {
    constexpr ZydisAccessedFlagsMask Tested =
        ZYDIS_CPUFLAG_CF | ZYDIS_CPUFLAG_PF | ZYDIS_CPUFLAG_ZF |
        ZYDIS_CPUFLAG_SF | ZYDIS_CPUFLAG_OF;
    const ZydisAccessedFlags& flags = *raw_.cpu_flags;
    // A shift by zero changes none.
    return ((flags.modified | flags.set_0 | flags.set_1) & Tested) == Tested &&
           raw_.meta.category != ZYDIS_CATEGORY_SHIFT;
  }

  Instruction::Flow flow() const {
    RegisterSet address = SetOf(ins_.base) | SetOf(ins_.index);
    RegisterSet inputs = ins_.reads | (ins_.readsFlags ? Flags : 0);
    Instruction::Flow flow{
        .steering = address,
        .sources = ins_.effect == Effect::Clear ? 0 : inputs,
        .results = ins_.writes | (ins_.writesFlags ? Flags : 0)};
    // Without VEX, an instruction may keep part of a vector register.
    bool isVex = raw_.encoding == ZYDIS_INSTRUCTION_ENCODING_VEX;
    flow.replaced =
        (isVex ? ins_.writes : ins_.writes & (SetOf(FirstVector) - 1)) |
        (replacesFlags() ? Flags : 0);

    if (ins_.kind == Kind::LoadAddress) {
      flow.steering = 0;
      flow.sources = address;
      // The index gets an extent only if the base has none.
      flow.results |= SetOf(ins_.index);
    } else if (ins_.kind == Kind::Branch || !ins_.fallsThrough() ||
               ins_.effect == Effect::Divide ||
               ins_.effect == Effect::SignedDivide) {
      flow.steering |= inputs | (ins_.kind == Kind::Branch ? Flags : 0);
      flow.steersByLoad = true;
    }
    return flow;
  }

  // The instruction, with any memory operand made relative to rip.
  void prepareThunk(const uint8_t* bytes) {
    std::string& out = ins_.thunkBytes;
    if (!ins_.memoryWidth) {
      out.assign(bytes, bytes + raw_.length);
      return;
    }
    out.assign(bytes, bytes + raw_.raw.modrm.offset);
    out += char(raw_.raw.modrm.reg << 3 | 5);
    ins_.displacementOffset = out.size();
    out.append(sizeof(int32_t), '\0');
    if (raw_.raw.imm[0].size) {
      out.append(bytes + raw_.raw.imm[0].offset, bytes + raw_.length);
    }
  }

 public:
  RunnableInstruction decode(const uint8_t* bytes) {
    MOZ_ALWAYS_TRUE(
        DecodeWithZydis(bytes, MaxInstructionLength, &raw_, operands_));
    ins_.length = raw_.length;
    ins_.width = raw_.operand_width / 8;
    // The conditions are listed in the order of their encodings.
    ins_.condition = Instruction::Condition(raw_.opcode >> 1 & 7);
    ins_.isNegated = raw_.opcode & 1;
    describeOperands();
    ins_.kind = kind();
    if (ins_.kind == Kind::Compute) {
      ins_.effect = effect();
      ins_.looksForTag = raw_.mnemonic == ZYDIS_MNEMONIC_SHR &&
                         ins_.immediate == JSVAL_TAG_SHIFT;
      prepareThunk(bytes);
    }
    ins_.flow = flow();
    return ins_;
  }
};

// Up to 15 bytes, and their count.
using Bytes = __uint128_t;

static Bytes Prefix(const uint8_t* bytes, size_t length) {
  Bytes all = 0;
  memcpy(&all, bytes, MaxInstructionLength);
  return (all & ((Bytes(1) << 8 * length) - 1)) << 8 | length;
}

struct HashBytes {
  size_t operator()(Bytes bytes) const {
    return Scramble(uint64_t(bytes) + 31 * uint64_t(bytes >> 64));
  }
};

const Instruction& Decode(const uint8_t* bytes) {
  // No instruction begins with another. So if a guess at the length leads to a
  // known one, it was right, and the decoder is spared.
  static auto& known =
      *new std::unordered_map<Bytes, RunnableInstruction, HashBytes>();
  static uint8_t likelyLengths[1 << 12];
  uint8_t& length =
      likelyLengths[HashBytes()(Prefix(bytes, 3)) % std::size(likelyLengths)];
  if (auto entry = known.find(Prefix(bytes, length));
      length && entry != known.end()) {
    return entry->second;
  }

  ZydisDecodedInstruction raw;
  length = DecodeWithZydis(bytes, MaxInstructionLength, &raw, nullptr)
               ? raw.length
               : 0;
  auto [entry, isNew] = known.try_emplace(Prefix(bytes, length));
  if (isNew && length) {
    entry->second = Decoder().decode(bytes);
  } else if (isNew) {
    // The CPU would raise an invalid-opcode fault.
    entry->second.kind = Kind::Trap;
  }
  return entry->second;
}

std::string Disassemble(const uint8_t* bytes) {
  ZydisDisassembledInstruction result;
  if (!ZYAN_SUCCESS(ZydisDisassembleIntel(ZYDIS_MACHINE_MODE_LONG_64,
                                          ZYDIS_RUNTIME_ADDRESS_NONE, bytes,
                                          MaxInstructionLength, &result))) {
    return "(invalid)";
  }
  std::string text = result.text;
  const auto& immediate = result.info.raw.imm[0];
  uint64_t value = immediate.value.u;
  bool isMask = std::has_single_bit(value) || std::has_single_bit(value + 1);
  if (immediate.size == 64 && value >> 32 && !(value >> 47) && !isMask) {
    text.replace(text.rfind("0x"), text.npos, "<address>");
  }
  return text;
}

size_t LengthOfPool(const uint8_t*) { return 0; }

bool PicksStringChars(const Instruction&, const Instruction& before,
                      const Instruction& move) {
  return before.second.type == Instruction::Operand::Immediate &&
         before.immediate == StringFlags::INLINE_CHARS_BIT &&
         move.memoryWidth && !move.isPcRelative;
}

}  // namespace js::jit::spectre::tools::cpu
