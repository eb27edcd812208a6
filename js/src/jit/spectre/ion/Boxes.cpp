/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Ion's boxing of doubles.

#include <algorithm>

#include "jit/CodeGenerator.h"
#include "jit/MIR.h"
#include "jit/spectre/arch/Primitives.h"
#include "jit/spectre/ion/Emitter.h"
#include "jit/spectre/rules/Precondition.h"

#include "jit/MacroAssembler-inl.h"
#include "jit/shared/CodeGenerator-shared-inl.h"

namespace js::jit::spectre {

// Whether |value|, and each phi that it flows into, is only ever unboxed as a
// number. A bailout may read it too, but no mispredicted path gets that far.
static bool IsOnlyReadAsNumber(MDefinition* value) {
  // This bounds the time for each box.
  constexpr size_t MaxPhis = 8, MaxUses = 256;
  MDefinition* seen[1 + MaxPhis] = {value};
  size_t count = 1, uses = 0;
  for (size_t i = 0; i < count; i++) {
    for (MUseIterator use = seen[i]->usesBegin(); use != seen[i]->usesEnd();
         use++) {
      if (++uses > MaxUses) {
        return false;
      }
      if (!use->consumer()->isDefinition()) {
        continue;
      }
      MDefinition* user = use->consumer()->toDefinition();
      if (!user->isPhi()) {
        if (!(user->isUnbox() || user->isToDouble()) ||
            !IsNumberType(user->type())) {
          return false;
        }
      } else if (std::find(seen, seen + count, user) == seen + count) {
        if (count == std::size(seen)) {
          return false;
        }
        seen[count++] = user;
      }
    }
  }
  return true;
}

// Upstream clamps a double as it boxes it, so that its bits cannot pass for a
// pointer. Arithmetic needs that too: some CPUs forward a wrong result at
// first.
//
// Why no clamp is safe on a mispredicted path, for a box that is only read as a
// number: whatever its bits are, nothing takes them for a pointer.
bool Emitter::tryEmitBox(LBox* box) {
  if (box->type() != MIRType::Double || !BeginSite(masm, Mitigation::Value)) {
    return false;
  }
  FloatRegister input = ToFloatRegister(box->payload());
  Register output = ToRegister(box->getDef(0));
  if (Holds(Precondition::OnlyReadAsNumber,
            IsOnlyReadAsNumber(box->mirRaw()))) {
    masm.moveDoubleToGPR64(input, Register64(output));
    return true;
  }
  return arch::TryBoxClamped(masm, input, output);
}

}  // namespace js::jit::spectre
