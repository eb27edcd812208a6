/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// The little JSON that the shell's tools write.

#ifndef jit_spectre_tools_Json_h
#define jit_spectre_tools_Json_h

#include <stdio.h>
#include <string>
#include <utility>
#include <vector>

namespace js::jit::spectre::tools {

// The engine's JSONPrinter would escape each byte of UTF-8 as if it were
// Latin-1.
inline std::string Quote(const std::string& text) {
  std::string quoted = "\"";
  for (unsigned char c : text) {
    char escape[8];
    snprintf(escape, sizeof(escape),
             c < ' ' || c == '"' || c == '\\' ? "\\u%04x" : "%c", c);
    quoted += escape;
  }
  return quoted + "\"";
}

template <typename Items, typename Format>
std::string Join(const Items& items, Format format) {
  std::string joined;
  for (const auto& item : items) {
    joined += (joined.empty() ? "" : ",") + format(item);
  }
  return joined;
}

using Field = std::pair<std::string, std::string>;

inline std::string Object(const std::vector<Field>& fields) {
  return "{" +
         Join(fields, [](auto& f) { return Quote(f.first) + ":" + f.second; }) +
         "}";
}

inline void WriteLine(FILE* out, const std::vector<Field>& fields) {
  fprintf(out, "%s\n", Object(fields).c_str());
}

template <typename Strings>
std::string List(const Strings& strings) {
  return "[" + Join(strings, Quote) + "]";
}

}  // namespace js::jit::spectre::tools

#endif  // jit_spectre_tools_Json_h
