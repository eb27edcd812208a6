/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// The bounds of the engine's own tables: those of Maps, Sets and for-in loops,
// and the static ones that a character indexes.

#include <algorithm>

#include "builtin/MapObject.h"
#include "irregexp/imported/regexp-macro-assembler.h"
#include "jit/spectre/tools/checker/Heap.h"
#include "util/Unicode.h"
#include "vm/Iteration.h"
#include "vm/Runtime.h"
#include "vm/StaticStrings.h"

namespace js::jit::spectre::tools {

template <typename Table>
static Extent ExtentOf(const Table& table) {
  return Extent::buffer(Extent::Kind::Other, uint64_t(&table), 1,
                        sizeof(table));
}

// These tables are private. An explicit instantiation may name them.
std::vector<Extent> PrivateTables(const StaticStrings& strings);
template <auto Units, auto Pairs, auto Numbers, auto SmallChars, auto WordChars>
struct NamesPrivateTables {
  friend std::vector<Extent> PrivateTables(const StaticStrings& strings) {
    return {ExtentOf(strings.*Units), ExtentOf(strings.*Pairs),
            ExtentOf(strings.*Numbers), ExtentOf(*SmallChars),
            ExtentOf(*WordChars)};
  }
};
template struct NamesPrivateTables<
    &StaticStrings::unitStaticTable, &StaticStrings::length2StaticTable,
    &StaticStrings::intStaticTable, &StaticStrings::toSmallCharTable,
    &v8::internal::regexp::RegExpMacroAssembler::word_character_map_>;

Extent Heap::staticTableAt(uint64_t pointer) {
  if (staticTables_.empty() && runtime_->staticStrings) {
    staticTables_ = PrivateTables(*runtime_->staticStrings);
    staticTables_.push_back(Extent::buffer(
        Extent::Kind::Other, uint64_t(unicode::latin1ToLowerCaseTable),
        JSString::MAX_LATIN1_CHAR + 1, 1));
  }
  auto found = std::ranges::find(staticTables_, pointer, &Extent::begin);
  return found == staticTables_.end() ? Extent{Extent::Kind::Unknown, pointer}
                                      : *found;
}

Extent Heap::tableOfObject(uint64_t object, const JSClass* clasp, size_t offset,
                           uint64_t pointer) {
  if (clasp == &PropertyIteratorObject::class_ &&
      offset == PropertyIteratorObject::offsetOfIteratorSlot()) {
    uint64_t keys = memory_.peek<uint32_t>(
        pointer + NativeIterator::offsetOfPropertyCount());
    uint64_t shapes = memory_.peek<uint16_t>(
        pointer + NativeIterator::offsetOfProtoShapeCount());
    bool hasIndices =
        memory_.peek<uint8_t>(pointer + NativeIterator::offsetOfFlags()) &
        NativeIterator::Flags::IndicesAllocated;
    uint64_t words = keys + (hasIndices ? (keys + 1) / 2 : 0) + shapes;
    return Extent::buffer(Extent::Kind::Iterator,
                          pointer + sizeof(NativeIterator), words,
                          sizeof(uint64_t), sizeof(NativeIterator));
  }

  // An empty table may have no buffer yet.
  if ((clasp != &MapObject::class_ && clasp != &SetObject::class_) ||
      !pointer) {
    return {};
  }
  size_t entrySize = clasp == &MapObject::class_
                         ? MapObject::Table::sizeofImplData()
                         : SetObject::Table::sizeofImplData();
  Extent table;
  if (offset == MapObject::offsetOfHashTable()) {
    auto shift =
        memory_.peek<uint32_t>(object + MapObject::offsetOfHashShift());
    table = Extent::buffer(Extent::Kind::Buckets, pointer,
                           uint64_t(1) << (32 - shift) % 32, sizeof(void*));
  } else if (offset == MapObject::offsetOfData()) {
    table = Extent::buffer(
        Extent::Kind::Entries, pointer,
        memory_.peek<uint32_t>(object + MapObject::offsetOfDataLength()),
        entrySize);
  }
  table.entrySize = entrySize;
  return table;
}

Extent Heap::linkedEntry(const Extent& table, uint64_t address,
                         uint64_t pointer) {
  static_assert(MapObject::Table::offsetOfImplDataChain() + sizeof(void*) ==
                MapObject::Table::sizeofImplData());
  static_assert(SetObject::Table::offsetOfImplDataChain() + sizeof(void*) ==
                SetObject::Table::sizeofImplData());
  bool isLink =
      table.kind == Extent::Kind::Buckets ||
      (table.kind == Extent::Kind::Entries &&
       (address + sizeof(void*) - table.begin) % table.entrySize == 0);
  if (!isLink || !pointer) {
    return {};
  }
  Extent entry =
      Extent::buffer(Extent::Kind::Entries, pointer, 1, table.entrySize);
  entry.entrySize = table.entrySize;
  return entry;
}

Extent Heap::arrayOfIterator(const Extent& iterator, size_t elementSize) {
  uint64_t keys = iterator.begin + sizeof(NativeIterator);
  uint64_t count = memory_.peek<uint32_t>(
      iterator.begin + NativeIterator::offsetOfPropertyCount());
  uint64_t indices = keys + count * sizeof(IteratorProperty);
  if (elementSize == sizeof(IteratorProperty)) {
    return Extent::buffer(Extent::Kind::Other, keys, count, elementSize);
  }
  bool hasIndices =
      memory_.peek<uint8_t>(iterator.begin + NativeIterator::offsetOfFlags()) &
      NativeIterator::Flags::IndicesAllocated;
  return {Extent::Kind::Other, indices,
          indices + (hasIndices ? count * sizeof(PropertyIndex) : 0)};
}

}  // namespace js::jit::spectre::tools
