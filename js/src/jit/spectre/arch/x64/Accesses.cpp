/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Only |lea| has a memory operand and no access. The other distinctions serve
// the relaxations alone, so a mistake in them cannot cost a fence otherwise.

#include "jit/spectre/arch/x64/Accesses.h"

namespace js::jit::spectre {

static constexpr Access Load{.loads = true};
static constexpr Access Store{.stores = true};
static constexpr Access LoadAndStore{.loads = true, .stores = true};
static constexpr Access InvariantLoad{.loads = true, .isDataInvariant = true};
static constexpr Access LoadOfTarget{.loads = true, .endsBlock = true};

Access ImplicitAccess(uint8_t opcode) {
  switch (opcode) {
    case 0x50:  // push register
    case 0x68:  // push immediate
    case 0x6a:
    case 0x9c:  // pushf
    case 0xa3:  // mov [absolute], rax
    case 0xe8:  // call
      return Store;
    case 0x58:  // pop register
    case 0x9d:  // popf
      return Load;
    case 0xa1:  // mov rax, [absolute]
      return InvariantLoad;
    case 0xc2:  // ret
    case 0xc3:
      return LoadOfTarget;
    default:
      return {};
  }
}

static Access OneByteAccess(uint8_t opcode, int reg) {
  if (opcode < 0x40) {  // add, or, adc, sbb, and, sub, xor, cmp
    bool isCompare = opcode >= 0x38, writesRegister = opcode & 2;
    return isCompare ? Load : writesRegister ? InvariantLoad : LoadAndStore;
  }
  switch (opcode) {
    case 0x8d:  // lea
      return {};
    case 0x63:  // movsxd
    case 0x69:  // imul
    case 0x6b:
    case 0x8a:  // mov
    case 0x8b:
      return InvariantLoad;
    case 0x88:  // mov
    case 0x89:
    case 0xc6:
    case 0xc7:
      return Store;
    case 0x84:  // test
    case 0x85:
      return Load;
    case 0x80:  // arithmetic with an immediate, or cmp
    case 0x81:
    case 0x83:
      return reg == 7 ? Load : LoadAndStore;
    case 0xf6:  // not and neg; or test, multiply and divide
    case 0xf7:
      return reg == 2 || reg == 3 ? LoadAndStore : Load;
    case 0xff:  // jmp; or inc, dec, call and push
      return reg == 4 ? LoadOfTarget : LoadAndStore;
    default:
      return LoadAndStore;
  }
}

static Access TwoByteAccess(uint8_t opcode, int reg, bool hasF3) {
  switch (opcode) {
    case 0x11:  // vector moves
    case 0x13:
    case 0x17:
    case 0x29:
    case 0x7f:
    case 0xd6:
    case 0x90 ... 0x9f:  // setcc
      return Store;
    case 0x7e:  // movq; or movd
      return hasF3 ? Load : Store;
    case 0xae:  // ldmxcsr; or stmxcsr
      return reg == 2 ? Load : Store;
    case 0xb0:  // cmpxchg
    case 0xb1:
    case 0xc7:
    case 0xc0:  // xadd
    case 0xc1:
      return LoadAndStore;
    case 0xaf:  // imul
    case 0xb6:  // movzx
    case 0xb7:
    case 0xb8:           // popcnt
    case 0xbc ... 0xbf:  // bit scans, movsx
      return InvariantLoad;
    default:
      return Load;
  }
}

Access OperandAccess(const uint8_t* bytes, int reg) {
  enum Map { OneByte, Map0F, Map0F38, Map0F3A };
  constexpr int VexF3 = 2;

  bool hasF3 = false;
  for (; *bytes == 0x66 || *bytes == 0xf0 || *bytes == 0xf2 || *bytes == 0xf3 ||
         (*bytes & 0xf0) == 0x40;
       bytes++) {
    hasF3 |= *bytes == 0xf3;
  }

  int map = OneByte;
  if (*bytes == 0xc4 || *bytes == 0xc5) {
    bool isLongVex = *bytes == 0xc4;
    map = isLongVex ? bytes[1] & 0x1f : Map0F;
    bytes += isLongVex ? 3 : 2;
    hasF3 = (bytes[-1] & 3) == VexF3;
  } else if (*bytes == 0x0f) {
    map = bytes[1] == 0x38 ? Map0F38 : bytes[1] == 0x3a ? Map0F3A : Map0F;
    bytes += map == Map0F ? 1 : 2;
  }

  uint8_t opcode = *bytes;
  if (map == OneByte) {
    return OneByteAccess(opcode, reg);
  }
  if (map == Map0F) {
    return TwoByteAccess(opcode, reg, hasF3);
  }
  bool extractsLane = opcode >= 0x14 && opcode <= 0x17;
  return map == Map0F3A && extractsLane ? Store : Load;
}

}  // namespace js::jit::spectre
