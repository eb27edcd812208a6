/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// What compiled code reads from a bound function, after guards that poison
// something else or nothing.

#ifndef jit_spectre_rules_BoundFunctions_h
#define jit_spectre_rules_BoundFunctions_h

#include "jit/spectre/policy/Policy.h"

#ifdef JS_SPECMONKEY_CODEGEN

#  include <stddef.h>
#  include <stdint.h>

#  include "jit/CacheIR.h"
#  include "jit/Registers.h"

namespace js::jit {

class CacheRegisterAllocator;
class MacroAssembler;
class MBasicBlock;
class MDefinition;
class MIRGenerator;
class TempAllocator;

namespace spectre {

// The guards of a bound function's target null |target|, but the call loads the
// target from |bound| once more. This passes the poison on to |bound|.
void PoisonWithTarget(MacroAssembler& masm, CacheRegisterAllocator& allocator,
                      ObjOperandId target, Register bound);

// A function that binds many arguments has an |array| of them where others have
// their first. This nulls it unless |bound| has one, of |count| or more.
void PoisonBoundArray(MacroAssembler& masm, Register bound, size_t count,
                      Register array);

// Likewise in Ion. Yields |callee| if it has such an array, and else null.
MDefinition* MaskBoundFunction(const MIRGenerator& mir, TempAllocator& alloc,
                               MBasicBlock* block, MDefinition* callee,
                               uint32_t count);

}  // namespace spectre
}  // namespace js::jit

#endif  // JS_SPECMONKEY_CODEGEN

#endif  // jit_spectre_rules_BoundFunctions_h
