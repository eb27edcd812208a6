/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// The setters of js/SpectrePolicy.h. They only write prefs, which the shared
// library does not export, so an embedder meets the same checks in JS_Init as
// the shell and the browser do.

#include <string_view>
#include <type_traits>

#include "jit/spectre/policy/Fallback.h"
#include "jit/spectre/policy/PrefLists.h"
#include "jit/spectre/policy/Startup.h"
#include "js/Initialization.h"
#include "js/Prefs.h"
#include "js/SpectrePolicy.h"

namespace js::jit::spectre {
namespace {

#define FOR_EACH_POLICY_ADDITION(_) \
  _(unbox_masking) _(ssbd) _(fences) _(retpoline) _(randpoline)

// What a policy decides. The other prefs only tune these.
struct PolicySwitches {
#define DECLARE(name, ...) bool name = false;
  FOR_EACH_SPECTRE_MITIGATION(DECLARE)
  FOR_EACH_SPECTRE_RELAXATION(DECLARE)
  FOR_EACH_POLICY_ADDITION(DECLARE)
  DECLARE(upstream_codegen)
#undef DECLARE

  bool startFrom(std::string_view preset) {
    if (preset == "off") {
      return true;
    }
    if (preset == "upstream") {
      upstream_codegen = true;
    } else if (preset == "strict") {
      jit_to_cxx_calls = unbox_masking = ssbd = true;
    } else if (preset != "hardened") {
      return false;
    }
    // Through add(), which fails on a CPU that has no mitigations.
    return add("index_masking") && add("object_mitigations") &&
           add("string_mitigations") && add("value_masking");
  }

  bool add(std::string_view mitigation) {
#define ADD(name, ...)       \
  if (mitigation == #name) { \
    return name = true;      \
  }
#define ADD_RELAXATION(name)     \
  if (mitigation == #name) {     \
    return name = fences = true; \
  }
    FOR_EACH_IMPLEMENTED_MITIGATION(ADD)
    FOR_EACH_SPECTRE_RELAXATION(ADD_RELAXATION)
    FOR_EACH_POLICY_ADDITION(ADD)
#undef ADD_RELAXATION
#undef ADD
    return false;
  }

  void writePrefs() const {
#define WRITE(name, ...) JS::Prefs::setAtStartup_spectre_##name(name);
    FOR_EACH_IMPLEMENTED_MITIGATION(WRITE)
    FOR_EACH_SPECTRE_RELAXATION(WRITE)
    FOR_EACH_POLICY_ADDITION(WRITE)
    WRITE(upstream_codegen)
#undef WRITE
  }
};

#undef FOR_EACH_POLICY_ADDITION

const char* RefuseLateCall() {
  if (JS::detail::libraryInitState == JS::detail::InitState::Uninitialized) {
    return nullptr;
  }
  return "the Spectre policy is read once, in JS_Init; set it before that";
}

}  // namespace
}  // namespace js::jit::spectre

JS_PUBLIC_API const char* JS::SetSpectrePolicy(const char* policy) {
  if (const char* reason = js::jit::spectre::RefuseLateCall()) {
    return reason;
  }

  std::string_view rest = policy ? policy : "";
  auto takeName = [&rest] {
    std::string_view name = rest.substr(0, rest.find('+'));
    rest.remove_prefix(name.size());
    return name;
  };

  js::jit::spectre::PolicySwitches switches;
  if (!switches.startFrom(takeName())) {
    return "the Spectre policy starts with no preset that this build knows; "
           "start it with off, upstream, hardened or strict, in lower case and "
           "with no spaces";
  }
  while (!rest.empty()) {
    rest.remove_prefix(1);
    if (!switches.add(takeName())) {
      return "the Spectre policy adds an unknown mitigation; write its pref's "
             "name without \"spectre.\", as in hardened+retpoline";
    }
  }
  switches.writePrefs();
  return nullptr;
}

JS_PUBLIC_API const char* JS::SetSpectrePref(const char* name, uint32_t value) {
  if (const char* reason = js::jit::spectre::RefuseLateCall()) {
    return reason;
  }

  std::string_view wanted = name ? name : "";
#define SET(NAME, CPP_NAME, TYPE, SETTER, ...)                    \
  if constexpr (std::string_view(NAME).starts_with("spectre.")) { \
    if (wanted == NAME) {                                         \
      if (std::is_same_v<TYPE, bool> && value > 1) {              \
        return NAME " is a switch; give 0 or 1";                  \
      }                                                           \
      JS::Prefs::SETTER(TYPE(value));                             \
      return nullptr;                                             \
    }                                                             \
  }
  FOR_EACH_JS_PREF(SET)
#undef SET
  return "no Spectre pref has that name; write it in full, as in "
         "spectre.randpoline_slots";
}

JS_PUBLIC_API const char* JS::AllowSpectreFallback() {
  if (const char* reason = js::jit::spectre::RefuseLateCall()) {
    return reason;
  }
  js::jit::spectre::gFallback.isAllowed = true;
  return nullptr;
}
