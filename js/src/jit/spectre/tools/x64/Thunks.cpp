/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Runs one instruction on the real CPU, with emulated registers and memory.
//
// A thunk points the instruction's operands at a scratch area, so that its
// results need no model.

#include "mozilla/Assertions.h"

#include <initializer_list>
#include <string.h>
#include <sys/mman.h>

#include "jit/spectre/tools/x64/Decoder.h"

namespace js::jit::spectre::tools::cpu {

namespace {

// Thunks follow this in one mapping, so that they reach it relative to rip.
struct alignas(4096) Scratch {
  Registers registers;
  Bits128 memory;
  uint64_t hostRegisters[16];
};

class ThunkWriter {
  static constexpr size_t Capacity = size_t(1) << 30;
  static constexpr size_t MaxThunkLength = 1024;
  static constexpr uint8_t Load = 0x8b, Store = 0x89;

  Scratch* scratch_;
  uint8_t* next_;

  void emit(std::initializer_list<int> bytes) {
    for (int byte : bytes) {
      *next_++ = byte;
    }
  }

  // Finishes an instruction whose last operand is at |address|.
  void emitOperand(Reg reg, const void* address) {
    emit({(reg & 7) << 3 | 5, 0, 0, 0, 0});
    patch(next_ - sizeof(int32_t), address);
  }

  void patch(uint8_t* displacement, const void* address) {
    int32_t distance = static_cast<const uint8_t*>(address) - next_;
    memcpy(displacement, &distance, sizeof(distance));
  }

  void moveAll(RegisterSet mask, uint8_t opcode, uint64_t* gprs) {
    ForEachIn(mask, [&](Reg reg) {
      int extension = (reg & 8) >> 1;
      if (reg < FirstVector) {
        emit({0x48 | extension, opcode});
        emitOperand(reg, &gprs[reg]);
      } else {
        emit({0x40 | extension, 0x0f, opcode == Load ? 0x28 : 0x29});
        emitOperand(reg, &scratch_->registers.vectors[reg - FirstVector]);
      }
    });
  }

 public:
  ThunkWriter() {
    void* pages = mmap(nullptr, Capacity, PROT_READ | PROT_WRITE | PROT_EXEC,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    MOZ_RELEASE_ASSERT(pages != MAP_FAILED);
    scratch_ = static_cast<Scratch*>(pages);
    next_ = reinterpret_cast<uint8_t*>(scratch_ + 1);
  }

  Scratch& scratch() { return *scratch_; }

  uint8_t* write(const RunnableInstruction& ins) {
    MOZ_RELEASE_ASSERT(next_ + MaxThunkLength <
                       reinterpret_cast<uint8_t*>(scratch_) + Capacity);
    constexpr RegisterSet CalleeSaved = SetOf(Rbx) | SetOf(Rsp) | SetOf(Rbp) |
                                        SetOf(R12) | SetOf(R13) | SetOf(R14) |
                                        SetOf(R15);
    RegisterSet used = ins.reads | ins.writes;
    Registers& registers = scratch_->registers;
    uint8_t* start = next_;

    moveAll(used & CalleeSaved, Store, scratch_->hostRegisters);
    emit({0x66, Load});
    emitOperand(Rax, &registers.flags);
    emit({0x04, 0x7f, 0x9e});  // add al, 0x7f; sahf
    moveAll(used, Load, registers.gpr);

    uint8_t* copy = next_;
    next_ += ins.thunkBytes.copy(reinterpret_cast<char*>(copy),
                                 ins.thunkBytes.size());
    if (ins.displacementOffset) {
      patch(copy + ins.displacementOffset, &scratch_->memory);
    }

    moveAll(ins.writes, Store, registers.gpr);
    emit({0x9f, 0x0f, 0x90, 0xc0, 0x66, Store});  // lahf; seto al
    emitOperand(Rax, &registers.flags);
    moveAll(used & CalleeSaved, Load, scratch_->hostRegisters);
    emit({0xc3});
    return start;
  }
};

void CopyRegisters(RegisterSet mask, const Registers& from, Registers& to) {
  ForEachIn(mask, [&](Reg reg) {
    if (reg < FirstVector) {
      to.gpr[reg] = from.gpr[reg];
    } else {
      to.vectors[reg - FirstVector] = from.vectors[reg - FirstVector];
    }
  });
  to.flags = from.flags;
}

}  // namespace

void Compute(const Instruction& ins, Registers& registers, Bits128& memory) {
  static ThunkWriter writer;
  const auto& runnable = static_cast<const RunnableInstruction&>(ins);
  if (!runnable.thunk) {
    runnable.thunk = reinterpret_cast<void (*)()>(writer.write(runnable));
  }
  Scratch& scratch = writer.scratch();
  CopyRegisters(ins.reads | ins.writes, registers, scratch.registers);
  scratch.memory = memory;
  runnable.thunk();
  CopyRegisters(ins.writes, scratch.registers, registers);
  memory = scratch.memory;
}

}  // namespace js::jit::spectre::tools::cpu
