/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/tools/checker/Machine.h"

#include <algorithm>
#include <bit>
#include <string_view>
#include <utility>

namespace js::jit::spectre::checker {

using Kind = Instruction::Kind;
using Effect = Instruction::Effect;
using Operand = Instruction::Operand;

static constexpr uint64_t LargestFrame = 1 << 20;

static bool Succeeded(Outcome outcome) {
  return outcome <= Outcome::LoadedSecret;
}

template <typename Action>
static void ForEach(uint32_t registers, Action action) {
  for (; registers; registers &= registers - 1) {
    action(Reg(std::countr_zero(registers)));
  }
}

void Machine::start(const Registers& registers, const Spot& first) {
  state = {registers, first.address};
  extents_.assign(1, Extent());
  seesElementStores_ = first.startsOperation;
  tagFirstRegisters(first);
}

void Machine::restore(const Checkpoint& checkpoint) {
  state = checkpoint.state;
  memory_.rollBack(checkpoint.stores);
  extents_.resize(checkpoint.extents);
}

uint32_t Machine::addNode(Node node) {
  node.step = stepNumber;
  node.spot = spot_;
  dataflow->push_back(node);
  return dataflow->size() - 1;
}

Outcome Machine::load(const Pointer& from, size_t size, Value* value) {
  if (from.tag.taint & Tag::Secret) {
    return Outcome::SecretAddress;
  }
  const Extent extent = extents_[from.tag.extent];
  // Every cell has a header, so reading it needs no poison.
  uint8_t taint = from.tag.taint;
  if (extent.isCell() && from.address - extent.begin < sizeof(uint64_t)) {
    taint &= ~Tag::Unpoisoned;
  }
  usedUnpoisoned |= taint & Tag::Unpoisoned;
  *value = {};
  Access access = judge(from, size, /* isStore = */ false);
  if (access == Access::Faults ||
      (access == Access::Admitted &&
       !memory_.load(from.address, size, &value->bits, &value->tag))) {
    return Outcome::Fault;
  }
  if (access == Access::Forbidden || isStale(from, size, value->bits.low)) {
    *value = {.tag = {.origin = stepNumber, .taint = Tag::Secret}};
    return Outcome::LoadedSecret;
  }

  if (uint64_t planted = size == sizeof(uint64_t) ? plantedAt(from) : 0) {
    *value = {.bits = {planted}, .tag = {.taint = Tag::Varied}};
  }

  Tag& tag = value->tag;
  tag.taint |= taint;
  if (!tag.source && !spot_->ins->isRipRelative) {
    tag.source = uint32_t(from.address) | 1u << 31;
  }
  if (size == sizeof(uint16_t) && extent.kind == Extent::Kind::Unknown) {
    newCells_.noteIfFreeSpan(from.address);
  }
  if (size != 8) {
    tag.extent = 0;
  } else if (extent.ownsBuffers() &&
             (!tag.extent ||
              extents_[tag.extent].kind == Extent::Kind::NewCell)) {
    Extent buffer = heap_.bufferOf(extent, from.address, value->bits.low);
    tag.extent = buffer.kind == Extent::Kind::Unknown ? 0 : addExtent(buffer);
  }
  if (dataflow && !tag.origin) {
    tag.origin = addNode({.kind = Node::Kind::Loaded,
                          .width = uint8_t(size),
                          .content = heap_.contentOf(extent, from.address),
                          .value = value->bits.low,
                          .address = from.address,
                          .word = memory_.peek(from.address / 8 * 8),
                          .inputs = {from.tag.origin}});
  }
  return Outcome::Done;
}

Outcome Machine::store(const Pointer& to, size_t size, const Value& value) {
  if (to.tag.taint & Tag::Secret) {
    return Outcome::SecretAddress;
  }
  usedUnpoisoned |= to.tag.taint & Tag::Unpoisoned;
  switch (judge(to, size, /* isStore = */ true)) {
    case Access::Faults:
      return Outcome::Fault;
    case Access::Forbidden:
      return Outcome::ForbiddenStore;
    case Access::Admitted:
      break;
  }
  if (dataflow && size == 4 && to.address - gpr(Rsp) > LargestFrame &&
      extents_[to.tag.extent].kind != Extent::Kind::Data) {
    (*dataflow)[value.tag.origin].isEngines = true;
  }
  Tag tag = size == 8 ? noteStoreOfPointer(to, value) : value.tag;
  if (size != 8) {
    tag.extent = 0;
  }
  return memory_.write(to.address, size, &value.bits, tag) ? Outcome::Done
                                                           : Outcome::Fault;
}

Outcome Machine::read(const Instruction& ins, Operand operand, Value* value) {
  if (operand.type == Operand::Memory) {
    return load(effectiveAddress(ins), ins.memoryWidth, value);
  }
  if (operand.type == Operand::Register) {
    if (operand.reg == Rbp) {
      extentOfRegister(Rbp);
    }
    *value = {{gpr(operand.reg)}, state.tags[operand.reg]};
    return Outcome::Done;
  }
  *value = {{uint64_t(ins.immediate)}};
  if (dataflow) {
    value->tag.origin = addNode(
        {.reg = ins.first.reg, .isCounter = true, .value = value->bits.low});
  }
  return Outcome::Done;
}

Outcome Machine::write(const Instruction& ins, Operand operand,
                       const Value& value) {
  if (operand.type == Operand::Memory) {
    return store(effectiveAddress(ins), ins.memoryWidth, value);
  }
  uint64_t before = std::exchange(gpr(operand.reg), value.bits.low);
  uint16_t extent = state.tags[operand.reg].extent;
  state.tags[operand.reg] = value.tag;
  if (ins.width == 4) {
    gpr(operand.reg) = uint32_t(value.bits.low);
    state.tags[operand.reg].extent = 0;
  }
  if (operand.reg == Rsp && gpr(Rsp) == before) {
    state.tags[Rsp].extent = extent;
  } else if (operand.reg == Rsp || operand.reg == Rbp) {
    noteWriteOf(operand.reg);
  }
  return Outcome::Done;
}

Outcome Machine::push(const Value& value) {
  Outcome outcome = store({gpr(Rsp) - 8, state.tags[Rsp]}, 8, value);
  gpr(Rsp) -= Succeeded(outcome) ? 8 : 0;
  return outcome;
}

Outcome Machine::transfer(const Instruction& ins) {
  Value target{{state.pc + ins.immediate}};
  Outcome outcome = Outcome::Done;
  if (ins.kind == Kind::Return) {
    outcome = load({gpr(Rsp), state.tags[Rsp]}, 8, &target);
  } else if (ins.first.type != Operand::Immediate) {
    outcome = read(ins, ins.first, &target);
  }
  if (target.tag.taint & Tag::Secret) {
    return Outcome::SecretTarget;
  }
  if (Succeeded(outcome) && ins.kind == Kind::Call) {
    outcome = push({{state.pc}});
  }
  if (Succeeded(outcome)) {
    gpr(Rsp) += ins.kind == Kind::Return ? 8 + ins.immediate : 0;
    state.pc = target.bits.low;
  }
  return outcome;
}

bool Machine::divisionFaults(const Instruction& ins, const Value& operand) {
  constexpr Reg Rax = 0, Rdx = 2;
  uint64_t divisor =
      ins.first.type == Operand::Memory ? operand.bits.low : gpr(ins.first.reg);
  int bits = 8 * ins.width;
  uint64_t mask = ~uint64_t(0) >> (64 - bits);
  if (!(divisor & mask) || bits < 32) {
    return true;
  }
  if (ins.effect == Effect::Divide) {
    return (gpr(Rdx) & mask) >= (divisor & mask);
  }
  auto extend = [&](uint64_t value) {
    return int64_t(value << (64 - bits)) >> (64 - bits);
  };
  // The JITs always sign-extend the dividend into rdx.
  int64_t dividend = extend(gpr(Rax));
  return extend(gpr(Rdx)) != dividend >> 63 ||
         (extend(divisor) == -1 && dividend == extend(mask / 2 + 1));
}

uint32_t Machine::sourceOf(Operand operand, const Value& loaded) const {
  return operand.type == Operand::Register ? state.tags[operand.reg].source
         : operand.type == Operand::Memory ? loaded.tag.source
                                           : 0;
}

uint32_t Machine::recordComputation(const Instruction& ins,
                                    const Value& operand) {
  Node node{.width = ins.width, .isCounter = ins.effect != Effect::Narrow};
  size_t count = 0;
  auto add = [&](uint32_t input) {
    if (count < std::size(node.inputs)) {
      node.inputs[count++] = input;
    }
    node.isCounter &= !input || (*dataflow)[input].isCounter;
  };
  auto originOf = [&](Operand term) {
    return term.type == Operand::Register ? state.tags[term.reg].origin
           : term.type == Operand::Memory ? operand.tag.origin
                                          : 0;
  };
  if (ins.effect == Effect::Compare) {
    add(originOf(ins.first));
    add(originOf(ins.second));
  } else if (ins.effect != Effect::Clear) {
    ForEach(ins.reads, [&](Reg reg) { add(state.tags[reg].origin); });
    if (ins.loads) {
      add(operand.tag.origin);
    }
    if (ins.readsFlags) {
      add(state.flagsTag.origin);
    }
  }
  return addNode(node);
}

Outcome Machine::compute(const Instruction& ins) {
  Pointer pointer{};
  Value operand;
  Outcome outcome = Outcome::Done;
  if (ins.memoryWidth) {
    pointer = effectiveAddress(ins);
  }
  if (ins.loads &&
      !Succeeded(outcome = load(pointer, ins.memoryWidth, &operand))) {
    return outcome;
  }
  if ((ins.effect == Effect::Divide || ins.effect == Effect::SignedDivide) &&
      divisionFaults(ins, operand)) {
    return Outcome::Fault;
  }

  Tag result;
  if (ins.effect != Effect::Clear) {
    result.absorb(operand.tag);
    ForEach(ins.reads, [&](Reg reg) { result.absorb(state.tags[reg]); });
    if (ins.readsFlags) {
      result.absorb(state.flagsTag);
    }
  }
  uint32_t sources[] = {sourceOf(ins.first, operand),
                        sourceOf(ins.second, operand)};
  if (ins.effect != Effect::Clear) {
    result.source = sources[0] ? sources[0] : sources[1];
  }
  result.extent = extentOfSum(ins, operand);
  uint64_t stackPointer = gpr(Rsp);
  uint16_t stack = state.tags[Rsp].extent;
  if (dataflow) {
    result.origin = recordComputation(ins, operand);
  }

  if (ins.stores) {
    Registers after = state.registers;
    ins.compute(after, operand.bits);
    Outcome stored = store(pointer, ins.memoryWidth, {operand.bits, result});
    if (!Succeeded(stored)) {
      return stored;
    }
    state.registers = after;
  } else {
    ins.compute(state.registers, operand.bits);
  }
  ForEach(ins.writes, [&](Reg reg) { state.tags[reg] = result; });
  if (ins.writesFlags) {
    state.flagsTag = result;
    std::ranges::copy(sources, state.model.compared);
  }
  if (ins.writes >> Rsp & 1) {
    state.tags[Rsp].extent = stack;
    frames_.reserve(gpr(Rsp), stackPointer);
  }
  if (dataflow && ins.first.type == Operand::Register && ins.first.reg < Xmm0 &&
      ins.writes >> ins.first.reg & 1) {
    dataflow->back().reg = ins.first.reg;
    dataflow->back().value = gpr(ins.first.reg);
  }
  return outcome;
}

Outcome Machine::execute(const Instruction& ins, bool invert) {
  Value value;
  Outcome outcome = Outcome::Done;
  // Keeps the news of a secret, unless the second half fails.
  auto then = [&](Outcome next) { return Succeeded(next) ? outcome : next; };

  switch (ins.kind) {
    case Kind::Compute:
      return compute(ins);

    case Kind::Move:
      outcome = read(ins, ins.second, &value);
      return Succeeded(outcome) ? then(write(ins, ins.first, value)) : outcome;

    case Kind::ConditionalMove:
      if (!Succeeded(outcome = read(ins, ins.second, &value))) {
        return outcome;
      }
      if (holds(*spot_) == invert) {
        read(ins, ins.first, &value);
      } else if (!value.bits.low && ins.width == 8 &&
                 extentOfRegister(ins.first.reg)) {
        value.tag.extent = extentOfNull();
      }
      // What a poison lets through does not become varied by its flags.
      if (state.flagsTag.taint & Tag::Secret) {
        value.tag.absorb(state.flagsTag);
      }
      value.tag.taint |= invert ? Tag::Unpoisoned : 0;
      return then(write(ins, ins.first, value));

    case Kind::Exchange:
      std::swap(gpr(ins.first.reg), gpr(ins.second.reg));
      std::swap(state.tags[ins.first.reg], state.tags[ins.second.reg]);
      return Outcome::Done;

    case Kind::LoadAddress: {
      Pointer pointer = effectiveAddress(ins);
      if (dataflow) {
        Node node{.reg = ins.first.reg,
                  .width = ins.width,
                  .isCounter = true,
                  .value = pointer.address};
        for (Reg reg : {ins.base, ins.index}) {
          uint32_t input = reg == NoReg ? 0 : state.tags[reg].origin;
          node.inputs[reg != ins.base] = input;
          node.isCounter &= !input || (*dataflow)[input].isCounter;
        }
        pointer.tag.origin = addNode(node);
      }
      return write(ins, ins.first, {{pointer.address}, pointer.tag});
    }

    case Kind::Push:
      outcome = read(ins, ins.first, &value);
      return Succeeded(outcome) ? then(push(value)) : outcome;

    case Kind::Pop: {
      if (!Succeeded(outcome = load({gpr(Rsp), state.tags[Rsp]}, 8, &value))) {
        return outcome;
      }
      gpr(Rsp) += 8;
      Outcome written = write(ins, ins.first, value);
      gpr(Rsp) -= Succeeded(written) ? 0 : 8;
      return then(written);
    }

    case Kind::Jump:
    case Kind::Call:
    case Kind::Return:
      return transfer(ins);

    case Kind::Branch:
      if (state.flagsTag.taint & Tag::Secret) {
        return Outcome::SecretBranch;
      }
      state.pc += holds(*spot_) != invert ? ins.immediate : 0;
      if (invert) {
        beginWrongPath();
      }
      return Outcome::Done;

    case Kind::Nop:
      return Outcome::Done;
    case Kind::SetFloatMode:
      // On the real path it has to take effect.
      return dataflow ? Outcome::Unsupported : Outcome::Done;
    case Kind::Fence:
      return Outcome::Fence;
    case Kind::Trap:
      return Outcome::Fault;
    case Kind::Unsupported:
      break;
  }
  return Outcome::Unsupported;
}

Outcome Machine::step(const Spot& spot, bool invert) {
  executed++;
  spot_ = &spot;
  if (spot.startsRoutine && isInRegExp()) {
    tagRegExpInput();
  }
  if (spot.startsOperation && state.model.hasUnfinishedCell) {
    finishNewCells();
  }
  // Ion stores such an element in an earlier operation.
  if (dataflow && spot.startsOperation && spot.operation &&
      std::string_view(spot.operation->name) == "SetInitializedLength") {
    seesElementStores_ = false;
  }
  state.pc += spot.ins->length;
  Outcome outcome = execute(*spot.ins, invert);
  if (!Succeeded(outcome)) {
    state.pc = spot.address;
  }
  return outcome;
}

}  // namespace js::jit::spectre::checker
