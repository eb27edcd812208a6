/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/tools/checker/Counter.h"

#include <string.h>

#include "jit/JitContext.h"
#include "jit/MacroAssembler.h"
#include "jit/spectre/tools/checker/Json.h"
#include "vm/BytecodeUtil.h"
#include "vm/JSScript.h"

// Calls rsi with rdi and the frame pointer, and keeps the flags and all
// registers but those two and rax.
extern "C" void SpectreCounterCall();
asm(R"(
  .pushsection .text
  .hidden SpectreCounterCall
SpectreCounterCall:
  pushfq
  .irp reg, rbx, rcx, rdx, r8, r9, r10, r11
  pushq %\reg
  .endr
  movq %rsp, %rbx
  subq $256, %rsp
  andq $-16, %rsp
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  movaps %xmm\n, 16 * \n(%rsp)
  .endr
  movq %rsi, %rax
  movq %rbp, %rsi
  call *%rax
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  movaps 16 * \n(%rsp), %xmm\n
  .endr
  movq %rbx, %rsp
  .irp reg, r11, r10, r9, r8, rdx, rcx, rbx
  popq %\reg
  .endr
  popfq
  ret
  .popsection
)");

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

// Calls |function| with |argument| and the frame pointer. It keeps as much.
static void EmitCall(MacroAssembler& masm, void* function, void* argument) {
  // clang-format off
  uint8_t bytes[] = {
      0x50, 0x57, 0x56,                    // push rax, rdi, rsi
      0x48, 0xbf, 0, 0, 0, 0, 0, 0, 0, 0,  // mov rdi, argument
      0x48, 0xbe, 0, 0, 0, 0, 0, 0, 0, 0,  // mov rsi, function
      0x48, 0xb8, 0, 0, 0, 0, 0, 0, 0, 0,  // mov rax, SpectreCounterCall
      0xff, 0xd0,                          // call rax
      0x5e, 0x5f, 0x58,                    // pop rsi, rdi, rax
  };
  // clang-format on
  auto* thunk = &SpectreCounterCall;
  memcpy(bytes + 5, &argument, sizeof(argument));
  memcpy(bytes + 15, &function, sizeof(function));
  memcpy(bytes + 25, &thunk, sizeof(thunk));
  masm.propagateOOM(masm.appendRawCode(bytes, sizeof(bytes)));
}

/* static */
void Counter::countByCaller(Tally* tally, uint64_t framePointer) {
  Callers& callers = static_cast<Counter*>(gCodeObserver)->callers_;
  tally->byCaller[callers.current(framePointer)]++;
}

template <typename Emit>
void Counter::insert(const void* buffer, Tally* tally, Emit emit) {
  auto& masm = *static_cast<MacroAssembler*>(const_cast<void*>(buffer));
  uint32_t begin = masm.size();
  emit(masm);
  uint32_t end = masm.size();
  unlinked_[buffer].insertions.push_back({end, end - begin, tally});
}

void Counter::onNewBuffer(const void* buffer) {
  CodeMap::onNewBuffer(buffer);
  unlinked_.erase(buffer);
}

void Counter::onOperation(const void* buffer, uint32_t offset, const char* name,
                          JSScript* script, uint32_t bytecodeOffset) {
  CodeMap::onOperation(buffer, offset, name, script, bytecodeOffset);
  Buffer& state = unlinked_[buffer];
  state.isAtLine = script && !script->selfHosted();
  // Other ops have the same names, but only the interpreter has all in order.
  state.isBeforeInterpreterOp = !script && state.interpreterOps < JSOP_LIMIT &&
                                name == CodeNameTable[state.interpreterOps];
  state.interpreterOps += state.isBeforeInterpreterOp;
  if (state.isAtLine) {
    insert(buffer, nullptr, [&](MacroAssembler& masm) {
      callers_.emitMark(masm, script, bytecodeOffset);
    });
  }
}

// The interpreter tells of an op before it binds the label that leads there.
void Counter::afterLabel(AssemblerX86Shared& assembler) {
  CodeMap::afterLabel(assembler);
  if (std::exchange(unlinked_[&assembler].isBeforeInterpreterOp, false)) {
    insert(&assembler, nullptr,
           [&](MacroAssembler& masm) { callers_.emitInterpreterMark(masm); });
  }
}

void Counter::onPolicyQuery(const void* buffer, uint32_t offset,
                            const char* file, int line) {
  if (!buffer) {
    return;
  }
  // Queries with no code between them share a counter.
  const auto& insertions = unlinked_[buffer].insertions;
  if (insertions.empty() || insertions.back().end != offset ||
      !insertions.back().tally) {
    Tally& tally = tallies_.emplace_back();
    bool isWasm = !MaybeGetJitContext() || !GetJitContext()->runtime;
    insert(buffer, &tally, [&](MacroAssembler& masm) {
      if (isWasm || unlinked_[buffer].isAtLine) {
        EmitIncrement(masm, &tally.count);
      } else {
        EmitCall(masm, reinterpret_cast<void*>(countByCaller), &tally);
      }
    });
  }
  CodeMap::onPolicyQuery(buffer, insertions.back().end, file, line);
}

void Counter::onAppended(const void* from, const void* to, uint32_t offset) {
  CodeMap::onAppended(from, to, offset);
  for (Insertion insertion : std::exchange(unlinked_[from], {}).insertions) {
    insertion.end += offset;
    unlinked_[to].insertions.push_back(insertion);
  }
}

int64_t Counter::bytesWithoutCounters(uint64_t begin, size_t size) {
  int64_t bytes = size;
  for (auto entry = linked_.upper_bound(begin);
       entry != linked_.upper_bound(begin + size); entry++) {
    bytes -= entry->second.size;
  }
  return bytes;
}

// The scripts are alive now, and the code may not be by the time of the report.
void Counter::describe(uint64_t begin, size_t size) {
  for (auto entry = linked_.upper_bound(begin);
       entry != linked_.upper_bound(begin + size); entry++) {
    Tally* tally = entry->second.tally;
    const Spot* poison = tally ? poisonAfter(entry->first) : nullptr;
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
  for (Insertion insertion : std::exchange(unlinked_[buffer], {}).insertions) {
    linked_[begin + insertion.end] = insertion;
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
  for (Tally& tally : tallies_) {
    if (!tally.site) {
      continue;
    }
    tally.byCaller[Callers::Unknown] += tally.count;
    std::map<std::string, uint64_t> bySite;
    for (auto [caller, count] : tally.byCaller) {
      Site site = *tally.site;
      // A regular expression goes by its pattern, wherever it is used.
      if (site.tier != "regexp") {
        callers_.describe(caller, site);
      }
      if (count) {
        bySite[site.json()] += count;
      }
    }
    for (const auto& [site, count] : bySite) {
      write({{"kind", Quote("count")},
             {"site", site},
             {"place", Quote(tally.place)},
             {"instruction", Quote(tally.mnemonic)},
             {"count", std::to_string(count)}});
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
