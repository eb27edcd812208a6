/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/tools/ScriptLocation.h"

#include <string_view>

#include "jit/spectre/tools/Json.h"
#include "js/CharacterEncoding.h"
#include "vm/JSFunction.h"
#include "vm/JSScript.h"
#include "vm/StringType.h"

#include "vm/JSScript-inl.h"

namespace js::jit::spectre::tools {

ScriptLocation::ScriptLocation(const Routine& routine,
                               const Operation* operation)
    : tier(routine.tier),
      code(routine.name),
      op(operation ? operation->name : "") {
  // "Wasm: file: Function name [tier] (WASM:index)"
  constexpr std::string_view Start = "Wasm: ", Middle = ": Function ";
  size_t middle = code.rfind(Middle), name = middle + Middle.size();
  if (routine.kind == Routine::Kind::Wasm && middle != code.npos) {
    file = code.substr(Start.size(), middle - Start.size());
    function = code.substr(name, code.rfind(" [") - name);
    line = operation ? operation->bytecodeOffset : 0;
  }
  if (code.starts_with(PatternPrefix)) {
    function = code.substr(PatternPrefix.size());
    code = "RegExp";
  }
}

bool ScriptLocation::setScript(JSScript* script, uint64_t bytecodeOffset) {
  if (!script->hasBytecode() || bytecodeOffset >= script->length()) {
    return false;
  }
  file = script->filename() ? script->filename() : "";
  JS::LimitedColumnNumberOneOrigin inLine;
  line = PCToLineNumber(script, script->offsetToPC(bytecodeOffset), &inLine);
  column = inLine.oneOriginValue();
  JSFunction* owner = script->function();
  if (JSAtom* name = owner ? owner->maybePartialDisplayAtom() : nullptr) {
    function.resize(JS::GetDeflatedUTF8StringLength(name));
    JS::DeflateStringToUTF8Buffer(name, function);
  }
  return true;
}

std::string ScriptLocation::json() const {
  return Object({{"tier", Quote(tier)},
                 {"code", Quote(code)},
                 {"op", Quote(op)},
                 {"function", Quote(function)},
                 {"file", Quote(file)},
                 {"line", std::to_string(line)},
                 {"column", std::to_string(column)}});
}

}  // namespace js::jit::spectre::tools
