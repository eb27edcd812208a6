/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// The shell's options that start the checker, the counter or the audit.

#ifndef jit_spectre_tools_ShellOptions_h
#define jit_spectre_tools_ShellOptions_h

#include "jspubtd.h"

namespace js::cli {
class OptionParser;
}

namespace js::jit::spectre::tools {

[[nodiscard]] bool AddOptions(cli::OptionParser& parser);

// To be called before any code is generated. Prints why if it fails.
[[nodiscard]] bool StartIfAsked(JSContext* cx, const cli::OptionParser& parser);

}  // namespace js::jit::spectre::tools

#endif  // jit_spectre_tools_ShellOptions_h
