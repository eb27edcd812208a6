/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// What stays true of an object whatever its shape becomes, and which accesses
// need no more than that.
//
// A native object keeps its class and its number of fixed slots for life: only
// proxies are swapped. A fixed slot that once held a property never holds a
// stale pointer afterwards, since removing a property overwrites its slot. Not
// so the dynamic slots, which shrink.

#ifndef jit_spectre_ion_Layout_h
#define jit_spectre_ion_Layout_h

#include "mozilla/Maybe.h"

#include <stdint.h>

struct JSClass;

namespace js {
class Shape;
}

namespace js::jit {

class MDefinition;

namespace spectre {

struct Layout {
  const JSClass* clasp;
  uint32_t fixedSlots;

  // How many fixed slots hold a value: in every object of this layout, and in
  // some. They differ for a dictionary, whose shape does not say.
  uint32_t leastInUse, mostInUse;

  // Nothing unless the object is native, with one class and size.
  static mozilla::Maybe<Layout> of(const Shape* shape);
  static mozilla::Maybe<Layout> admittedBy(MDefinition* shapeGuard);
  static mozilla::Maybe<Layout> byConstruction(MDefinition* object);

  // Whether an object of this layout has all the fixed slots and elements that
  // an access to one of |expected| may touch.
  bool covers(const Layout& expected) const {
    return clasp == expected.clasp && fixedSlots == expected.fixedSlots &&
           leastInUse >= expected.mostInUse;
  }
};

bool IsShapeGuard(MDefinition* def);

// A load of one word, at an offset within the largest object.
bool IsSelectableLoad(MDefinition* def);

// What the users of a shape guard's result rely on, from least to most.
enum class Reliance { Nothing, Class, Layout, Shape };

struct Reliances {
  Reliance strongest = Reliance::Nothing;

  // The one user that relies on anything, if there is just one.
  MDefinition* onlyUser = nullptr;

  explicit Reliances(MDefinition* shapeGuard);
};

}  // namespace spectre
}  // namespace js::jit

#endif  // jit_spectre_ion_Layout_h
