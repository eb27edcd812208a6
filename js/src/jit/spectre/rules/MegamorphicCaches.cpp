/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/rules/MegamorphicCaches.h"

#include <bit>
#include <type_traits>

#include "jit/spectre/rules/Poison.h"
#include "vm/Caches.h"
#include "vm/NativeObject.h"

#include "jit/ABIFunctionList-inl.h"
#include "jit/MacroAssembler-inl.h"

namespace js::jit::spectre {

namespace {

template <typename Cache>
class MOZ_STACK_CLASS Lookup : public CachedAccess {
  MacroAssembler& masm;
  Label otherKey_, haveKey_;

  void loadKey(Register id, Register hash);
  void findEntry(Register hash, Register cache);

 public:
  using Entry = typename Cache::Entry;
  Label miss;

  // Yields the slot's |index|, with no poison yet. It leaves zero in |temp| and
  // in the flags, unless the entry is stale or for another shape.
  Lookup(MacroAssembler& masm, const CachedAccess& access);

  Address field(size_t offset) const { return Address(entry, offset); }

  // Yields in |slots| what |index| counts from. It writes the flags.
  void pickSlots(Register holder, Register slots);

  // To follow a jump. The code falls through from here on a miss.
  void finish();
};

template <typename Cache>
Lookup<Cache>::Lookup(MacroAssembler& masm, const CachedAccess& access)
    : CachedAccess(access), masm(masm) {
  Register id = index, cache = temp;
  loadKey(id, temp);
  findEntry(temp, cache);
  masm.branchPtr(Assembler::NotEqual, field(Entry::offsetOfKey()), id, &miss);

  masm.load32(field(Entry::offsetOfSlotOffset()), index);
  masm.rshift32(Imm32(TaggedSlotOffset::OffsetShift + ValueShift), index);

  arch::Scratch other(masm);
  masm.load16ZeroExtend(Address(cache, Cache::offsetOfGeneration()), temp);
  masm.load16ZeroExtend(field(Entry::offsetOfGeneration()), other);
  masm.xor32(other, temp);
  masm.loadObjShapeUnsafe(object, other);
  masm.subPtr(field(Entry::offsetOfShape()), other);
  masm.orPtr(other, temp);
  masm.branchTestPtr(Assembler::NonZero, temp, temp, &miss);
}

// A string that is no atom may end before the hash. That load's address is the
// string plus a small constant, and what it reads reaches only the poison.
template <typename Cache>
void Lookup<Cache>::loadKey(Register id, Register hash) {
  static_assert(NormalAtom::offsetOfHash() == FatInlineAtom::offsetOfHash());
  const Address atomHash(id, NormalAtom::offsetOfHash());
  key.match(
      [&](PropertyKey constant) {
        masm.movePropertyKey(constant, id);
        masm.move32(Imm32(HashPropertyKeyThreadSafe(constant)), hash);
      },
      [&](Register atom) {
        masm.movePtr(atom, id);
        masm.load32(atomHash, hash);
      },
      [&](ValueOperand value) {
        masm.fallibleUnboxString(value, id, &otherKey_);
        masm.branchTest32(Assembler::Zero,
                          Address(id, JSString::offsetOfFlags()),
                          Imm32(StringFlags::ATOM_BIT), &otherKey_);
        masm.load32(atomHash, hash);
        SPECTRE_POISON(masm, String, Assembler::Zero, hash);
        masm.bind(&haveKey_);
      });
}

// As Cache::getEntry() does. |cache| may be |hash|.
template <typename Cache>
void Lookup<Cache>::findEntry(Register hash, Register cache) {
  masm.loadObjShapeUnsafe(object, entry);
  {
    arch::Scratch high(masm);
    masm.rshiftPtr(Imm32(Cache::ShapeHashShift2), entry, high);
    masm.rshiftPtr(Imm32(Cache::ShapeHashShift1), entry);
    masm.xor32(high, entry);
  }
  masm.add32(hash, entry);
  masm.and32(Imm32(Cache::NumEntries - 1), entry);

  constexpr size_t Words = sizeof(Entry) / sizeof(void*);
  if constexpr (std::is_same_v<Cache, MegamorphicCache>) {
    static_assert(Words == 3);
    masm.loadMegamorphicCache(cache);
    masm.computeEffectiveAddress(BaseIndex(entry, entry, TimesTwo), entry);
  } else {
    static_assert(std::has_single_bit(Words));
    masm.loadMegamorphicSetPropCache(cache);
    masm.lshift32(Imm32(std::countr_zero(Words)), entry);
  }
  masm.computeEffectiveAddress(
      BaseIndex(cache, entry, ScalePointer, Cache::offsetOfEntries()), entry);
}

template <typename Cache>
void Lookup<Cache>::pickSlots(Register holder, Register slots) {
  masm.loadPtr(Address(holder, NativeObject::offsetOfSlots()), slots);
  masm.test32(field(Entry::offsetOfSlotOffset()),
              Imm32(TaggedSlotOffset::IsFixedSlotFlag));
  arch::MoveIf(masm, Assembler::NonZero, holder, slots);
}

template <typename Cache>
void Lookup<Cache>::finish() {
  if (key.template is<ValueOperand>()) {
    Label noEntry;
    masm.bind(&otherKey_);
    masm.loadAtomOrSymbolAndHash(key.template as<ValueOperand>(), index, temp,
                                 &noEntry);
    masm.jump(&haveKey_);
    masm.bind(&noEntry);
    masm.movePtr(ImmWord(0), entry);
  }
  masm.bind(&miss);
}

}  // namespace

bool TryLoadCached(MacroAssembler& masm, const CachedAccess& access,
                   ValueOperand output, Label* hitGetter) {
  if (!BeginSite(masm, Mitigation::Object)) {
    return false;
  }
  using Entry = MegamorphicCacheEntry;
  Lookup<MegamorphicCache> lookup(masm, access);
  Register index = lookup.index, hops = lookup.temp, slots = lookup.temp;
  Address hopsAndKind = lookup.field(Entry::offsetOfHopsAndKind());
  SPECTRE_POISON_INDEX(masm, Object, Assembler::NonZero, index);

  Label found, notOwnData, missing;
  {
    arch::Scratch holder(masm);
    masm.movePtr(lookup.object, holder);
    masm.load8ZeroExtend(hopsAndKind, hops);
    masm.branchTest32(Assembler::NonZero, hops, hops, &notOwnData);

    // Every edge that leads here has the flags of the hops that are left.
    masm.bind(&found);
    SPECTRE_POISON_INDEX(masm, Object, Assembler::NonZero, index);
    lookup.pickSlots(holder, slots);
    masm.loadValue(BaseValueIndex(slots, index), output);
    if (hitGetter) {
      masm.load8ZeroExtend(hopsAndKind, hops);
      masm.branchTest32(Assembler::NonZero, hops,
                        Imm32(Entry::NonDataPropertyFlag), hitGetter);
    }
    masm.jump(lookup.hit);

    masm.bind(&notOwnData);
    masm.branch32(Assembler::Equal, hops,
                  Imm32(Entry::NumHopsForMissingProperty), &missing);
    masm.branch32(Assembler::Above, hops,
                  Imm32(hitGetter ? Entry::MaxHopsForGetterProperty
                                  : Entry::MaxHopsForDataProperty),
                  &lookup.miss);
    SPECTRE_POISON_INDEX(masm, Object, Assembler::Above, index);
    if (hitGetter) {
      masm.and32(Imm32(~Entry::NonDataPropertyFlag), hops);
      masm.branchTest32(Assembler::Zero, hops, hops, &found);
    }
    Label next;
    masm.bind(&next);
    masm.loadObjProto(holder, holder);
    masm.branchSub32(Assembler::NonZero, Imm32(1), hops, &next);
    masm.jump(&found);
  }

  masm.bind(&missing);
  masm.moveValue(UndefinedValue(), output);
  masm.jump(lookup.hit);
  lookup.finish();
  return true;
}

using StoreLookup = Lookup<MegamorphicSetPropCache>;

// Turns the slot's index into its address.
static Address FindSlot(MacroAssembler& masm, StoreLookup& lookup) {
  arch::Scratch slots(masm);
  lookup.pickSlots(lookup.object, slots);
  masm.computeEffectiveAddress(BaseValueIndex(slots, lookup.index),
                               lookup.index);
  return Address(lookup.index, 0);
}

// Falls through with the flags at Zero if the slots have grown.
static void GrowSlots(MacroAssembler& masm, StoreLookup& lookup,
                      const LiveRegisterSet& live) {
  Register capacity = lookup.temp, result = lookup.temp, cx = lookup.index;
  masm.load16ZeroExtend(lookup.field(StoreLookup::Entry::offsetOfNewCapacity()),
                        capacity);

  LiveRegisterSet saved;
  saved.set() = RegisterSet::Intersect(live.set(), RegisterSet::Volatile());
  for (Register needed : {lookup.object, lookup.index, lookup.entry}) {
    saved.addUnchecked(needed);
  }
  saved.takeUnchecked(result);
  masm.PushRegsInMask(saved);

  using Fn = bool (*)(JSContext*, NativeObject*, uint32_t);
  masm.setupUnalignedABICall(cx);
  masm.loadJSContext(cx);
  masm.passABIArg(cx);
  masm.passABIArg(lookup.object);
  masm.passABIArg(capacity);
  masm.callWithABI<Fn, NativeObject::growSlotsPure>();
  masm.storeCallBoolResult(result);

  masm.PopRegsInMask(saved);
  masm.branch32(Assembler::NotEqual, result, Imm32(1), &lookup.miss);
}

// To add a property, the new shape is poisoned and not the object. That would
// hold back the shape's address, so that the next store's load of it overtakes,
// and has to be undone.
bool TryStoreCached(MacroAssembler& masm, const CachedAccess& access,
                    ValueOperand value, const LiveRegisterSet& live,
                    EmitPreBarrier emitPreBarrier) {
  if (!BeginSite(masm, Mitigation::Object)) {
    return false;
  }
  StoreLookup lookup(masm, access);
  using Entry = StoreLookup::Entry;
  Register index = lookup.index, isWrong = lookup.temp, shape = lookup.temp;
  Address newShape = lookup.field(Entry::offsetOfAfterShape());

  Label exists, mustGrow, hasRoom;
  masm.branchPtr(Assembler::Equal, newShape, ImmWord(0), &exists);
  PoisonWith(masm, Mitigation::Object, Assembler::Equal, 1, isWrong);
  {
    arch::Scratch either(masm);
    masm.load16ZeroExtend(lookup.field(Entry::offsetOfNewCapacity()), either);
    masm.orPtr(isWrong, either);
    masm.branchTestPtr(Assembler::NonZero, either, either, &mustGrow);
  }
  masm.bind(&hasRoom);
  masm.loadPtr(newShape, shape);
  // Not null, which as a shape would match the cache's empty entries.
  SPECTRE_POISON_BUFFER(masm, Object, Assembler::NonZero, shape);
  SPECTRE_POISON_INDEX(masm, Object, Assembler::NonZero, index);
  Address slot = FindSlot(masm, lookup);
  masm.storeObjShape(shape, lookup.object,
                     [=](MacroAssembler& masm, const Address& old) {
                       emitPreBarrier(masm, old, MIRType::Shape);
                     });
  masm.storeValue(value, slot);
  masm.jump(lookup.hit);

  masm.bind(&mustGrow);
  masm.testPtr(isWrong, isWrong);
  SPECTRE_POISON(masm, Object, Assembler::NonZero, lookup.object);
  GrowSlots(masm, lookup, live);
  masm.jump(&hasRoom);

  masm.bind(&exists);
  SPECTRE_POISON_INDEX(masm, Object, Assembler::NotEqual, index);
  masm.testPtr(isWrong, isWrong);
  SPECTRE_POISON_INDEX(masm, Object, Assembler::NonZero, index);
  slot = FindSlot(masm, lookup);
  masm.guardedCallPreBarrier(slot, MIRType::Value);
  masm.storeValue(value, slot);
  masm.jump(lookup.hit);

  lookup.finish();
  return true;
}

}  // namespace js::jit::spectre
