/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Reads all JIT code back, and reports each access or branch that has no fence
// before it, and each indirect branch.
//
// It decodes the finished bytes, shares no table with the code that places the
// fences, and does not look at the prefs.

#ifndef jit_spectre_tools_Auditor_h
#define jit_spectre_tools_Auditor_h

#include "mozilla/Span.h"

#include <map>
#include <optional>
#include <stdint.h>
#include <stdio.h>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "jit/spectre/tools/CodeMap.h"

namespace js::jit::spectre::tools {

class Auditor final : public CodeMap {
 public:
  explicit Auditor(FILE* out);

  // Writes the results as JSON lines.
  void finish();

 private:
  // The start and end of each stretch of tables and constants.
  using Data = std::map<uint32_t, uint32_t>;

  // Code is named after it is linked, so a copy waits until its place is taken.
  struct Copy {
    std::vector<uint8_t> bytes;
    Data data;
  };
  struct Totals {
    size_t instructions = 0, accesses = 0, branches = 0, indirect = 0;
  };
  // All of one kind in one operation, with the first as their example.
  struct Exposures {
    std::string location, instruction;
    size_t count = 0;
  };
  using Key = std::tuple<const char*, const char*, const char*, bool>;

  FILE* const out_;
  // Kept for its place, since the engine frees it before |finish|.
  const mozilla::Span<uint8_t> pad_;
  std::unordered_map<const void*, Data> unlinkedData_;
  std::map<uint64_t, Copy> waiting_;
  std::map<std::string, Totals> totals_;
  std::map<Key, Exposures> exposures_;
  std::vector<size_t> slots_;
  size_t undecoded_ = 0;

  std::optional<size_t> slotAt(uint64_t address) const;
  void audit(uint64_t begin, const Copy& copy);
  void expose(const char* what, uint64_t address, const uint8_t* bytes);

  void onNewBuffer(const void* buffer) override;
  void onData(const void* buffer, uint32_t begin, uint32_t end) override;
  void onAppended(const void* from, const void* to, uint32_t offset) override;
  void onLinked(const void* buffer, uint8_t* code, size_t size) override;
};

}  // namespace js::jit::spectre::tools

#endif  // jit_spectre_tools_Auditor_h
