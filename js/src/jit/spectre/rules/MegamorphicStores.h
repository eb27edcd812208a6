/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// A store through the megamorphic cache. Each of its wrong edges spoils the
// value, and a spoiled value poisons what the store would write.
//
// A poison on the cache's entry would make each of its fields wait for the
// check of the last. One on the object would hold back the address of its new
// shape, so that the next store's load of it overtakes, and has to be undone.
//
// Why it is safe on a mispredicted path: any entry may be read. A wrong one
// gives only the slot's address, the new shape and the slots' new capacity, and
// none of those is used before its poison.

#ifndef jit_spectre_rules_MegamorphicStores_h
#define jit_spectre_rules_MegamorphicStores_h

#include "jit/spectre/arch/Primitives.h"

#ifdef JS_SPECMONKEY_CODEGEN

#  include <initializer_list>

namespace js::jit::spectre {

// It keeps the flags.
void SpoilIf(MacroAssembler& masm, Assembler::Condition condition,
             ValueOperand value, Place place = Place());

// It writes the flags.
void PoisonIfSpoiled(MacroAssembler& masm, ValueOperand value,
                     std::initializer_list<Register> pointers,
                     Place place = Place());

}  // namespace js::jit::spectre

#endif  // JS_SPECMONKEY_CODEGEN

#endif  // jit_spectre_rules_MegamorphicStores_h
