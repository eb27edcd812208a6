/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Guards that search a list of shapes at run time: those of inline caches, and
// of long lists in Ion. Each returns false if upstream's form is to be used.
//
// Invariant: as in ion/ShapeLists.cpp, which tells the form.

#ifndef jit_spectre_rules_ShapeSearch_h
#define jit_spectre_rules_ShapeSearch_h

#include "jit/spectre/policy/Policy.h"

#ifdef JS_SPECMONKEY_CODEGEN

#  include "jit/Registers.h"

namespace js::jit {

class Label;
class MacroAssembler;

namespace spectre {

// Jumps to |fail| unless the shape of |obj| is among |elements|, those of a
// ShapeListObject. Clobbers every register but |obj|.
[[nodiscard]] bool TryGuardShapeInList(MacroAssembler& masm, Register obj,
                                       Register elements, Register shape,
                                       Register end, Label* fail);

// Likewise for a ShapeListWithOffsetsObject; yields the shape's slot |offset|.
[[nodiscard]] bool TryGuardShapeInListToOffset(MacroAssembler& masm,
                                               Register obj, Register elements,
                                               Register shape, Register end,
                                               Register offset, Label* fail);

}  // namespace spectre
}  // namespace js::jit

#endif  // JS_SPECMONKEY_CODEGEN

#endif  // jit_spectre_rules_ShapeSearch_h
