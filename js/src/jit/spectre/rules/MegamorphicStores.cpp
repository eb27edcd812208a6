/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/rules/MegamorphicStores.h"

#include "jit/spectre/rules/Poison.h"

namespace js::jit::spectre {

// No script can store it, and the barriers see that it is no cell.
static uint64_t Spoiled() {
  return JS::MagicValue(JS_GENERIC_MAGIC).asRawBits();
}

void SpoilIf(MacroAssembler& masm, Assembler::Condition condition,
             ValueOperand value, Place place) {
  PoisonWith(masm, Mitigation::Object, condition, Spoiled(), value.valueReg(),
             place);
}

// Not null, which as a shape would match the cache's empty entries.
void PoisonIfSpoiled(MacroAssembler& masm, ValueOperand value,
                     std::initializer_list<Register> pointers, Place place) {
  if (BeginSite(masm, Mitigation::Object, place)) {
    arch::Compare(masm, value.valueReg(), Spoiled());
    for (Register pointer : pointers) {
      PoisonWith(masm, Mitigation::Object, Assembler::Equal,
                 arch::PoisonedBuffer, pointer, place);
    }
  }
}

}  // namespace js::jit::spectre
