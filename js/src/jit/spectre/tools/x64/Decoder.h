/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// What the decoder shares with the thunks and the audit.

#ifndef jit_spectre_tools_x64_Decoder_h
#define jit_spectre_tools_x64_Decoder_h

#include <stddef.h>
#include <stdint.h>
#include <string>

#include "jit/spectre/tools/Cpu.h"
#include "zydis/ZydisAPI.h"

namespace js::jit::spectre::tools::cpu {

// Every result of |Decode| is one of these.
struct RunnableInstruction : Instruction {
  // Its bytes for a thunk, and where they hold the distance to its memory.
  std::string thunkBytes;
  size_t displacementOffset = 0;
  mutable void (*thunk)() = nullptr;
};

// Reads at most |length| bytes. It is quicker if |operands| is null.
bool DecodeWithZydis(const uint8_t* bytes, size_t length,
                     ZydisDecodedInstruction* raw,
                     ZydisDecodedOperand* operands);

}  // namespace js::jit::spectre::tools::cpu

#endif  // jit_spectre_tools_x64_Decoder_h
