/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// The policy's part in the build id of cached wasm code.

#ifndef jit_spectre_policy_WasmCache_h
#define jit_spectre_policy_WasmCache_h

#include "jit/spectre/policy/Policy.h"
#include "js/AllocPolicy.h"
#include "js/BuildId.h"
#include "js/Vector.h"

namespace js::jit::spectre {

// Ends |buildId| with the wasm policy in force.
[[nodiscard]] bool AppendPolicyToBuildId(JS::BuildIdCharVector* buildId);

// Makes such an id name |policy| instead.
void ReplacePolicyInBuildId(JS::BuildIdCharVector* buildId, Policy policy);

// Adds the flags that give another shell the wasm policy in force, so that it
// compiles code that this one accepts.
[[nodiscard]] bool AppendPolicyShellFlags(
    Vector<const char*, 5, SystemAllocPolicy>& flags);

}  // namespace js::jit::spectre

#endif  // jit_spectre_policy_WasmCache_h
