/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/rules/WasmMemories.h"

#include <algorithm>
#include <bit>

#include "jit/MIR.h"
#include "jit/MIRGenerator.h"
#include "jit/MIRGraph.h"
#include "jit/spectre/observer/Sites.h"
#include "wasm/WasmModuleTypes.h"

#include "jit/MacroAssembler-inl.h"

namespace js::jit::spectre {

static bool HasRoundLimit(wasm::AddressType addressType,
                          wasm::PageSize pageSize) {
  return addressType == wasm::AddressType::I64 &&
         pageSize == wasm::PageSize::Standard;
}

bool HasRoundLimit(const wasm::MemoryDesc& memory) {
  return HasRoundLimit(memory.addressType(), memory.pageSize());
}

size_t RoundedMapping(wasm::AddressType addressType, wasm::PageSize pageSize,
                      size_t size) {
  if (!HasRoundLimit(addressType, pageSize)) {
    return size;
  }
  size_t limit =
      std::max<size_t>(size - wasm::GuardSize, wasm::StandardPageSizeBytes);
  return std::bit_ceil(limit) + wasm::GuardSize;
}

MDefinition* BoundOf(MIRGenerator& mir, MBasicBlock* block,
                     const wasm::MemoryDesc& memory, MDefinition* limit) {
  if (!HasRoundLimit(memory) || !BeginSite(mir, Mitigation::Index)) {
    return limit;
  }
  auto* one = MConstant::NewInt64(mir.alloc(), 1);
  auto* last = MSub::NewWasm(mir.alloc(), limit, one, MIRType::Int64,
                             /* mustPreserveNaN = */ false);
  block->add(one);
  block->add(last);
  return last;
}

void CheckAndWrapIndex(MacroAssembler& masm, Register index, Register last,
                       Label* trap) {
  masm.branchPtr(Assembler::Above, index, last, trap);
  NoteSite(masm);
  masm.andPtr(last, index);
}

}  // namespace js::jit::spectre
