/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Reports what the check after lowering objects to, as findings.

#ifndef jit_spectre_tools_checker_LostPoisons_h
#define jit_spectre_tools_checker_LostPoisons_h

namespace js::jit::spectre::tools {

class Report;

void ListenForLostPoisons(Report& report);

}  // namespace js::jit::spectre::tools

#endif  // jit_spectre_tools_checker_LostPoisons_h
