/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Writes what the checker learns, as JSON lines. The harness reads them.

#ifndef jit_spectre_tools_checker_Report_h
#define jit_spectre_tools_checker_Report_h

#include <map>
#include <set>
#include <stdint.h>
#include <stdio.h>
#include <string>
#include <tuple>
#include <vector>

#include "jit/spectre/tools/checker/Heap.h"
#include "jit/spectre/tools/checker/Machine.h"
#include "jit/spectre/tools/CodeMap.h"
#include "jit/spectre/tools/Json.h"
#include "jit/spectre/tools/ScriptLocation.h"

namespace js::jit::spectre::tools {

struct Finding {
  const char* effect;
  const char* variation;
  int mispredictions;
  ScriptLocation branch, access;
  std::vector<std::string> listing;
};

// What happened with one poison removed, from the weakest evidence that it
// matters to the strongest.
enum class Mutant {
  NeverActs,
  Unused,
  Covered,
  Survived,
  // A path leaks without it and another poison, and each stops that path.
  Doubled,
  Caught
};

class Report {
 public:
  Report(FILE* out, CodeMap& code, Heap& heap, Memory& memory)
      : out_(out), code_(code), heap_(heap), memory_(memory) {}

  // Shared code takes its script from the stack of |state|, or from |caller|.
  ScriptLocation describe(const Spot& spot, const Machine::State& state,
                          const Spot* caller);

  // True the first time that it is asked.
  bool isNew(const Spot& branch, const Spot& access, int mispredictions) {
    return found_.emplace(branch.id, access.id, mispredictions).second;
  }
  void addFinding(const Finding& finding);
  void addUnchecked(const ScriptLocation& location, const Spot& instruction,
                    const char* reason);
  void countBranch(Spot& branch);
  // |spot| is a branch that was checked, or a poison that was executed. It is
  // listed under |operation|.
  void listOperation(Spot& spot, const Operation* operation);
  void addPoison(const Spot& poison, const ScriptLocation& location);
  bool hasPoison(const Spot& poison) const {
    return poisons_.contains(poison.id);
  }
  void raise(const Spot& poison, Mutant outcome);
  void finish(uint64_t instructions, bool isComplete);

 private:
  struct Poison {
    ScriptLocation location;
    std::string siteName;
    uint32_t ordinal;
    std::string instruction;
    Mutant outcome = Mutant::NeverActs;
  };

  FILE* const out_;
  CodeMap& code_;
  Heap& heap_;
  Memory& memory_;
  std::set<std::tuple<uint64_t, uint64_t, int>> found_;
  std::map<uint64_t, Poison> poisons_;
  std::set<std::string> branchingOps_, poisonedOps_, fencedOps_;

  bool hasBytecode(JSScript* script);
  bool setScript(ScriptLocation& location, JSScript* script,
                 uint64_t bytecodeOffset);
  bool setScriptFromStack(ScriptLocation& location,
                          const Machine::State& state);
  void writePoisons();
  void write(const std::vector<Field>& fields);
};

}  // namespace js::jit::spectre::tools

#endif  // jit_spectre_tools_checker_Report_h
