/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/tools/checker/Callers.h"

#include <string.h>

#include "jit/JitFrames.h"
#include "jit/MacroAssembler.h"
#include "jit/ScriptFromCalleeToken.h"
#include "jit/spectre/tools/checker/Memory.h"
#include "vm/JSScript.h"

namespace js::jit::spectre::checker {

Callers::Id Callers::idOf(JSScript* script, uint32_t offset) {
  std::array<uint32_t, 4> text = {script->scriptSource()->id(),
                                  script->sourceStart(), script->sourceEnd(),
                                  uint32_t(script->length())};
  auto source = sources_.find(text);
  if (source == sources_.end()) {
    Site start(Routine(), nullptr);
    start.setScript(script, 0);
    start.line = script->lineno();
    start.column = script->column().oneOriginValue();
    std::vector notes(reinterpret_cast<uint8_t*>(script->notes()),
                      reinterpret_cast<uint8_t*>(script->notesEnd()));
    source = sources_.emplace(text, Source{start, std::move(notes)}).first;
  }
  Op op = {&source->second, offset};
  auto [entry, isNew] = ids_.try_emplace(op, ops_.size());
  if (isNew) {
    ops_.push_back(op);
  }
  return entry->second;
}

void Callers::emit(MacroAssembler& masm, Id id) {
  static_assert(InterpreterPCReg == r14 && sizeof(Mark) == 4 * 8);
  constexpr uint8_t Token = JitFrameLayout::offsetOfCalleeToken();
  constexpr uint8_t ToToken = offsetof(Mark, calleeToken);
  constexpr uint8_t ToId = offsetof(Mark, id), ToPc = offsetof(Mark, pc);
  // clang-format off
  uint8_t bytes[] = {
      0x50,                                // push rax
      0x48, 0xb8, 0, 0, 0, 0, 0, 0, 0, 0,  // mov rax, marks
      0x51,                                // push rcx
      0x0f, 0xb7, 0xcd,                    // movzx ecx, bp
      0x48, 0x8d, 0x04, 0x88,              // lea rax, [rax + rcx * 4]
      0x59,                                // pop rcx
      0xc7, 0x40, ToId, 0, 0, 0, 0,        // mov dword [rax + id], id
      0x4c, 0x89, 0x70, ToPc,              // mov [rax + pc], r14
      0x48, 0x89, 0x28,                    // mov [rax + frame], rbp
      0xff, 0x75, Token,                   // push [rbp + calleeToken]
      0x8f, 0x40, ToToken,                 // pop [rax + calleeToken]
      0x58,                                // pop rax
  };
  // clang-format on
  Mark* marks = marks_.data();
  memcpy(bytes + 3, &marks, sizeof(marks));
  memcpy(bytes + 23, &id, sizeof(id));
  masm.propagateOOM(masm.appendRawCode(bytes, sizeof(bytes)));
}

void Callers::emitMark(MacroAssembler& masm, JSScript* script,
                       uint32_t offset) {
  emit(masm, idOf(script, offset));
}

void Callers::emitInterpreterMark(MacroAssembler& masm) { emit(masm, Unknown); }

// A mark outlives its frame. The callee tells whether this one left it.
Callers::Id Callers::markOf(uint64_t frame) {
  Mark& mark = marks_[uint16_t(frame) / 8];
  uint64_t token;
  if (mark.frame != frame ||
      !Memory::readReal(frame + JitFrameLayout::offsetOfCalleeToken(),
                        &token) ||
      token != mark.calleeToken) {
    return Unknown;
  }
  if (mark.id == Unknown && mark.pc) {
    JSScript* script = ScriptFromCalleeToken(CalleeToken(token));
    if (!script->selfHosted() && script->containsPC(mark.pc)) {
      mark.id = idOf(script, script->pcToOffset(mark.pc));
    }
  }
  return mark.id;
}

Callers::Id Callers::current(uint64_t frame) {
  constexpr int FramesToSearch = 16;
  for (int i = 0; i < FramesToSearch && frame; i++) {
    uint64_t outer;
    if (Id id = markOf(frame)) {
      return id;
    }
    if (!Memory::readReal(frame, &outer) || outer <= frame) {
      break;
    }
    frame = outer;
  }
  return Unknown;
}

void Callers::describe(Id caller, Site& site) {
  if (caller == Unknown) {
    return;
  }
  auto [source, offset] = ops_[caller];
  auto* notes = reinterpret_cast<SrcNote*>(source->notes.data());
  // Of the bytecode, only the distance between these two is looked at.
  jsbytecode* code = source->notes.data();
  JS::LimitedColumnNumberOneOrigin column;
  site.line = PCToLineNumber(
      source->start.line,
      JS::LimitedColumnNumberOneOrigin(source->start.column), notes,
      notes + source->notes.size(), code, code + offset, &column);
  site.column = column.oneOriginValue();
  site.file = source->start.file;
  site.function = source->start.function;
}

}  // namespace js::jit::spectre::checker
