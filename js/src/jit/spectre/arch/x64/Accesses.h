/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// What an instruction does to memory, told from its opcode.

#ifndef jit_spectre_arch_x64_Accesses_h
#define jit_spectre_arch_x64_Accesses_h

#include <stdint.h>

namespace js::jit::spectre {

struct Access {
  bool loads = false;
  bool stores = false;
  // A load into a general register, by a move or by arithmetic whose time does
  // not depend on the data.
  bool isDataInvariant = false;
  bool endsBlock = false;

  explicit operator bool() const { return loads || stores; }
};

// For an instruction without a ModRM byte: the stack's, and absolute moves.
Access ImplicitAccess(uint8_t opcode);

// For one with a memory operand. |bytes| begin at its first prefix and reach to
// its opcode, and |reg| is the middle field of the ModRM byte.
Access OperandAccess(const uint8_t* bytes, int reg);

}  // namespace js::jit::spectre

#endif  // jit_spectre_arch_x64_Accesses_h
