/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Code that makes a string from others branches on lengths all the way. It is
// held by four rules, each a poison where it applies and none a fence:
//
//   - A range to be copied lies inside its source, or the source becomes null.
//   - The pieces of a copy fit its length, or its source is poisoned.
//   - A new cell holds its length, or the result becomes null or empty.
//   - A copy ends with nothing left, or the result becomes null.
//
// So a wrong path reads and writes no more than the right one would, and a
// string that comes out of it has every one of its characters.

#include "jit/spectre/rules/Strings.h"

#include "mozilla/Span.h"

#include <utility>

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
  SPECTRE_POISON(masm, String, Assembler::Zero, string);
  masm.subPtr(begin, rest);
  masm.cmpPtr(rest, length);
  SPECTRE_POISON(masm, String, Assembler::LessThan, string);
}

// Three pieces of |width|, at the start, in the middle and at the |last| place,
// cover any size from one to three times that.
static void CopyThreePieces(MacroAssembler& masm, Register to, Register from,
                            Register last, Register middle, size_t width) {
  auto copy = [&](const auto& source, const auto& dest) {
    arch::Scratch piece(masm);
    switch (width) {
      case 1:
        masm.load8ZeroExtend(source, piece);
        masm.store8(piece, dest);
        break;
      case 2:
        masm.load16ZeroExtend(source, piece);
        masm.store16(piece, dest);
        break;
      case 4:
        masm.load32(source, piece);
        masm.store32(piece, dest);
        break;
      default:
        masm.loadPtr(source, piece);
        masm.storePtr(piece, dest);
    }
  };
  masm.rshift32(Imm32(1), last, middle);
  copy(Address(from, 0), Address(to, 0));
  copy(BaseIndex(from, middle, TimesOne), BaseIndex(to, middle, TimesOne));
  copy(BaseIndex(from, last, TimesOne), BaseIndex(to, last, TimesOne));
  masm.computeEffectiveAddress(BaseIndex(to, last, TimesOne, width), to);
}

// Upstream branches on each bit of the length, and each piece needs a poison.
//
// Why it is safe on a mispredicted path: a size that the pieces do not fit
// poisons both pointers. The offsets have 32 bits.
bool TryCopyChars(MacroAssembler& masm, Register to, Register from,
                  Register length, Register temp, CharEncoding encoding) {
  if (!BeginSite(masm, Mitigation::String)) {
    return false;
  }
  static_assert(JSFatInlineString::MAX_LENGTH_LATIN1 <= 3 * sizeof(void*) &&
                JSFatInlineString::MAX_LENGTH_TWO_BYTE <=
                    3 * sizeof(void*) / 2);
  static constexpr int32_t Latin1Widths[] = {8, 4, 1}, TwoByteWidths[] = {8, 2};
  mozilla::Span<const int32_t> widths = Latin1Widths;
  if (encoding == CharEncoding::TwoByte) {
    widths = TwoByteWidths;
    masm.add32(length, length);
  }

  Label done;
  Register last = length;
  int32_t taken = 0;
  for (const int32_t& width : widths) {
    bool isNarrowest = &width == &widths.Last(1)[0];
    Label narrower;
    masm.add32(Imm32(std::exchange(taken, width) - width), last);
    if (isNarrowest) {
      masm.cmp32(last, Imm32(2 * width));
    } else {
      masm.branch32(Assembler::Above, last, Imm32(2 * width), &narrower);
    }
    SPECTRE_POISON_BUFFER(masm, String, Assembler::Above, from);
    SPECTRE_POISON_BUFFER(masm, String, Assembler::Above, to);
    CopyThreePieces(masm, to, from, last, temp, width);
    masm.cmp32Set(Assembler::Above, last, Imm32(2 * width), length);
    if (!isNarrowest) {
      masm.jump(&done);
      masm.bind(&narrower);
    }
  }
  masm.bind(&done);
  return true;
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
