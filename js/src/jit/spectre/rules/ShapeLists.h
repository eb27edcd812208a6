/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Polymorphic shape guards that poison on every edge.

#ifndef jit_spectre_rules_ShapeLists_h
#define jit_spectre_rules_ShapeLists_h

#include "jit/Registers.h"

namespace js::jit {

class Label;
class MacroAssembler;

namespace spectre {

// Jumps to |fail| unless the shape of |obj| is among |elements|, those of a
// ShapeListObject. Clobbers every register but |obj|.
void GuardShapeInList(MacroAssembler& masm, Register obj, Register elements,
                      Register shape, Register end, Label* fail);

// Likewise for a ShapeListWithOffsetsObject; yields the shape's slot |offset|.
void GuardShapeInListToOffset(MacroAssembler& masm, Register obj,
                              Register elements, Register shape, Register end,
                              Register offset, Label* fail);

}  // namespace spectre
}  // namespace js::jit

#endif  // jit_spectre_rules_ShapeLists_h
