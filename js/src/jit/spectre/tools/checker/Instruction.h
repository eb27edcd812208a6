/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Decodes one x86-64 instruction, and computes with it.
//
// Only control flow and plain moves are interpreted. Any other instruction runs
// on the real CPU, in a thunk that points its operands at a scratch area, so
// that its results need no model.

#ifndef jit_spectre_tools_checker_Instruction_h
#define jit_spectre_tools_checker_Instruction_h

#include <stddef.h>
#include <stdint.h>
#include <string>

namespace js::jit::spectre::checker {

// General registers have their encodings, and vector registers follow.
using Reg = int8_t;
constexpr Reg NoReg = -1, Rsp = 4, Rbp = 5, Xmm0 = 16, RegCount = 32;
constexpr size_t MaxInstructionLength = 15;

// A bit for each register, and then one for the flags.
using RegisterSet = uint64_t;
constexpr RegisterSet Flags = RegisterSet(1) << RegCount;

struct alignas(16) Bits128 {
  uint64_t low = 0, high = 0;
};

struct Registers {
  Bits128 xmm[16];
  uint64_t gpr[16];
  // As |lahf; seto al| leaves them in ax.
  uint16_t flags;

  bool satisfy(uint8_t condition) const {
    // For each pair of conditions, the flags of which one must be set.
    constexpr uint16_t Overflow = 1, Less = 2, Carry = 0x100, Parity = 0x400,
                       Zero = 0x4000, Sign = 0x8000;
    static constexpr uint16_t Asked[] = {Overflow, Carry,  Zero, Carry | Zero,
                                         Sign,     Parity, Less, Less | Zero};
    uint16_t known = flags | ((flags >> 15 ^ flags) & 1) * Less;
    return bool(known & Asked[condition >> 1]) != bool(condition & 1);
  }
  void setFlags(uint64_t rflags);
  uint64_t mergeFlagsInto(uint64_t rflags) const;
};

struct Instruction {
  enum class Kind : uint8_t {
    Compute,
    Move,
    ConditionalMove,
    Exchange,
    LoadAddress,
    Push,
    Pop,
    Jump,
    Branch,
    Call,
    Return,
    Nop,
    // It changes how denormals are rounded, and nothing that a check depends
    // on.
    SetFloatMode,
    Fence,
    Trap,
    Unsupported,
  };

  // What the tracking of values needs to know about a computation.
  enum class Effect : uint8_t {
    Other,
    Add,
    Subtract,
    Compare,
    CompareFloats,
    MaxFloats,
    MinWords,
    Divide,
    SignedDivide,
    // The result is small whatever the input: and, shr, setcc, movzx.
    Narrow,
    // The result is zero whatever the input.
    Clear,
  };

  struct Operand {
    enum Type : uint8_t { None, Register, Memory, Immediate } type = None;
    Reg reg = NoReg;
  };

  // Which registers depend on which.
  struct Flow {
    // They decide an address, a branch, a jump target or a fault.
    RegisterSet steering = 0;
    // The results, and any store, are made from the sources and any load.
    RegisterSet sources = 0, results = 0;
    // Those of the results that keep nothing of what they held.
    RegisterSet replaced = 0;
    bool steersByLoad = false;
  };

  Kind kind = Kind::Unsupported;
  Effect effect = Effect::Other;
  uint8_t length = 0;
  uint8_t condition = 0;
  // Of the operation and of its memory operand, in bytes.
  uint8_t width = 0, memoryWidth = 0;
  Operand first, second;
  // For a direct jump, the distance from the instruction's end.
  int64_t immediate = 0;

  Reg base = NoReg, index = NoReg;
  uint8_t scale = 1;
  bool isRipRelative = false;
  int64_t displacement = 0;

  uint32_t reads = 0, writes = 0;
  bool readsFlags = false, writesFlags = false;
  bool loads = false, stores = false;
  Flow flow;

  // The result is shared by all equal instructions, and lives for ever.
  static const Instruction& decode(const uint8_t* bytes);

  // Jumps are shown by their distance, and pointers not at all.
  static std::string disassemble(const uint8_t* bytes);

  bool fallsThrough() const {
    return kind != Kind::Jump && kind != Kind::Call && kind != Kind::Return &&
           kind != Kind::Trap && length != 0;
  }

  // For Kind::Compute. |memory| stands for the memory operand.
  void compute(Registers& registers, Bits128& memory) const;

 private:
  friend class Decoder;
  std::string thunkBytes_;
  size_t displacementOffset_ = 0;
  mutable void (*thunk_)() = nullptr;
};

}  // namespace js::jit::spectre::checker

#endif  // jit_spectre_tools_checker_Instruction_h
