/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Invariant: serialized wasm code is loaded only under the policy that it was
// compiled with.
//
// Embedders key their caches by the build id, and deserialization compares it
// again. A module is stored with its own policy, which is not the one in force
// if a setter has run since its compilation began.

#include "jit/spectre/policy/WasmCache.h"

#include "mozilla/Assertions.h"

#include <algorithm>
#include <array>

#include "jit/spectre/policy/HeavyOptions.h"
#include "jit/spectre/policy/PrefLists.h"

namespace js::jit::spectre {

// A letter, then a sign for each switch. Gecko uses the id in a MIME type, so
// it is plain text. The pad's size is no part of it: slots are drawn at
// linking.
static auto PolicyTag(Policy policy) {
  auto sign = [](bool on) { return on ? '+' : '-'; };
#define SIGN(name, field) sign(policy.field),
#define HEAVY_SIGN(name) sign(gHeavy.name),
  return std::array{'s',
                    FOR_EACH_SPECTRE_MITIGATION(SIGN)
                        FOR_EACH_SPECTRE_HEAVY_SWITCH(HEAVY_SIGN)
                            sign(policy.unboxMasking),
                    sign(policy.upstreamCodegen)};
#undef HEAVY_SIGN
#undef SIGN
}

bool AppendPolicyToBuildId(JS::BuildIdCharVector* buildId) {
  auto tag = PolicyTag(Policy::snapshot(Tier::Wasm));
  return buildId->append(tag.data(), tag.size());
}

void ReplacePolicyInBuildId(JS::BuildIdCharVector* buildId, Policy policy) {
  auto tag = PolicyTag(policy);
  MOZ_RELEASE_ASSERT(buildId->length() >= tag.size());
  std::copy(tag.begin(), tag.end(), buildId->end() - tag.size());
}

bool AppendPolicyShellFlags(Vector<const char*, 5, SystemAllocPolicy>& flags) {
  Policy policy = Policy::snapshot(Tier::Wasm);
#define FORWARD(name, field)                                               \
  if (policy.field && !flags.append("--setpref=spectre." #name "=true")) { \
    return false;                                                          \
  }
  FOR_EACH_SPECTRE_MITIGATION(FORWARD)
  FORWARD(unbox_masking, unboxMasking)
  FORWARD(upstream_codegen, upstreamCodegen)
#undef FORWARD
#define FORWARD(name)                                                     \
  if (gHeavy.name != HeavyOptions().name &&                               \
      !flags.append(gHeavy.name ? "--setpref=spectre." #name "=true"      \
                                : "--setpref=spectre." #name "=false")) { \
    return false;                                                         \
  }
  FOR_EACH_SPECTRE_HEAVY_SWITCH(FORWARD)
#undef FORWARD
  return true;
}

}  // namespace js::jit::spectre
