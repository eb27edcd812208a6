/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Instructions whose last operand is in the assembler's pool of constants, and
// which so need no register for it. Upstream's assembler has no such forms.

#ifndef jit_spectre_arch_x64_Constants_h
#define jit_spectre_arch_x64_Constants_h

#include <stdint.h>

#include "jit/MacroAssembler.h"

namespace js::jit::spectre {

class ConstantOperands {
  template <typename Constant>
  static void emit(MacroAssembler& masm, uint8_t prefix, bool is64Bit,
                   uint16_t opcode, uint8_t reg, Constant* constant);

 public:
  static void compare(MacroAssembler& masm, Register reg, uint64_t value);

  static void moveIf(MacroAssembler& masm, Assembler::Condition condition,
                     uint64_t value, Register reg, bool is64Bit);

  static void maxWithLowest(MacroAssembler& masm, FloatRegister reg,
                            bool isDouble);
};

}  // namespace js::jit::spectre

#endif  // jit_spectre_arch_x64_Constants_h
