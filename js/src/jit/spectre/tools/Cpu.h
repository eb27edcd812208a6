/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// All that the tools know of a CPU. Each CPU has a folder here that defines
// what this file names, and no other file includes from such a folder.
//
// The inner loop needs these inline, so the folder's Types.h has them:
//
//   RegCount, FirstVector       how registers are numbered
//   StackReg, FrameReg          the stack and frame pointers of JIT code
//   FirstArgument, ReturnValue  of a call of C++
//   WasmSignature, WasmInstance, WasmMemoryBase, WasmArguments
//                               of a call of wasm; the last is a RegisterSet
//   BytesSavedOnEntry           what the entry from C++ keeps below its frame
//                               pointer, above the arguments that it pushes
//   MaxInstructionLength
//   AddressBits                 an address with a higher bit is not the user's
//   AddressOfLoad(pointer, nonCanonicalLoads)
//                               where a load through |pointer| goes
//   Registers                   gpr[], vectors[] and flags; satisfy(ins) says
//                               whether the condition of |ins| holds
//   Breakpoint                  isSet(), set(address) and clear(address);
//                               uncover(code) gives the word of code at its
//                               address as it would be without it

#ifndef jit_spectre_tools_Cpu_h
#define jit_spectre_tools_Cpu_h

#include "mozilla/Span.h"

#include <optional>
#include <stddef.h>
#include <stdint.h>
#include <string>

#include "jit/spectre/tools/Instruction.h"
#ifdef JS_SPECMONKEY_X64
#  include "jit/spectre/tools/x64/Types.h"
#else
#  error "The tools do not know this CPU."
#endif

namespace js::jit {
class MacroAssembler;
}

namespace js::jit::spectre::tools {

class Machine;
class Memory;
struct CallerMark;
enum class Outcome;

using cpu::Registers;

namespace cpu {

static_assert(RegCount < 64, "a RegisterSet needs one more bit for the flags");
constexpr RegisterSet Flags = SetOf(RegCount);

// Reading code.

// The result is shared by all equal instructions, and lives for ever. Bytes
// that are no instruction give a trap of length zero.
const Instruction& Decode(const uint8_t* bytes);

// Jumps are shown by their distance, and pointers not at all.
std::string Disassemble(const uint8_t* bytes);

// Whether |move|, right after |test|, picks between a string's inline
// characters and its pointer. Every engine does that, and it is no poison.
bool PicksStringChars(const Instruction& test, const Instruction& move);

// The process. These may work by signals, or by a simulator's hooks.

// False if the word cannot be read. |CatchFaults| must have been called.
bool TryRead(uint64_t address, uint64_t* value);

// At each breakpoint, |handler| gets the registers and the breakpoint's
// address, and execution resumes with what it leaves in them. It may write to
// the stack of the JIT code. It returns false if the breakpoint is not one of
// its own.
using BreakpointHandler = bool (*)(Registers& registers, uint64_t& pc);

// Both set errno if they fail.
[[nodiscard]] bool CatchBreakpoints(BreakpointHandler handler);
[[nodiscard]] bool CatchFaults();

// Replaces the C library's. No caller may have a canary in its frame.
void SetStackCanary(uint64_t value);

// Emulation, for the checker.

// Does what |ins| does, through what Machine offers to an emulator. The pc is
// already past it. |invert| is as for Machine::step.
Outcome Execute(Machine& machine, const Instruction& ins, bool invert);

// For Kind::Compute, bits alone. |memory| stands for the memory operand.
void Compute(const Instruction& ins, Registers& registers, Bits128& memory);
bool DivisionFaults(const Instruction& ins, const Registers& registers,
                    const Bits128& memory);

// At the first instruction of a function: where it will return to, and what the
// return will do to the registers.
uint64_t ReturnAddress(const Registers& registers, Memory& memory);
void DropReturnAddress(Registers& registers);

// Code for the counter. It keeps the flags and every register.

void EmitIncrement(MacroAssembler& masm, uint64_t* count);

// Calls |function| with |argument| and the frame pointer.
void EmitCall(MacroAssembler& masm, void* function, void* argument);

// Fills in the current frame's entry of |marks|, as Callers.h describes it.
void EmitCallerMark(MacroAssembler& masm, CallerMark* marks, uint32_t id);

// The audit.

struct AuditedInstruction {
  uint32_t offset = 0, length = 0;
  bool isFence = false, accesses = false;
  bool isBranch = false, isConditional = false, isIndirect = false;
  // Of a direct jump or call, from the start of the code.
  std::optional<int64_t> target;
};

// Nothing unless an instruction begins at |offset| and ends by |end|.
std::optional<AuditedInstruction> DecodeForAudit(const uint8_t* code,
                                                 uint32_t offset, uint32_t end);

// Empty if there is none.
mozilla::Span<uint8_t> RandpolinePad();
size_t RandpolineSlotAt(size_t offsetInPad);

}  // namespace cpu

}  // namespace js::jit::spectre::tools

#endif  // jit_spectre_tools_Cpu_h
