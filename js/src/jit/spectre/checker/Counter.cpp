/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/checker/Counter.h"

#include <string.h>

#include "jit/MacroAssembler.h"
#include "jit/spectre/checker/Json.h"

namespace js::jit::spectre::checker {

// It keeps the flags and every register. JIT code has no red zone.
static void EmitIncrement(MacroAssembler& masm, uint64_t* count) {
  uint8_t bytes[] = {
      0x50,                                      // push rax
      0x48, 0xa1, 0,    0,    0, 0, 0, 0, 0, 0,  // mov rax, [count]
      0x48, 0x8d, 0x40, 0x01,                    // lea rax, [rax + 1]
      0x48, 0xa3, 0,    0,    0, 0, 0, 0, 0, 0,  // mov [count], rax
      0x58,                                      // pop rax
  };
  for (size_t operand : {3, 17}) {
    memcpy(bytes + operand, &count, sizeof(count));
  }
  masm.propagateOOM(masm.appendRawCode(bytes, sizeof(bytes)));
}

void Counter::onNewBuffer(const void* buffer) {
  CodeMap::onNewBuffer(buffer);
  unlinked_.erase(buffer);
}

void Counter::onPolicyQuery(const void* buffer, uint32_t offset,
                            const char* file, int line) {
  if (!buffer) {
    return;
  }
  // Queries with no code between them share a counter.
  std::vector<Tally*>& tallies = unlinked_[buffer];
  if (tallies.empty() || tallies.back()->end != offset) {
    auto& masm = *static_cast<MacroAssembler*>(const_cast<void*>(buffer));
    Tally& tally = tallies_.emplace_back();
    EmitIncrement(masm, &tally.count);
    tally.end = masm.size();
    tally.size = tally.end - offset;
    tallies.push_back(&tally);
  }
  CodeMap::onPolicyQuery(buffer, tallies.back()->end, file, line);
}

void Counter::onAppended(const void* from, const void* to, uint32_t offset) {
  CodeMap::onAppended(from, to, offset);
  for (Tally* tally : std::exchange(unlinked_[from], {})) {
    tally->end += offset;
    unlinked_[to].push_back(tally);
  }
}

int64_t Counter::bytesWithoutCounters(uint64_t begin, size_t size) {
  int64_t bytes = size;
  for (auto entry = linked_.upper_bound(begin);
       entry != linked_.upper_bound(begin + size); entry++) {
    bytes -= entry->second->size;
  }
  return bytes;
}

// The scripts are alive now, and the code may not be by the time of the report.
void Counter::describe(uint64_t begin, size_t size) {
  for (auto entry = linked_.upper_bound(begin);
       entry != linked_.upper_bound(begin + size); entry++) {
    auto [address, tally] = *entry;
    const Spot* poison = poisonAfter(address);
    if (!poison) {
      continue;
    }
    auto [routine, operation] = owners(poison->address);
    tally->site.emplace(*routine, operation);
    if (operation && operation->script) {
      tally->site->setScript(operation->script, operation->bytecodeOffset);
    }
    tally->place = *poison->poisonPlace;
    std::string text = Instruction::disassemble(poison->bytes);
    tally->mnemonic = text.substr(0, text.find(' '));
  }
}

void Counter::onLinked(const void* buffer, uint8_t* code, size_t size) {
  CodeMap::onLinked(buffer, code, size);
  uint64_t begin = uint64_t(code);
  linked_.erase(linked_.upper_bound(begin), linked_.upper_bound(begin + size));
  for (Tally* tally : std::exchange(unlinked_[buffer], {})) {
    linked_[begin + tally->end] = tally;
  }
  codeBytes_[Routine().tier] += bytesWithoutCounters(begin, size);
  describe(begin, size);
}

// Code gets its name, and so its tier, after it is linked.
void Counter::onNamed(const void* code, size_t size, const char* name) {
  uint64_t begin = uint64_t(code);
  const Routine* before = owners(begin).first;
  CodeMap::onNamed(code, size, name);
  if (before) {
    int64_t bytes = bytesWithoutCounters(begin, size);
    codeBytes_[before->tier] -= bytes;
    codeBytes_[owners(begin).first->tier] += bytes;
    describe(begin, size);
  }
}

void Counter::finish() {
  auto write = [&](const std::vector<Field>& fields) {
    fprintf(out_, "%s\n", Object(fields).c_str());
  };
  for (const Tally& tally : tallies_) {
    if (tally.site && tally.count) {
      write({{"kind", Quote("count")},
             {"site", tally.site->json()},
             {"place", Quote(tally.place)},
             {"instruction", Quote(tally.mnemonic)},
             {"count", std::to_string(tally.count)}});
    }
  }
  std::vector<Field> tiers;
  for (const auto& [tier, bytes] : codeBytes_) {
    tiers.emplace_back(tier, std::to_string(bytes));
  }
  write({{"kind", Quote("summary")}, {"code_bytes", Object(tiers)}});
  fflush(out_);
}

}  // namespace js::jit::spectre::checker
