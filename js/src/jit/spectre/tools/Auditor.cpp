/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/tools/Auditor.h"

#include <utility>

#include "jit/spectre/tools/Json.h"
#include "jit/spectre/tools/ScriptLocation.h"

namespace js::jit::spectre::tools {

Auditor::Auditor(FILE* out)
    : CodeMap(0), out_(out), pad_(cpu::RandpolinePad()) {
  if (!pad_.empty()) {
    waiting_[uint64_t(pad_.data())].bytes.assign(pad_.begin(), pad_.end());
  }
}

std::optional<size_t> Auditor::slotAt(uint64_t address) const {
  uint64_t offset = address - uint64_t(pad_.data());
  return offset < pad_.size() ? std::optional(cpu::RandpolineSlotAt(offset))
                              : std::nullopt;
}

void Auditor::onNewBuffer(const void* buffer) {
  CodeMap::onNewBuffer(buffer);
  unlinkedData_.erase(buffer);
}

void Auditor::onData(const void* buffer, uint32_t begin, uint32_t end) {
  if (begin != end) {
    unlinkedData_[buffer][begin] = end;
  }
}

void Auditor::onAppended(const void* from, const void* to, uint32_t offset) {
  CodeMap::onAppended(from, to, offset);
  for (auto [begin, end] : std::exchange(unlinkedData_[from], {})) {
    onData(to, offset + begin, offset + end);
  }
}

void Auditor::onLinked(const void* buffer, uint8_t* code, size_t size) {
  uint64_t begin = uint64_t(code);
  auto old = waiting_.lower_bound(begin + size);
  while (old != waiting_.begin()) {
    auto& [oldBegin, copy] = *--old;
    if (oldBegin + copy.bytes.size() <= begin && oldBegin != begin) {
      break;
    }
    audit(oldBegin, copy);
    old = waiting_.erase(old);
  }
  CodeMap::onLinked(buffer, code, size);
  waiting_[begin] = {{code, code + size},
                     std::exchange(unlinkedData_[buffer], {})};
}

void Auditor::expose(const char* what, uint64_t address, const uint8_t* bytes) {
  auto [routine, operation] = owners(address);
  Exposures& all =
      exposures_[{what, routine->tier, operation ? operation->name : "",
                  slotAt(address).has_value()}];
  if (!all.count++) {
    all.location = ScriptLocation(*routine, operation).json();
    all.instruction = cpu::Disassemble(bytes);
  }
}

void Auditor::audit(uint64_t begin, const Copy& copy) {
  uint32_t size = copy.bytes.size();
  std::vector<uint8_t> bytes = copy.bytes;
  bytes.resize(size + cpu::MaxInstructionLength);

  std::vector<cpu::AuditedInstruction> instructions;
  std::vector<bool> isTarget(size);
  for (uint32_t offset = 0; offset < size;) {
    auto data = copy.data.lower_bound(offset);
    uint32_t end = data == copy.data.end() ? size : data->first;
    if (offset == end) {
      offset = data->second;
    } else if (auto ins = cpu::DecodeForAudit(bytes.data(), offset, end)) {
      instructions.push_back(*ins);
      offset += ins->length;
      if (ins->target && uint64_t(*ins->target) < size) {
        isTarget[*ins->target] = true;
      } else if (auto slot = slotAt(begin + ins->target.value_or(0));
                 slot && ins->target) {
        slots_.push_back(*slot);
      }
    } else {
      undecoded_ += end - offset;
      offset = end;
    }
  }

  cpu::AuditedInstruction before;
  for (const cpu::AuditedInstruction& ins : instructions) {
    uint64_t address = begin + ins.offset;
    Totals& totals = totals_[owners(address).first->tier];
    totals.instructions++;
    totals.accesses += ins.accesses;
    totals.branches += ins.isBranch;
    totals.indirect += ins.isIndirect;

    // A jump to this instruction would pass by the one before.
    bool follows =
        before.offset + before.length == ins.offset && !isTarget[ins.offset];
    bool isFenced = follows && before.isFence;
    if (ins.accesses && !isFenced) {
      expose("access", address, &bytes[ins.offset]);
    }
    if (ins.isBranch && !isFenced && !(follows && before.isConditional)) {
      expose("branch", address, &bytes[ins.offset]);
    }
    if (ins.isIndirect) {
      expose("indirect", address, &bytes[ins.offset]);
    }
    before = ins;
  }
}

void Auditor::finish() {
  for (const auto& [begin, copy] : waiting_) {
    audit(begin, copy);
  }
  auto number = [](size_t value) { return std::to_string(value); };
  for (const auto& [key, all] : exposures_) {
    auto [what, tier, operation, isInPad] = key;
    WriteLine(out_, {{"kind", Quote("exposed")},
                     {"what", Quote(what)},
                     {"site", all.location},
                     {"instruction", Quote(all.instruction)},
                     {"in_pad", isInPad ? "true" : "false"},
                     {"count", number(all.count)}});
  }
  std::vector<Field> tiers;
  for (const auto& [tier, totals] : totals_) {
    tiers.emplace_back(tier,
                       Object({{"instructions", number(totals.instructions)},
                               {"accesses", number(totals.accesses)},
                               {"branches", number(totals.branches)},
                               {"indirect", number(totals.indirect)}}));
  }
  WriteLine(out_, {{"kind", Quote("summary")},
                   {"tiers", Object(tiers)},
                   {"compiled", compiledAsJson()},
                   {"undecoded", number(undecoded_)},
                   {"slots", "[" + Join(slots_, number) + "]"}});
  fflush(out_);
}

}  // namespace js::jit::spectre::tools
