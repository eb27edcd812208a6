/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/tools/checker/LostPoisons.h"

#include <set>
#include <string>

#include "jit/InlineScriptTree.h"
#include "jit/MIR-wasm.h"
#include "jit/MIR.h"
#include "jit/spectre/ion/PoisonCheck.h"
#include "jit/spectre/tools/checker/Report.h"
#include "jit/spectre/tools/Interruption.h"

namespace js::jit::spectre::tools {

static Report* sReport = nullptr;

static ScriptLocation LocationOf(MDefinition* def, bool isInWasm) {
  Operation operation{.name = def->opName()};
  ScriptLocation location(
      {"Ion: lowering", Routine::Kind::Function, isInWasm ? "wasm-ion" : "ion"},
      &operation);
  const BytecodeSite* source = def->trackedSite();
  if (!isInWasm && source && source->tree()) {
    location.setScript(source->script(),
                       source->script()->pcToOffset(source->pc()));
  }
  return location;
}

static void OnLostPoison(const LostPoison& lost) {
  Finding finding{"unpoisoned",
                  "none",
                  0,
                  LocationOf(lost.guard, lost.isInWasm),
                  LocationOf(lost.access, lost.isInWasm),
                  {lost.reason}};
  // A function may be compiled many times.
  static auto& known = *new std::set<std::string>();
  if (known.insert(finding.branch.json() + finding.access.json() + lost.reason)
          .second) {
    std::lock_guard lock(Interruption::recordsLock);
    sReport->addFinding(finding);
  }
}

void ListenForLostPoisons(Report& report) {
  sReport = &report;
  gLostPoisonListener = OnLostPoison;
}

}  // namespace js::jit::spectre::tools
