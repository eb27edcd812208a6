/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Each decoy is as small as its kind allows, so that an access meant for the
// real cell falls outside it. Fields that another kind of cell would take for a
// pointer hold a forged one.

#include "jit/spectre/tools/checker/Decoys.h"

#include <algorithm>

#include "builtin/DataViewObject.h"
#include "builtin/MapObject.h"
#include "js/Wrapper.h"
#include "vm/ArgumentsObject.h"
#include "vm/ArrayObject.h"
#include "vm/EnvironmentObject.h"
#include "vm/JSFunction.h"
#include "vm/PlainObject.h"
#include "vm/ProxyObject.h"
#include "vm/StringType.h"
#include "vm/TypedArrayObject.h"
#include "wasm/WasmGcObject.h"

namespace js::jit::spectre::tools {

namespace {

class Builder {
  // The zone begins with what passes for the header of a chunk.
  static constexpr uint64_t FirstCell = 0x10000, CellStride = 0x400;
  static constexpr uint64_t ShapeArea = 1 << 28, CharsArea = 1 << 30,
                            ElementsArea = uint64_t(1) << 31;
  static constexpr uint32_t LongLength = 1 << 27;

  Memory& memory_;
  Heap& heap_;
  const uint64_t real_;
  uint64_t next_;

  uint64_t allocate(Extent::Kind kind = Extent::Kind::Unknown) {
    next_ += CellStride;
    memory_.poke(next_ - 8, Heap::DecoyMark | uint64_t(kind));
    return next_;
  }

  // Whatever is loaded from a decoy depends on the variation.
  template <typename T>
  void set(uint64_t address, T value) {
    memory_.poke(address, value, Tag{.taint = Tag::Varied});
  }

  uint64_t copy(uint64_t to, uint64_t from, size_t size) {
    for (size_t offset = 0; offset < size; offset += 8) {
      set(to + offset, memory_.peek(from + offset));
    }
    return to;
  }

  uint64_t clone() {
    return copy(allocate(Extent::Kind::Object), real_,
                heap_.extentAt(real_).end - real_);
  }

  // It shares the low bits of the real shape's address, and so the real shape's
  // entries in the engine's caches.
  uint64_t newShape(const JSClass* clasp, Shape::Kind kind, size_t fixedSlots) {
    size_t span = JSCLASS_RESERVED_SLOTS(clasp);
    uint64_t realShape = memory_.peek(real_);
    uint64_t base =
        copy(allocate(), memory_.peek(realShape), sizeof(BaseShape));
    set(base + BaseShape::offsetOfClasp(), clasp);
    uint64_t shape = copy(memory_.decoyZone + ShapeArea + realShape % ShapeArea,
                          realShape, sizeof(NativeShape));
    set(shape + Shape::offsetOfBaseShape(), base);
    // It caches another shape, and no iterator.
    set(shape + Shape::offsetOfCachePtr(), memory_.forgedAddress());
    set(shape + Shape::offsetOfImmutableFlags(),
        uint32_t(uint32_t(kind) << Shape::kindShift() |
                 fixedSlots << NativeShape::fixedSlotsShift() |
                 span << SlotSpanShift));
    return shape;
  }

  uint64_t newNative(const JSClass* clasp, size_t fixedSlots) {
    uint64_t object = allocate(Extent::Kind::Object);
    set(object, newShape(clasp, Shape::Kind::Shared, fixedSlots));
    set(object + NativeObject::offsetOfSlots(), emptyObjectSlots);
    set(object + NativeObject::offsetOfElements(), emptyObjectElements);
    return object;
  }

  uint64_t newArray(uint32_t initialized, uint32_t length) {
    if (heap_.classOf(real_) != &ArrayObject::class_) {
      return 0;
    }
    uint64_t array = clone(), elements = memory_.decoyZone + ElementsArea;
    set(elements + ObjectElements::offsetOfInitializedLength(), initialized);
    set(elements + ObjectElements::offsetOfCapacity(), initialized);
    set(elements + ObjectElements::offsetOfLength(), length);
    set(elements, Int32Value(0).asRawBits());
    set(array + NativeObject::offsetOfElements(), elements);
    return array;
  }

