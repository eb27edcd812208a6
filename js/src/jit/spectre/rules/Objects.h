/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Objects whose dynamic slots must not shrink.

#ifndef jit_spectre_rules_Objects_h
#define jit_spectre_rules_Objects_h

#include "jit/spectre/policy/Policy.h"

#ifdef JS_SPECMONKEY_X64

#  include "vm/GlobalObject.h"

namespace js::jit::spectre {

// Compiled code reads the slots of these after it has checked a generation or a
// fuse and no shape, so nothing is poisoned if the property is gone by then.
// Such a read stays in bounds as long as the object keeps the slot.
inline bool KeepsSlots(const NativeObject* object) {
  return (object->is<GlobalObject>() || object->hasObjectFuse()) &&
         Policy::snapshot(Tier::Shared).closesGapsIn(Mitigation::Object);
}

}  // namespace js::jit::spectre

#endif  // JS_SPECMONKEY_X64

#endif  // jit_spectre_rules_Objects_h
