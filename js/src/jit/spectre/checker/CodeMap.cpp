/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/checker/CodeMap.h"

#include <algorithm>
#include <string.h>
#include <string_view>

#include "jit/Assembler.h"
#include "jit/spectre/checker/Interruption.h"
#include "jit/spectre/checker/Memory.h"
#include "jit/spectre/Layout.h"
#include "jit/spectre/Randpoline.h"
#include "vm/StringType.h"

namespace js::jit::spectre::checker {

static constexpr uint8_t Breakpoint = 0xcc;

static void ReadCode(uint64_t address, uint8_t (&bytes)[16]) {
  // The code may have been unmapped, or may end where its page does.
  uint64_t words[3] = {};
  for (size_t i = 0; i < std::size(words); i++) {
    Memory::readReal(address / 8 * 8 + 8 * i, &words[i]);
  }
  memcpy(bytes, reinterpret_cast<uint8_t*>(words) + address % 8, sizeof(bytes));
}

// From the names that the engine gives its code for profilers.
static Routine RoutineNamed(const std::string& name) {
  using enum Routine::Kind;
  static const Routine byPrefix[] = {
      {"Ion:", Function, "ion"},
      {"IonIC:", Cache, "ion"},
      {"Baseline:", Function, "baseline"},
      {"BaselineIC:", Cache, "baseline"},
      {"BlinterpOp:", Interpreter, "baseline"},
      {"Trampoline:", Trampoline},
  };
  for (const Routine& known : byPrefix) {
    if (name.starts_with(known.name)) {
      return {name, known.kind, known.tier};
    }
  }
  if (name.starts_with("Wasm:")) {
    bool isBaseline = name.rfind(" [baseline] (") != name.npos;
    return {name, Wasm, isBaseline ? "wasm-baseline" : "wasm-ion"};
  }
  return name == "RegExp" ? Routine{name, RegExp, "regexp"} : Routine{name};
}

// The randpoline's pad is made before any observer, and by no assembler.
CodeMap::CodeMap(uint32_t passes) : passes_(passes) {
  if (!Pad().empty()) {
    uint64_t begin = uint64_t(Pad().data());
    codes_[begin] = {begin, begin + Pad().size()};
    CodeMap::onNamed(Pad().data(), Pad().size(), "Trampoline: randpoline pad");
  }
}

void CodeMap::afterBranch(AssemblerX86Shared& masm, uint32_t start, int) {
  Notes& notes = unlinked_[&masm];
  notes.branches.push_back(start);
  notes.blockStarts.push_back(masm.size());
}

void CodeMap::afterLabel(AssemblerX86Shared& masm) {
  unlinked_[&masm].blockStarts.push_back(masm.size());
}

void CodeMap::onNewBuffer(const void* buffer) { unlinked_.erase(buffer); }

void CodeMap::onOperation(const void* buffer, uint32_t offset, const char* name,
                          JSScript* script, uint32_t bytecodeOffset) {
  Notes& notes = unlinked_[buffer];
  notes.operations.push_back({offset, name, script, bytecodeOffset});
  notes.blockStarts.push_back(offset);
}

bool Operation::isOutOfLine() const {
  std::string_view text = name;
  return text.starts_with("OOL") || text == "OutOfLineCode" ||
         text == "FailurePath";
}

void CodeMap::onPolicyQuery(const void* buffer, uint32_t offset,
                            const char* file, int line) {
  const std::string*& place = placeNames_[{file, line}];
  if (!place) {
    std::lock_guard lock(Interruption::recordsLock);
    std::string path = file;
    place = &*places
                  .insert(path.substr(path.rfind('/') + 1) + ":" +
                          std::to_string(line))
                  .first;
  }
  if (buffer) {
    unlinked_[buffer].policyQueries.emplace_back(offset, place);
  }
}

void CodeMap::onAppended(const void* from, const void* to, uint32_t offset) {
  Notes source = std::move(unlinked_[from]);
  unlinked_.erase(from);
  Notes& notes = unlinked_[to];
  for (uint32_t start : source.blockStarts) {
    notes.blockStarts.push_back(offset + start);
  }
  for (uint32_t branch : source.branches) {
    notes.branches.push_back(offset + branch);
  }
  for (const Operation& operation : source.operations) {
    notes.operations.emplace_back(operation).offset += offset;
  }
  for (auto [query, place] : source.policyQueries) {
    notes.policyQueries.emplace_back(offset + query, place);
  }
}

void CodeMap::onLinked(const void* buffer, uint8_t* bytes, size_t size) {
  std::lock_guard lock(Interruption::recordsLock);
  uint64_t begin = uint64_t(bytes), end = begin + size;
  Code* overlapped = codeAt(begin);
  auto old = codes_.lower_bound(overlapped ? overlapped->begin : begin);
  for (; old != codes_.end() && old->first < end; old = codes_.erase(old)) {
    retire(old->second);
    for (const auto& [offset, spot] : old->second.spots) {
      recent_[spot.address % RecentCount] = nullptr;
      lifted_ = lifted_ == &spot ? nullptr : lifted_;
    }
  }
  forget();

  Code& code = codes_[begin] = {begin, end, std::move(unlinked_[buffer])};
  unlinked_.erase(buffer);
  if (passes_) {
    setBreakpoints(code);
  }
}

void CodeMap::onNamed(const void* bytes, size_t size, const char* name) {
  std::lock_guard lock(Interruption::recordsLock);
  uint64_t begin = uint64_t(bytes);
  if (Code* code = codeAt(begin)) {
    code->routines.try_emplace(begin, begin + size, RoutineNamed(name));
  }
}

// The entry and every branch get a breakpoint. So does each start of a block or
// operation that leads straight to one: stopping there shows how its operands
// are made. A label may also stand before data, which must not be touched.
void CodeMap::setBreakpoints(Code& code) {
  std::set<uint32_t> chosen(code.notes.branches.begin(),
                            code.notes.branches.end());
  std::vector<uint32_t> starts = std::move(code.notes.blockStarts);
  chosen.insert(0);
  std::sort(starts.rbegin(), starts.rend());
  for (uint32_t start : starts) {
    auto next = chosen.lower_bound(start);
    uint32_t offset = start;
    while (next != chosen.end() && offset < *next) {
      uint8_t bytes[16];
      ReadCode(code.begin + offset, bytes);
      uint64_t asPointer;
      memcpy(&asPointer, bytes, sizeof(asPointer));
      bool isJumpTable = asPointer >= code.begin && asPointer < code.end;
      const Instruction& ins = Instruction::decode(bytes);
      if (isJumpTable || !ins.fallsThrough()) {
        break;
      }
      offset += ins.length;
    }
    if (next != chosen.end() && offset == *next) {
      chosen.insert(next, start);
    }
  }
  for (uint32_t offset : chosen) {
    Spot& spot = code.spots[offset];
    spot.address = code.begin + offset;
    spot.passesLeft = passes_;
    arm(spot);
  }
}

void CodeMap::arm(Spot& spot) {
  auto* byte = reinterpret_cast<uint8_t*>(spot.address);
  if (!spot.isArmed && spot.passesLeft) {
    spot.coveredByte = std::exchange(*byte, Breakpoint);
    spot.isArmed = true;
  }
}

void CodeMap::disarm(Spot& spot) {
  auto* byte = reinterpret_cast<uint8_t*>(spot.address);
  // The engine may have patched the instruction meanwhile.
  if (std::exchange(spot.isArmed, false) && *byte == Breakpoint) {
    *byte = spot.coveredByte;
  }
}

void CodeMap::lift(Spot& spot) {
  spot.passesLeft--;
  disarm(spot);
  lifted_ = &spot;
}

void CodeMap::lower() {
  Spot* spot = std::exchange(lifted_, nullptr);
  if (!spot) {
    return;
  }
  // Its code may have been freed meanwhile, or patched across it.
  uint8_t bytes[16];
  ReadCode(spot->address, bytes);
  if (!memcmp(bytes, spot->bytes, spot->ins->length)) {
    arm(*spot);
  }
}

CodeMap::Code* CodeMap::codeAt(uint64_t address) {
  auto after = codes_.upper_bound(address);
  if (after == codes_.begin()) {
    return nullptr;
  }
  Code& code = std::prev(after)->second;
  return address < code.end ? &code : nullptr;
}

std::pair<const Routine*, const Operation*> CodeMap::owners(uint64_t address) {
  static const auto* unnamed = new Routine{"stub"};
  Code* code = codeAt(address);
  if (!code) {
    return {};
  }
  const Routine* routine = unnamed;
  uint64_t routineBegin = code->begin;
  if (auto after = code->routines.upper_bound(address);
      after != code->routines.begin() &&
      address < std::prev(after)->second.first) {
    routineBegin = std::prev(after)->first;
    routine = &std::prev(after)->second.second;
  }
  const auto& operations = code->notes.operations;
  auto after = std::ranges::upper_bound(operations, address - code->begin, {},
                                        &Operation::offset);
  // A wasm function notes its prologue before it aligns its entry.
  size_t padding = routine->kind == Routine::Kind::Wasm ? CodeAlignment - 1 : 0;
  bool hasOperation = after != operations.begin() &&
                      code->begin + after[-1].offset + padding >= routineBegin;
  return {routine, hasOperation ? &after[-1] : nullptr};
}

static bool CanPoison(const Instruction& ins) {
  return ins.kind == Instruction::Kind::ConditionalMove ||
         ins.kind == Instruction::Kind::Fence ||
         ins.effect == Instruction::Effect::MaxFloats ||
         ins.effect == Instruction::Effect::MinWords;
}

// Every engine picks between a string's inline characters and its pointer so.
static bool PicksStringChars(const Instruction& test, const Instruction& move) {
  return test.second.type == Instruction::Operand::Immediate &&
         test.immediate == StringFlags::INLINE_CHARS_BIT && move.memoryWidth &&
         !move.isRipRelative;
}

// A poison is the first such instruction after the engine asked for its policy,
// with no call or jump in between.
void CodeMap::findPoison(Code& code, Spot& spot) {
  const auto& queries = code.notes.policyQueries;
  uint32_t offset = spot.address - code.begin;
  auto after = std::ranges::upper_bound(
      queries, offset, {}, [](auto& query) { return query.first; });
  if (!CanPoison(*spot.ins) || after == queries.begin()) {
    return;
  }
  uint32_t position = after[-1].first;
  const std::string* place = after[-1].second;
  if (spot.operation && position < spot.operation->offset) {
    return;
  }
  while (position < offset) {
    const Instruction& ins = *fetch(code.begin + position)->ins;
    if (CanPoison(ins) || !ins.fallsThrough()) {
      return;
    }
    position += ins.length;
    if (position == offset && PicksStringChars(ins, *spot.ins)) {
      return;
    }
  }
  spot.poisonPlace = place;
  spot.poisonQuery = code.begin + after[-1].first;
  uint32_t start = spot.operation ? spot.operation->offset : 0;
  spot.poisonOrdinal =
      std::count_if(queries.begin(), after - 1, [&](auto& query) {
        return query.first >= start && query.second == place;
      });
}

const Spot* CodeMap::poisonAfter(uint64_t query) {
  const Spot* spot = fetch(query);
  while (spot && !CanPoison(*spot->ins) && spot->ins->fallsThrough()) {
    spot = fetch(spot->address + spot->ins->length);
  }
  return spot && spot->poisonQuery == query ? spot : nullptr;
}

void CodeMap::reread(Spot& spot) {
  spot.epoch = epoch_;
  uint8_t bytes[16];
  ReadCode(spot.address, bytes);
  if (spot.isArmed && bytes[0] == Breakpoint) {
    bytes[0] = spot.coveredByte;
  }
  if (spot.ins && !memcmp(bytes, spot.bytes, sizeof(bytes))) {
    return;
  }
  if (!spot.ins || !spot.ins->length ||
      memcmp(bytes, spot.bytes, spot.ins->length)) {
    spot.ins = &Instruction::decode(bytes);
  }
  memcpy(spot.bytes, bytes, sizeof(bytes));
}

Spot* CodeMap::fetch(uint64_t address) {
  Code* code = codeAt(address);
  if (!code) {
    return nullptr;
  }
  Spot& spot = code->spots[address - code->begin];
  spot.address = address;
  reread(spot);
  if (!spot.id) {
    spot.id = ++lastSpotId_;
    std::tie(spot.routine, spot.operation) = owners(address);
    spot.startsRoutine =
        address == code->begin || code->routines.contains(address);
    spot.isOutOfLine = spot.operation && spot.operation->isOutOfLine();
    // The operations of an inline cache rely on the guards before them.
    bool isInCache = spot.routine->kind == Routine::Kind::Cache;
    // So does a trampoline, which is entered in the middle of some operation.
    bool isTrampoline = spot.routine->kind == Routine::Kind::Trampoline;
    spot.startsOperation =
        (spot.startsRoutine && !isTrampoline) ||
        (!isInCache && spot.operation &&
         code->begin + spot.operation->offset == address && !spot.isOutOfLine);
    spot.isGuardOfKnownLayout =
        spot.operation && !strcmp(spot.operation->name, GuardOfKnownLayout);
    findPoison(*code, spot);
  }
  return &spot;
}

void CodeMap::retire(Code& code) {
  for (uint32_t offset : std::exchange(code.notes.branches, {})) {
    branches[owners(code.begin + offset).first->tier].emitted++;
  }
}

void CodeMap::retireAll() {
  for (auto& [begin, code] : codes_) {
    retire(code);
  }
}

}  // namespace js::jit::spectre::checker
