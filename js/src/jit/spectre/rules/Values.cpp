/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/rules/Values.h"

#include "jit/spectre/rules/Poison.h"

#include "jit/MacroAssembler-inl.h"

namespace js::jit::spectre {

// Upstream unboxes with |xor|, so that a value of the wrong type becomes an
// invalid pointer. But it boxes with |or|, which makes that pointer a valid
// object again: a small double, wrongly unboxed and boxed, is an object at the
// address that its bits spell.
//
// Why this is safe on a mispredicted path: boxing with |xor| undoes unboxing
// exactly, and gives back the value that failed the check. A real payload has
// no bit in common with its tag, so there the two are the same.
bool JoinsTagWithXor(MacroAssembler& masm) {
  return BeginSite(masm, Mitigation::Value);
}

template <typename Source>
static bool TryFindChunk(MacroAssembler& masm, const Source& value,
                         Register chunk, Label* notCell) {
  if (!masm.spectrePolicy().closesGapsIn(Mitigation::Value)) {
    return false;
  }
  arch::FindChunkIfCell(masm, value, chunk, notCell, Place());
  return true;
}

bool TryFindChunkIfCell(MacroAssembler& masm, const ValueOperand& value,
                        Register chunk, Label* notCell) {
  return TryFindChunk(masm, value, chunk, notCell);
}

bool TryFindChunkIfCell(MacroAssembler& masm, const Address& value,
                        Register chunk, Label* notCell) {
  return TryFindChunk(masm, value, chunk, notCell);
}

void PoisonUnlessCell(MacroAssembler& masm, const Address& value,
                      Register cell) {
  // The upper half of a value begins with its tag.
  constexpr uint32_t Lowest = JS::detail::ValueLowerInclGCThingTag
                              << (JSVAL_TAG_SHIFT - 32);
  SPECTRE_POISON_IF(masm, Value, Address(value.base, value.offset + 4),
                    Assembler::Below, Imm32(Lowest), cell);
}

}  // namespace js::jit::spectre