  uint32_t realLength() {
    return memory_.peek<uint32_t>(real_ + JSString::offsetOfLength());
  }

  uint32_t realEncoding() {
    return memory_.peek<uint32_t>(real_ + JSString::offsetOfFlags()) &
           StringFlags::LATIN1_CHARS_BIT;
  }

  uint64_t newString(uint32_t flags, uint32_t length, uint64_t firstField) {
    uint64_t string = allocate(Extent::Kind::String);
    set(string + JSString::offsetOfFlags(), flags);
    set(string + JSString::offsetOfLength(), length);
    set(string + StringCharsOffset, firstField);
    set(string + RopeRightOffset, memory_.forgedAddress());
    return string;
  }

  uint64_t newLinear(uint32_t encoding, uint32_t length) {
    return newString(StringFlags::INIT_LINEAR_FLAGS | encoding, length,
                     memory_.decoyZone + CharsArea);
  }

  uint64_t newInline(uint32_t length) {
    return newString(StringFlags::INIT_THIN_INLINE_FLAGS | realEncoding(),
                     length, memory_.forgedAddress());
  }

  uint32_t inlineCapacity() {
    return realEncoding() ? JSThinInlineString::MAX_LENGTH_LATIN1
                          : JSThinInlineString::MAX_LENGTH_TWO_BYTE;
  }

 public:
  Builder(Memory& memory, Heap& heap, uint64_t real)
      : memory_(memory),
        heap_(heap),
        real_(real),
        next_(memory.decoyZone + FirstCell) {
    // Barriers take the same path as for the real cell.
    constexpr size_t Offset = gc::ChunkStoreBufferOffset;
    memory.poke(memory.decoyZone + Offset,
                memory.peek((real & ~gc::ChunkMask) + Offset));
    heap.noteChangeOf(real);
  }

  uint64_t otherShape() {
    const JSClass* clasp = heap_.classOf(real_);
    if (!clasp->isNativeObject()) {
      return 0;
    }
    size_t reserved = JSCLASS_RESERVED_SLOTS(clasp);
    size_t fixed = heap_.fixedSlotsOf(real_);
    uint64_t object = clone();
    set(object,
        newShape(clasp, Shape::Kind::Shared, std::min(fixed, reserved)));
    if (reserved <= fixed) {
      set(object + NativeObject::offsetOfSlots(), emptyObjectSlots);
    }
    return object;
  }

  uint64_t withoutProperties() {
    uint64_t object = otherShape();
    if (object) {
      const JSClass* clasp = heap_.classOf(real_);
      size_t fixed = heap_.fixedSlotsOf(real_);
      set(object, newShape(clasp, Shape::Kind::Shared, fixed));
      size_t inUse = heap_.fixedSlotsInUse(real_);
      memory_.poke(object + Heap::DecoyFormerSlotsOffset, uint64_t(inUse));
      for (size_t i = JSCLASS_RESERVED_SLOTS(clasp); i < inUse; i++) {
        set(object + NativeObject::getFixedSlotOffset(i),
            UndefinedValue().asRawBits());
      }
    }
    return object;
  }

  uint64_t emptied() {
    const JSClass* clasp = heap_.classOf(real_);
    uint64_t object = clone();
    if (clasp == &WasmArrayObject::class_) {
      set(object + WasmArrayObject::offsetOfNumElements(), uint32_t(0));
    } else if (IsTypedArrayClass(clasp) ||
               clasp == &FixedLengthDataViewObject::class_ ||
               clasp == &ResizableDataViewObject::class_) {
      set(object + ArrayBufferViewObject::lengthOffset(), uint64_t(0));
    } else if (clasp == &MappedArgumentsObject::class_ ||
               clasp == &UnmappedArgumentsObject::class_) {
      set(object + ArgumentsObject::getInitialLengthSlotOffset(), uint32_t(0));
      set(object + ArgumentsObject::getDataSlotOffset(), allocate());
    } else if (clasp == &MapObject::class_ || clasp == &SetObject::class_) {
      // It has no buffer before its first entry.
      for (size_t pointer :
           {MapObject::offsetOfHashTable(), MapObject::offsetOfData(),
            MapObject::offsetOfHashCodeScrambler()}) {
        set(object + pointer, uint64_t(0));
      }
      for (size_t number :
           {MapObject::offsetOfDataLength(), MapObject::offsetOfLiveCount(),
            MapObject::offsetOfHashShift()}) {
        set(object + number, uint32_t(0));
      }
    } else if (clasp->isNativeObject() &&
               memory_.peek(real_ + NativeObject::offsetOfElements()) !=
                   uint64_t(emptyObjectElements)) {
      set(object + NativeObject::offsetOfElements(), emptyObjectElements);
    } else {
      return 0;
    }
    return object;
  }

