/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Where an instruction of JIT code comes from, in a script's terms.

#ifndef jit_spectre_tools_ScriptLocation_h
#define jit_spectre_tools_ScriptLocation_h

#include <stdint.h>
#include <string>

#include "jit/spectre/tools/CodeMap.h"

namespace js::jit::spectre::tools {

struct ScriptLocation {
  std::string tier, code, op, function, file;
  uint32_t line = 0, column = 0;

  // Wasm's source is filled in, and a regular expression's pattern stands as
  // its function. A script's source is left to |setScript|.
  ScriptLocation(const Routine& routine, const Operation* operation);

  // |script| has to be alive, and not to have moved.
  bool setScript(JSScript* script, uint64_t bytecodeOffset);

  std::string json() const;
};

}  // namespace js::jit::spectre::tools

#endif  // jit_spectre_tools_ScriptLocation_h
