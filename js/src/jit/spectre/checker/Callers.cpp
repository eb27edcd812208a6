/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/checker/Callers.h"

#include <string.h>

#include "jit/JitFrames.h"
#include "jit/MacroAssembler.h"
#include "jit/ScriptFromCalleeToken.h"
#include "jit/spectre/checker/Memory.h"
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
  static_assert(InterpreterPCReg == r14);
  constexpr uint8_t Token = JitFrameLayout::offsetOfCalleeToken();
  constexpr uint8_t ToToken = offsetof(Mark, calleeToken);
  constexpr uint8_t ToId = offsetof(Mark, id), ToPc = offsetof(Mark, pc);
  // clang-format off
  uint8_t bytes[] = {
      0x50,                                // push rax
      0x48, 0xb8, 0, 0, 0, 0, 0, 0, 0, 0,  // mov rax, mark
      0xc7, 0x40, ToId, 0, 0, 0, 0,        // mov dword [rax + id], id
      0x4c, 0x89, 0x70, ToPc,              // mov [rax + pc], r14
      0x48, 0x89, 0x28,                    // mov [rax + frame], rbp
      0xff, 0x75, Token,                   // push [rbp + calleeToken]
      0x8f, 0x40, ToToken,                 // pop [rax + calleeToken]
      0x58,                                // pop rax
  };
  // clang-format on
  Mark* mark = &mark_;
  memcpy(bytes + 3, &mark, sizeof(mark));
  memcpy(bytes + 14, &id, sizeof(id));
  masm.propagateOOM(masm.appendRawCode(bytes, sizeof(bytes)));
}

void Callers::emitMark(MacroAssembler& masm, JSScript* script,
                       uint32_t offset) {
  emit(masm, idOf(script, offset));
}

void Callers::emitInterpreterMark(MacroAssembler& masm) { emit(masm, Unknown); }

// Whether the frame that left the mark is among the nearest ones.
bool Callers::isLive(uint64_t frame) const {
  constexpr int FramesOfSharedCode = 6;
  for (int i = 0; i < FramesOfSharedCode && frame && frame < mark_.frame; i++) {
    if (!Memory::readReal(frame, &frame)) {
      return false;
    }
  }
  uint64_t token;
  return frame && frame == mark_.frame &&
         Memory::readReal(frame + JitFrameLayout::offsetOfCalleeToken(),
                          &token) &&
         token == mark_.calleeToken;
}

Callers::Id Callers::current(uint64_t framePointer) {
  if (!isLive(framePointer)) {
    return Unknown;
  }
  if (mark_.id == Unknown) {
    JSScript* script = ScriptFromCalleeToken(CalleeToken(mark_.calleeToken));
    if (script->containsPC(mark_.pc)) {
      mark_.id = idOf(script, script->pcToOffset(mark_.pc));
    }
  }
  return mark_.id;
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
