/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Follows lowering through the graph, and knows for each object or index the
// poisoned definition that now stands for it.
//
// A poison makes a new definition. Upstream keeps the old one alive beside it,
// for snapshots and later guards, which costs a move and often a spill. Here
// the old one takes the new one's register wherever the poison dominates. That
// is safe since they are equal on the right path, and the poisoned one is the
// more harmless on any other.

#ifndef jit_spectre_ion_PoisonedDefinitions_h
#define jit_spectre_ion_PoisonedDefinitions_h

#include "mozilla/Maybe.h"

#include <stdint.h>

#include "jit/JitAllocPolicy.h"
#include "jit/spectre/ion/Layout.h"
#include "js/HashTable.h"
#include "js/Vector.h"

namespace js::jit {

class MBasicBlock;
class MDefinition;

namespace spectre {

// On every path, mispredicted or not, |definition| is null or has this layout.
struct EnforcedLayout {
  MDefinition* definition;
  Layout layout;
};

// Each operation takes constant time, but for one look at a definition's uses.
// Without memory it does nothing, which leaves more poisons in place.
class PoisonedDefinitions {
  using Fact = mozilla::Maybe<EnforcedLayout>;

  struct Entry {
    Fact fact;
    MBasicBlock* lastUse = nullptr;
  };
  struct Change {
    MBasicBlock* block;
    MDefinition* def;
    uint32_t oldRegister;
    Fact oldFact;
  };

  HashMap<MDefinition*, Entry, DefaultHasher<MDefinition*>, JitAllocPolicy>
      entries_;
  Vector<Change, 0, JitAllocPolicy> changes_;
  MBasicBlock* block_ = nullptr;

  Entry* entryFor(MDefinition* def);
  Entry* prepareChange(MDefinition* def);

 public:
  explicit PoisonedDefinitions(TempAllocator& alloc)
      : entries_(alloc), changes_(alloc) {}

  // Forgets what was learnt in blocks that do not dominate this one.
  void enter(MBasicBlock* block);

  // Whether |def| would be dead from here on if it were renamed.
  bool canRetire(MDefinition* def);
  void rename(MDefinition* def, MDefinition* poisoned);

  Fact layoutOf(MDefinition* object);
  void enforce(MDefinition* object, const EnforcedLayout& fact);
};

}  // namespace spectre
}  // namespace js::jit

#endif  // jit_spectre_ion_PoisonedDefinitions_h
