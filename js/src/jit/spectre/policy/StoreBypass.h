/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Speculative Store Bypass Disable (SSBD), a per-thread mode of the CPU.

#ifndef jit_spectre_policy_StoreBypass_h
#define jit_spectre_policy_StoreBypass_h

namespace js::jit::spectre {

// Whether the kernel says that SSBD is in force on this thread, whoever set it.
bool IsStoreBypassDisabled();

// Honours |spectre.ssbd| on this thread. If the kernel does not, says why on
// stderr, and returns false unless the engine may fall back.
[[nodiscard]] bool ApplyStoreBypassPref();

}  // namespace js::jit::spectre

#endif  // jit_spectre_policy_StoreBypass_h
