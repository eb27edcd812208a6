/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Instructions whose last operand is in the assembler's pool of constants, and
// which so need no register for it. Upstream's assembler has no such forms.

#ifndef jit_spectre_arch_x64_Constants_h
#define jit_spectre_arch_x64_Constants_h

#include <stdint.h>

#include "jit/MacroAssembler.h"
#include "jit/spectre/rules/Poison.h"

#ifdef JS_SPECMONKEY_X64

namespace js::jit::spectre {

class ConstantOperands {
  template <typename Constant>
  static void emit(MacroAssembler& masm, uint8_t prefix, bool is64Bit,
                   uint16_t opcode, uint8_t reg, Constant* constant);

 public:
  static void compare(MacroAssembler& masm, Register reg, uint64_t value);

  static void moveIf(MacroAssembler& masm, Assembler::Condition condition,
                     uint64_t value, Register reg, bool is64Bit = true);

  static void maxWithLowest(MacroAssembler& masm, FloatRegister reg,
                            bool isDouble);
};

// Tells the checker and the counter that a poison comes next, where no query of
// the policy does.
inline void NotePoison(MacroAssembler& masm, Place place = Place()) {
  (void)masm.spectrePolicy(place);
}

// As |Poison|, but with |value| and not zero.
inline void PoisonWith(MacroAssembler& masm, Mitigation mitigation,
                       Assembler::Condition condition, uint64_t value,
                       Register reg, Place place = Place()) {
  if (masm.spectrePolicy(place).closesGapsIn(mitigation)) {
    ConstantOperands::moveIf(masm, condition, value, reg);
  }
}

}  // namespace js::jit::spectre

// For a pointer that an offset beyond NullOffsetLimit may be added to.
#  define SPECTRE_POISON_BUFFER(masm, mitigation, condition, reg)  \
    js::jit::spectre::PoisonWith(                                  \
        masm, js::jit::spectre::Mitigation::mitigation, condition, \
        js::jit::spectre::PoisonedBuffer, reg)

#else
#  define SPECTRE_POISON_BUFFER(...) (void)0
#endif  // JS_SPECMONKEY_X64

#endif  // jit_spectre_arch_x64_Constants_h
