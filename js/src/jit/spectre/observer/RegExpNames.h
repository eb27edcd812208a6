/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Tells the observer which pattern a regular expression's code is for.

#ifndef jit_spectre_observer_RegExpNames_h
#define jit_spectre_observer_RegExpNames_h

#include "jit/spectre/observer/CodeObserver.h"

#ifdef JS_SPECMONKEY_X64

#  include <string_view>

namespace js {

class RegExpShared;

namespace jit::spectre {

// The name is this, and then the pattern as a literal has it.
constexpr std::string_view PatternPrefix = "RegExp: ";

void NameRegExp(RegExpShared* regexp, bool isLatin1);

}  // namespace jit::spectre
}  // namespace js

#endif  // JS_SPECMONKEY_X64

#endif  // jit_spectre_observer_RegExpNames_h
