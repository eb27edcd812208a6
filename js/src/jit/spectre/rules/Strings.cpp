/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Code that makes a string from others branches on lengths all the way. It is
// held by four rules, each a poison where it applies and none a fence:
//
//   - A range to be copied lies inside its source, or the source becomes null.
//   - Each piece of a copy fits in what is left, or its source becomes null.
//   - A new cell holds its length, or the result becomes null or empty.
//   - A copy ends with nothing left, or the result becomes null.
//
// So a wrong path reads and writes no more than the right one would, and a
// string that comes out of it has every one of its characters.

#include "jit/spectre/rules/Strings.h"

#include "jit/spectre/rules/Poison.h"
#include "js/shadow/String.h"
#include "vm/StringType.h"

#include "jit/MacroAssembler-inl.h"

namespace js::jit::spectre {

// Inline characters begin where other strings have their pointer.
static constexpr int32_t InlineCharsOffset =
    offsetof(JS::shadow::String, inlineStorageLatin1);
static_assert(InlineCharsOffset ==
              offsetof(JS::shadow::String, nonInlineCharsLatin1));

// Upstream poisons the string and then reads its flags again, so the two loads
// are in a row. Here the flags are read once, and the result is poisoned.
//
// Why it is safe on a mispredicted path: both fields lie in every string's
// cell, and what a rope has there reaches only the last |cmov|. Reading two
// bytes a character from Latin-1 would overrun it, and the reverse does not.
bool TryLoadStringChars(MacroAssembler& masm, Register string, Register chars,
                        CharEncoding encoding) {
  if (!BeginSite(masm, Mitigation::String)) {
    return false;
  }
  arch::Scratch flags(masm);
  masm.load32(Address(string, JSString::offsetOfFlags()), flags);
  masm.computeEffectiveAddress(Address(string, InlineCharsOffset), chars);
  masm.test32(flags, Imm32(StringFlags::INLINE_CHARS_BIT));
  // This is upstream's way to pick the field, and no poison.
  arch::MoveIf(masm, Assembler::Zero, Address(string, InlineCharsOffset),
               chars);

  if (encoding == CharEncoding::Latin1) {
    masm.test32(flags, Imm32(StringFlags::LINEAR_BIT));
    SPECTRE_POISON_BUFFER(masm, String, Assembler::Zero, chars);
  } else {
    masm.and32(Imm32(StringFlags::LINEAR_BIT | StringFlags::LATIN1_CHARS_BIT),
               flags);
    masm.cmp32(flags, Imm32(StringFlags::LINEAR_BIT));
    SPECTRE_POISON_BUFFER(masm, String, Assembler::NotEqual, chars);
  }
  return true;
}

bool TryLoadCharBeforeAnother(MacroAssembler& masm, Register string,
                              Register index, Register chars) {
  if (!BeginSite(masm, Mitigation::Index)) {
    return false;
  }
  masm.add32(Imm32(1), index);
  arch::Compare(masm, index, Address(string, JSString::offsetOfLength()),
                arch::Width::Int32);
  masm.load16ZeroExtend(Address(chars, 0), string);
  SPECTRE_POISON_BUFFER(masm, Index, Assembler::AboveOrEqual, chars);
  return true;
}

// The arithmetic is in 64 bits, where a negative operand is a large one.
void PoisonUnlessSubstring(MacroAssembler& masm, Register string,
                           Register begin, Register length) {
  if (!BeginSite(masm, Mitigation::String)) {
    return;
  }
  arch::Scratch rest(masm);
  masm.loadStringLength(string, rest);
  masm.subPtr(begin, rest);
  masm.cmpPtr(rest, length);
  SPECTRE_POISON(masm, String, Assembler::LessThan, string);
}

// Why it is safe on a mispredicted path: the address is a real string plus a
// small constant, and what is read there reaches only the |cmov|.
void PoisonHashUnlessAtom(MacroAssembler& masm, Register string,
                          Register hash) {
  if (BeginSite(masm, Mitigation::String)) {
    MOZ_RELEASE_ASSERT(string != hash);
    masm.test32(Address(string, JSString::offsetOfFlags()),
                Imm32(StringFlags::ATOM_BIT));
    SPECTRE_POISON(masm, String, Assembler::Zero, hash);
  }
}

}  // namespace js::jit::spectre
