/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// What inline caches read from a bound function, after guards that poison
// something else or nothing.

#ifndef jit_spectre_rules_Functions_h
#define jit_spectre_rules_Functions_h

#include "jit/spectre/rules/Indices.h"

#ifdef JS_SPECMONKEY_X64

#  include <algorithm>

#  include "jit/CacheIRCompiler.h"
#  include "vm/BoundFunctionObject.h"

namespace js::jit::spectre {

// The guards of a bound function's target null |target|, but the call loads the
// target from |bound| once more. This passes the poison on to |bound|.
inline void PoisonWithTarget(MacroAssembler& masm,
                             CacheRegisterAllocator& allocator,
                             ObjOperandId target, Register bound) {
  if (masm.spectrePolicy().closesGapsIn(Mitigation::Object)) {
    Register guarded = allocator.useRegister(masm, target);
    masm.testPtr(guarded, guarded);
    SPECTRE_POISON(masm, Object, Assembler::Zero, bound);
  }
}

// A function that binds many arguments has an |array| of them where others have
// their first. This nulls it unless |bound| has one, of |count| or more.
inline void PoisonBoundArray(MacroAssembler& masm, Register bound, size_t count,
                             Register array) {
  count = std::max(count, BoundFunctionObject::MaxInlineBoundArgs + 1);
  Address flags(bound, BoundFunctionObject::offsetOfFlagsSlot());
  Imm32 least(int32_t(count << BoundFunctionObject::NumBoundArgsShift));
  SPECTRE_POISON_IF(masm, Object, flags, Assembler::Below, least, array);
}

}  // namespace js::jit::spectre

#endif  // JS_SPECMONKEY_X64

#endif  // jit_spectre_rules_Functions_h