  uint64_t fullArray() { return newArray(1, 1); }
  uint64_t longArray() { return newArray(LongLength, LongLength); }
  uint64_t unfilledArray() { return newArray(1, 4); }

  uint64_t narrowerElements() {
    const JSClass* clasp = heap_.classOf(real_);
    if (!IsTypedArrayClass(clasp)) {
      return 0;
    }
    // Each kind of typed array has its classes in the order of their types.
    const JSClass* bytes = clasp - GetTypedArrayClassType(clasp) + Scalar::Int8;
    uint64_t array = clone();
    set(array, newShape(bytes, Shape::Kind::Shared, heap_.fixedSlotsOf(real_)));
    return bytes == clasp ? 0 : array;
  }

  // Some tests of a class compare its address with both ends of a range.
  uint64_t hostObject() {
    static const JSClass* clasp = new JSClass{"Host"};
    return newNative(clasp, 0);
  }

  uint64_t plainObject() { return newNative(&PlainObject::class_, 0); }

  uint64_t proxy() {
    uint64_t object = allocate(Extent::Kind::Object);
    set(object, newShape(&ProxyClass, Shape::Kind::Proxy, 0));
    for (size_t offset = 8; offset < ProxyObject::offsetOfReservedSlot(1);
         offset += 8) {
      set(object + offset, memory_.forgedAddress());
    }
    set(object + ProxyObject::offsetOfHandler(), &Wrapper::singleton);
    set(object + ProxyObject::offsetOfPrivateSlot(), NullValue().asRawBits());
    return object;
  }

  uint64_t nativeFunction() {
    if (!heap_.classOf(real_)->isJSFunction()) {
      return 0;
    }
    uint64_t function = clone();
    set(function + JSFunction::offsetOfFlagsAndArgCount(),
        uint16_t(FunctionFlags::NATIVE_FUN));
    set(function + JSFunction::offsetOfNativeOrEnv(), memory_.forgedAddress());
    set(function + JSFunction::offsetOfJitInfoOrScript(),
        memory_.forgedAddress());
    return function;
  }

  uint64_t otherClosure() {
    uint64_t function = nativeFunction();
    if (function) {
      uint64_t scope = newNative(&CallObject::class_, 0);
      set(function + JSFunction::offsetOfNativeOrEnv(),
          JSVAL_SHIFTED_TAG_OBJECT | scope);
    }
    return function;
  }

  // Its parent type if it has one, since code may know that much statically.
  uint64_t otherWasmType() {
    const wasm::SuperTypeVector* type = heap_.wasmTypeOf(real_);
    if (!type->typeDef() || !type->typeDef()->isStructType()) {
      return 0;
    }
    uint64_t object = clone();
    const wasm::TypeDef* parent = type->typeDef()->superTypeDef();
    uint64_t other = parent ? uint64_t(parent->superTypeVector()) : allocate();
    if (!parent) {
      set(other + wasm::SuperTypeVector::offsetOfLength(), type->length());
    }
    set(object + WasmGcObject::offsetOfSuperTypeVector(), other);
    return object;
  }

  uint64_t otherEncoding() {
    return newLinear(realEncoding() ^ StringFlags::LATIN1_CHARS_BIT,
                     realLength());
  }

