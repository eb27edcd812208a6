/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Objects that upstream reads with no guard, or past the poison of one.

#ifndef jit_spectre_rules_Objects_h
#define jit_spectre_rules_Objects_h

#include "jit/spectre/observer/Sites.h"

#ifdef JS_SPECMONKEY_CODEGEN

#  include <initializer_list>

#  include "jit/CacheIR.h"
#  include "jit/Registers.h"
#  include "js/TypeDecls.h"

namespace js {
class NativeObject;
}

namespace js::jit {

class CacheIRWriter;
class MacroAssembler;
class MDefinition;

namespace spectre {

// For an intrinsic that trusts self-hosted code to have checked its operand.
void GuardTrustedObject(CacheIRWriter& writer, ObjOperandId operand,
                        JSObject* object);

// For a shape |guard| that Ion is about to remove, since |lastStore| has just
// given the object that shape.
void TakeObjectFromStore(MDefinition* guard, MDefinition* lastStore);

// Whether the dynamic slots of |object| must not shrink.
bool KeepsSlots(const NativeObject* object);

// Nulls |object| unless it has one of |classes|, for code that takes it from
// where no guard's poison reaches.
void PoisonUnlessClass(MacroAssembler& masm, Register object,
                       std::initializer_list<const JSClass*> classes,
                       Place place = Place());

}  // namespace spectre
}  // namespace js::jit

#endif  // JS_SPECMONKEY_CODEGEN

#endif  // jit_spectre_rules_Objects_h
