/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// The testing function getSpectreState().

#ifndef jit_spectre_policy_ReadBack_h
#define jit_spectre_policy_ReadBack_h

#include "js/TypeDecls.h"

namespace js::jit::spectre {

bool GetSpectreState(JSContext* cx, unsigned argc, JS::Value* vp);

}  // namespace js::jit::spectre

#endif  // jit_spectre_policy_ReadBack_h
