/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// The range that a poisoned pointer relies on being unmapped.

#ifndef jit_spectre_policy_LowMemory_h
#define jit_spectre_policy_LowMemory_h

#include <stdint.h>

namespace js::jit::spectre {

// Null is a poison only under a smaller offset. The largest is a value's tag,
// of 17 bits, which a barrier takes for a chunk's address.
constexpr uint64_t NullOffsetLimit = 128 * 1024;

// Makes sure that nothing below the limit can be read, and takes those pages so
// that no later mapping lands there. Returns why it cannot, or else nullptr.
[[nodiscard]] const char* ReserveLowMemory();

}  // namespace js::jit::spectre

#endif  // jit_spectre_policy_LowMemory_h
