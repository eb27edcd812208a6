/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// The randpoline's pad, after Sun, Hu, Kawakami, Marschalek and Branco.
//
// The pad is a row of equal slots, each a |jmp r11|. A site moves its target to
// r11 and branches to one slot. That first hop is direct, so it reads no memory
// and resolves at once. The second is an ordinary indirect jump, and can be
// steered by whoever knows its address, which is the secret. A call reaches the
// pad as a call and its callee returns as usual, so shadow stacks are content.

#ifndef jit_spectre_arch_x64_Randpoline_h
#define jit_spectre_arch_x64_Randpoline_h

#include "mozilla/Span.h"

#include <stddef.h>
#include <stdint.h>

namespace js::jit::spectre {

constexpr size_t SlotSize = 8;

// These do nothing without |spectre.randpoline|.
[[nodiscard]] bool CreatePad();
void DestroyPad();

// Empty if there is none.
mozilla::Span<uint8_t> Pad();

// The slot for a site that is being linked. Any thread may ask.
uint8_t* DrawSlot();

}  // namespace js::jit::spectre

#endif  // jit_spectre_arch_x64_Randpoline_h
