/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Poisons with a compare of their own, for what no single branch has checked.
// Each writes the flags, and emits nothing unless |Poison| would.

#ifndef jit_spectre_rules_Indices_h
#define jit_spectre_rules_Indices_h

#include "jit/spectre/arch/x64/Constants.h"
#include "jit/spectre/rules/Poison.h"

#ifdef JS_SPECMONKEY_X64

namespace js::jit::spectre {

// Zeroes |victim| if |condition| holds between the 32-bit |left| and |right|.
template <typename Left, typename Right>
void PoisonIf(MacroAssembler& masm, Mitigation mitigation, Left left,
              Assembler::Condition condition, Right right, Register victim,
              Place place = Place()) {
  if (masm.spectrePolicy(place).closesGapsIn(mitigation)) {
    masm.cmp32(left, right);
    Poison(masm, mitigation, condition, victim, place);
  }
}

// Likewise for a pointer that may get a large offset.
template <typename Left, typename Right>
void PoisonBufferIf(MacroAssembler& masm, Mitigation mitigation, Left left,
                    Assembler::Condition condition, Right right,
                    Register buffer, Place place = Place()) {
  if (masm.spectrePolicy(place).closesGapsIn(mitigation)) {
    masm.cmp32(left, right);
    PoisonWith(masm, mitigation, condition, PoisonedBuffer, buffer, place);
  }
}

// For a cursor that a loop moves towards |limit|.
inline void PoisonCursorIf(MacroAssembler& masm, Register cursor,
                           Assembler::Condition condition, Register limit,
                           Place place = Place()) {
  if (masm.spectrePolicy(place).closesGapsIn(Mitigation::Index)) {
    masm.cmpPtr(cursor, limit);
    PoisonWith(masm, Mitigation::Index, condition, PoisonedBuffer, cursor,
               place);
  }
}

// For an edge that rightly joins one which a poison follows.
inline void SetFlagsToEqual(MacroAssembler& masm) {
  if (masm.spectrePolicy().closesGapsIn(Mitigation::Index)) {
    masm.cmpPtr(FramePointer, FramePointer);
  }
}

// For a frame that a loop has left short, if the flags say |condition|. Whoever
// reads the frame does so through the stack pointer, or a copy of it. This
// leaves the flags at Zero, as an edge that rightly skips the loop has them.
inline void PoisonShortFrame(MacroAssembler& masm,
                             Assembler::Condition condition,
                             Place place = Place()) {
  if (masm.spectrePolicy(place).closesGapsIn(Mitigation::Index)) {
    PoisonWith(masm, Mitigation::Index, condition, PoisonedBuffer, StackPointer,
               place);
    SetFlagsToEqual(masm);
  }
}

// For a regular expression that looks |offset| bytes behind its |position|,
// which like |start| counts from the input's |end|. Poisons |end| if that is
// too far.
inline void PoisonIfBeforeStart(MacroAssembler& masm, Register position,
                                int32_t offset, const Address& start,
                                Register end, Place place = Place()) {
  if (offset < 0 && masm.spectrePolicy(place).closesGapsIn(Mitigation::Index)) {
    ScratchRegisterScope scratch(masm);
    masm.computeEffectiveAddress(Address(position, offset), scratch);
    masm.cmpPtr(scratch, Operand(start));
    PoisonWith(masm, Mitigation::Index, Assembler::LessThan, PoisonedBuffer,
               end, place);
  }
}

// Likewise for the position that a match starts at, which its caller checked
// with a branch.
inline void PoisonIfPastEnd(MacroAssembler& masm, Register position,
                            Register end, Place place = Place()) {
  if (masm.spectrePolicy(place).closesGapsIn(Mitigation::Index)) {
    masm.testPtr(position, position);
    PoisonWith(masm, Mitigation::Index, Assembler::GreaterThan, PoisonedBuffer,
               end, place);
  }
}

}  // namespace js::jit::spectre

#  define SPECTRE_POISON_IF(masm, mitigation, ...)                             \
    js::jit::spectre::PoisonIf(masm, js::jit::spectre::Mitigation::mitigation, \
                               __VA_ARGS__)
#  define SPECTRE_POISON_BUFFER_IF(masm, mitigation, ...) \
    js::jit::spectre::PoisonBufferIf(                     \
        masm, js::jit::spectre::Mitigation::mitigation, __VA_ARGS__)
#  define SPECTRE_POISON_CURSOR_IF(...) \
    js::jit::spectre::PoisonCursorIf(__VA_ARGS__)
#  define SPECTRE_POISON_SHORT_FRAME(...) \
    js::jit::spectre::PoisonShortFrame(__VA_ARGS__)

#else
#  define SPECTRE_POISON_IF(...) (void)0
#  define SPECTRE_POISON_BUFFER_IF(...) (void)0
#  define SPECTRE_POISON_CURSOR_IF(...) (void)0
#  define SPECTRE_POISON_SHORT_FRAME(...) (void)0
#endif  // JS_SPECMONKEY_X64

#endif  // jit_spectre_rules_Indices_h
