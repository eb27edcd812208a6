/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// The memory that a pointer may reach.

#ifndef jit_spectre_tools_checker_Extent_h
#define jit_spectre_tools_checker_Extent_h

#include <algorithm>
#include <stddef.h>
#include <stdint.h>

namespace js::jit::spectre::tools {

struct Extent {
  enum class Kind : uint8_t {
    // Memory that the checker has no model of. |begin| is the pointer.
    Unknown,
    Object,
    String,
    BigInt,
    // JS::Values that a script sets.
    Slots,
    Elements,
    // Bytes that a script sets.
    Data,
    Other,
    // A cell that is being allocated, and has no shape or flags to go by.
    NewCell,
    // Of a Map or a Set. A bucket, and an entry's last word, lead to an entry.
    Buckets,
    Entries,
    // The state of a for-in loop, with its keys and their slots.
    Iterator,
    // |begin| is where the stack pointer was last set to.
    Stack,
    // |begin| is the frame pointer of a script.
    Frame,
    // A null pointer plus what has been added to it.
    Null,
    // Likewise, if nothing keeps what was added small.
    NullPlusAnything,
  };

  Kind kind = Kind::Unknown;
  uint64_t begin = 0, end = 0;
  // An access from |end| up to here faults.
  uint64_t guardEnd = 0;
  // For elements, as it was when the pointer was loaded.
  uint64_t initializedEnd = 0;
  // It has no element, and admits the first all the same.
  bool isEmpty = false;
  // For buckets and entries.
  uint8_t entrySize = 0;
  // For a pointer that a poison made null, the sources of what it had checked.
  uint32_t checked[2] = {};

  bool operator==(const Extent&) const = default;
  bool isCell() const { return kind >= Kind::Object && kind <= Kind::BigInt; }
  bool ownsBuffers() const {
    return isCell() || kind == Kind::Buckets || kind == Kind::Entries;
  }
  bool isNull() const { return kind >= Kind::Null; }

  // A mask yields index zero, so a buffer admits that element even when empty.
  static Extent buffer(Kind kind, uint64_t pointer, uint64_t count,
                       size_t elementSize, size_t headerSize = 0) {
    return {.kind = kind,
            .begin = pointer - headerSize,
            .end = pointer + std::max<uint64_t>(count, 1) * elementSize,
            .isEmpty = !count};
  }
};

enum class Access { Admitted, Forbidden, Faults };

// Who decides what a word of memory holds.
enum class Content { Engine, ScriptValue, ScriptData, Unknown };

}  // namespace js::jit::spectre::tools

#endif  // jit_spectre_tools_checker_Extent_h