  uint64_t rope() {
    if (realLength() < 2) {
      return 0;
    }
    uint64_t left = newLinear(realEncoding(), 1);
    uint64_t right = newLinear(realEncoding(), realLength() - 1);
    uint64_t string = newString(realEncoding(), realLength(), left);
    set(string + RopeRightOffset, right);
    return string;
  }

  uint64_t inlineOfSameLength() {
    return realLength() <= inlineCapacity() ? newInline(realLength()) : 0;
  }
  // Earlier code may have established that the real string is an atom.
  template <uint64_t (Builder::*Build)()>
  uint64_t keepingAtom() {
    auto flagsOf = [&](uint64_t string) {
      return memory_.peek<uint32_t>(string + JSString::offsetOfFlags());
    };
    uint64_t string = (this->*Build)();
    if (string) {
      set(string + JSString::offsetOfFlags(),
          uint32_t(flagsOf(string) | (flagsOf(real_) & StringFlags::ATOM_BIT)));
    }
    return string;
  }

  uint64_t fullInline() { return newInline(inlineCapacity()); }
  uint64_t emptyString() { return newLinear(realEncoding(), 0); }
};

template <uint64_t (Builder::*Build)()>
Decoy Make(const char* description) {
  return {description, [](Memory& memory, Heap& heap, uint64_t real) {
            return (Builder(memory, heap, real).*Build)();
          }};
}

}  // namespace

std::vector<Decoy> DecoysFor(Heap& heap, const Extent& cell, bool isUnchecked) {
  std::vector<Decoy> decoys;
  if (cell.kind == Extent::Kind::String) {
    const char *encoded = "a string of the other encoding",
               *inlined = "an inline string";
    if (!isUnchecked) {
      decoys = {
          Make<&Builder::keepingAtom<&Builder::otherEncoding>>(encoded),
          Make<&Builder::keepingAtom<&Builder::inlineOfSameLength>>(inlined)};
    } else {
      decoys.insert(decoys.end(),
                    {Make<&Builder::otherEncoding>(encoded),
                     Make<&Builder::inlineOfSameLength>(inlined),
                     Make<&Builder::rope>("a rope"),
                     Make<&Builder::fullInline>("a longer inline string"),
                     Make<&Builder::emptyString>("an empty string")});
    }
  } else if (cell.kind != Extent::Kind::Object) {
    return {};
  } else if (heap.wasmTypeOf(cell.begin)) {
    decoys = {Make<&Builder::otherWasmType>("a struct of another type"),
              Make<&Builder::emptied>("an empty array")};
    decoys.front().needsCast = true;
    decoys.back().changesWasmLength = true;
  } else {
    decoys = {Make<&Builder::otherShape>("an object of another shape")};
    decoys.back().hasOtherLayout = true;
    if (!isUnchecked) {
      decoys.push_back(Make<&Builder::withoutProperties>(
          "the object without its properties"));
    } else {
      decoys.insert(
          decoys.end(),
          {Make<&Builder::emptied>("an empty array"),
           Make<&Builder::fullArray>("a full array of one element"),
           Make<&Builder::longArray>("a long array"),
           Make<&Builder::unfilledArray>(
               "an array that is longer than its elements"),
           Make<&Builder::hostObject>("an object of an embedder's class"),
           Make<&Builder::narrowerElements>("a typed array of bytes"),
           Make<&Builder::plainObject>("an object of another class"),
           Make<&Builder::proxy>("a proxy"),
           Make<&Builder::otherClosure>("another function")});
    }
  }
  return decoys;
}

Decoy HostObjectDecoy() {
  return Make<&Builder::plainObject>("an object of the host");
}

bool IsStaticScope(Heap& heap, const Extent& cell) {
  if (cell.kind != Extent::Kind::Object) {
    return false;
  }
  const JSClass* clasp = heap.classOf(cell.begin);
  return clasp == &CallObject::class_ ||
         clasp == &VarEnvironmentObject::class_ ||
         clasp == &ModuleEnvironmentObject::class_ ||
         clasp == &LexicalEnvironmentObject::class_;
}

}  // namespace js::jit::spectre::tools
