/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// The part of the Lowerer that needs all of LIRGenerator.

#ifndef jit_spectre_ion_Lowerer_inl_h
#define jit_spectre_ion_Lowerer_inl_h

#include "jit/spectre/ion/Lowerer.h"

#include "jit/Lowering.h"

#include "jit/shared/Lowering-shared-inl.h"

namespace js::jit::spectre {

template <typename Lir>
void Lowerer::definePoisoned(Lir* lir, MInstruction* mir) {
  if (lir->snapshot()) {
    lir->snapshot()->rewriteRecoveredInput(*lir->getOperand(0)->toUse());
  }
  gen_.defineReuseInput(lir, mir, 0);
  poisoned_.rename(mir->getOperand(0), mir);
}

}  // namespace js::jit::spectre

#endif  // jit_spectre_ion_Lowerer_inl_h
