/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Emulates JIT code one instruction at a time, and follows pointers and secrets
// through it.

#ifndef jit_spectre_tools_checker_Machine_h
#define jit_spectre_tools_checker_Machine_h

#include <stdint.h>
#include <vector>

#include "jit/spectre/tools/checker/CodeMap.h"
#include "jit/spectre/tools/checker/Dataflow.h"
#include "jit/spectre/tools/checker/Frames.h"
#include "jit/spectre/tools/checker/Heap.h"
#include "jit/spectre/tools/checker/Instruction.h"
#include "jit/spectre/tools/checker/Memory.h"
#include "jit/spectre/tools/checker/NewCells.h"

namespace js::jit::spectre::checker {

// If an instruction has any outcome but the first two, it has changed nothing.
enum class Outcome {
  Done,
  LoadedSecret,
  Fence,
  Fault,
  Unsupported,
  SecretAddress,
  SecretBranch,
  SecretTarget,
  ForbiddenStore,
};

// Past |branch|, if it is mispredicted, |registers| are not what the code takes
// them for. They then hold |value|.
struct Confusion {
  uint64_t branch = 0, value = 0;
  uint32_t registers = 0;

  bool operator==(const Confusion&) const = default;
};

class Machine {
 public:
  // What the model of memory knows about a path.
  struct Model {
    bool isSpeculative = false;
    // A new cell's pointers have not been given its own extent yet.
    bool hasUnfinishedCell = false;
    // The sources of the operands that set the flags.
    uint32_t compared[2] = {};
    Confusion confusion;
    // A frame whose caller left out the padding of its arguments.
    uint64_t shortFrame = 0;
    NewCells::State newCells;

    bool operator==(const Model&) const = default;
  };
  struct State {
    Registers registers;
    uint64_t pc;
    Tag tags[RegCount];
    Tag flagsTag;
    Model model;
  };
  struct Checkpoint {
    State state;
    size_t stores, extents;
  };

  State state;
  // Set while the real path is being recorded.
  Dataflow* dataflow = nullptr;
  // Becomes the origin of a secret, or the step of a node.
  uint32_t stepNumber = 0;
  // Set when an address depends on a value tainted as Unpoisoned.
  bool usedUnpoisoned = false;
  uint64_t executed = 0;

  Machine(Memory& memory, Heap& heap)
      : memory_(memory),
        heap_(heap),
        frames_(memory, heap),
        newCells_(memory, heap, state.model.newCells) {}

  void start(const Registers& registers, const Spot& first);
  Checkpoint checkpoint() const {
    return {state, memory_.mark(), extents_.size()};
  }
  void restore(const Checkpoint& checkpoint);

  const Extent& extent(uint16_t number) const { return extents_[number]; }

  bool holds(const Spot& spot) const {
    return state.registers.satisfy(spot.ins->condition);
  }

  // |spot| is the instruction at the pc. With |invert|, a branch or conditional
  // move does the opposite of what the flags say.
  Outcome step(const Spot& spot, bool invert = false);

 private:
  struct Value {
    Bits128 bits;
    Tag tag;
  };
  struct Pointer {
    uint64_t address;
    Tag tag;
  };

  Memory& memory_;
  Heap& heap_;
  Frames frames_;
  NewCells newCells_;
  std::vector<Extent> extents_;
  const Spot* spot_ = nullptr;
  // Otherwise an earlier trace may have filled elements that it did not count.
  // Whether the trace has the store of each element that it counts as set.
  bool seesElementStores_ = false;

  uint64_t& gpr(Reg reg) { return state.registers.gpr[reg]; }
  // A model that goes by a register which the instruction only copies, or does
  // not use, must say so. See CleanPaths.h.
  void inspect(Reg reg) {
    memory_.touches.push_back({Memory::Touch::InspectRegister, uint32_t(reg)});
  }
  uint32_t addNode(Node node);

  // In Pointers.cpp.
  void tagFirstRegisters(const Spot& first);
  bool isInRegExp() const;
  bool isInScript() const;
  void tagRegExpInput();
  uint16_t addExtent(const Extent& extent);
  uint16_t extentOf(uint64_t value, Tag& tag);
  uint16_t extentOfRegister(Reg reg);
  uint16_t likelierBase(uint16_t left, uint16_t right) const;
  uint16_t afterAdding(uint16_t extent, const Value& offset);
  uint16_t extentOfSum(const Instruction& ins, Value& operand);
  uint16_t extentOfNull();
  Pointer effectiveAddress(const Instruction& ins);
  Access judge(const Pointer& pointer, size_t size, bool isStore);
  bool isStale(const Pointer& pointer, size_t size, uint64_t bits);
  uint64_t plantedAt(const Pointer& pointer);
  void retag(uint16_t from, uint16_t to, uint64_t least = 0);
  Tag noteStoreOfPointer(const Pointer& to, const Value& value);
  void finishNewCells();
  void noteWriteOf(Reg reg);
  void beginWrongPath();

  Outcome load(const Pointer& from, size_t size, Value* value);
  Outcome store(const Pointer& to, size_t size, const Value& value);
  Outcome read(const Instruction& ins, Instruction::Operand operand,
               Value* value);
  Outcome write(const Instruction& ins, Instruction::Operand operand,
                const Value& value);
  Outcome push(const Value& value);
  Outcome transfer(const Instruction& ins);
  bool divisionFaults(const Instruction& ins, const Value& operand);
  uint32_t sourceOf(Instruction::Operand operand, const Value& loaded) const;
  uint32_t recordComputation(const Instruction& ins, const Value& operand);
  Outcome compute(const Instruction& ins);
  Outcome execute(const Instruction& ins, bool invert);
};

}  // namespace js::jit::spectre::checker

#endif  // jit_spectre_tools_checker_Machine_h
