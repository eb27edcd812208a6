/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// A site is a line of the engine's source that hardens code if its mitigation
// is on. Each announces itself to the observer, so that the checker and the
// counter can tell a poison from other conditional moves and name its line, and
// a test can demand that the corpus reaches every site.

#ifndef jit_spectre_observer_Sites_h
#define jit_spectre_observer_Sites_h

#include "jit/spectre/observer/CodeObserver.h"
#include "jit/spectre/policy/Policy.h"

#ifdef JS_SPECMONKEY_CODEGEN

namespace js::jit {

class MacroAssembler;
class MIRGenerator;

namespace spectre {

// A line of the engine's source; by default, the caller's.
struct Place {
  const char* file;
  int line;

  explicit constexpr Place(const char* file = __builtin_FILE(),
                           int line = __builtin_LINE())
      : file(file), line(line) {}
};

namespace detail {
void NoteSite(const MacroAssembler& masm, Place place);
}

// The next conditional move or fence is taken for the poison of |place|.
inline void NoteSite(const MacroAssembler& masm, Place place = Place()) {
  if (gCodeObserver) {
    detail::NoteSite(masm, place);
  }
}

inline void NoteSite(const MIRGenerator&, Place place = Place()) {
  SPECTRE_OBSERVE(onSite(nullptr, 0, place.file, place.line));
}

// Notes a site of ours. False if it is to leave upstream's code as it is.
template <typename Compilation>
[[nodiscard]] bool BeginSite(const Compilation& owner, Mitigation mitigation,
                             Place place = Place()) {
  NoteSite(owner, place);
  return owner.spectrePolicy().closesGapsIn(mitigation);
}

}  // namespace spectre
}  // namespace js::jit

// Upstream's sites are the lines that read a switch of JitOptions. This stands
// in its place there, to note the site and yield the compilation's policy.
#  define SPECTRE_POLICY(owner) \
    (js::jit::spectre::NoteSite(owner), (owner).spectrePolicy())

#else
#  define SPECTRE_POLICY(owner) JitOptions
#endif  // JS_SPECMONKEY_CODEGEN

#endif  // jit_spectre_observer_Sites_h
