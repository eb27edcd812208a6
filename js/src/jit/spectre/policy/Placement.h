/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Gaps in front of generated code, drawn from |spectre.placement_seed|. With a
// seed of zero, every gap is empty.

#ifndef jit_spectre_policy_Placement_h
#define jit_spectre_policy_Placement_h

#include <stddef.h>

namespace js::jit::spectre {

bool VariesPlacement();

// Moves code to any aligned offset in a cache line.
size_t NextGapWithinLine();

// Moves code to any aligned offset in a page, by at most |room| bytes.
size_t NextGapWithinPage(size_t room);

}  // namespace js::jit::spectre

#endif  // jit_spectre_policy_Placement_h
