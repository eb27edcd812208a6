/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Keeps the bits of a double from passing for a pointer, where Ion loads it
// from a buffer and where it boxes it.

#include <algorithm>

#include "jit/CodeGenerator.h"
#include "jit/MIR.h"
#include "jit/spectre/arch/Primitives.h"
#include "jit/spectre/ion/Emitter.h"
#include "jit/spectre/rules/NaNs.h"
#include "jit/spectre/rules/Precondition.h"

#include "jit/MacroAssembler-inl.h"
#include "jit/shared/CodeGenerator-shared-inl.h"

namespace js::jit::spectre {

namespace {
enum class Fate { Ends, Flows, Escapes };
}

// Whether |value| escapes through no user, nor through any that it flows into.
// A bailout may read it too, but no mispredicted path gets that far.
static bool NeverEscapes(MDefinition* value, Fate (*fateAt)(MDefinition*)) {
  // This bounds the time for each value.
  constexpr size_t MaxFlows = 16, MaxUses = 256;
  MDefinition* seen[1 + MaxFlows] = {value};
  size_t count = 1, uses = 0;
  for (size_t i = 0; i < count; i++) {
    for (MUseIterator use = seen[i]->usesBegin(); use != seen[i]->usesEnd();
         use++) {
      if (++uses > MaxUses) {
        return false;
      }
      if (!use->consumer()->isDefinition()) {
        continue;
      }
      MDefinition* user = use->consumer()->toDefinition();
      Fate fate = fateAt(user);
      if (fate == Fate::Ends ||
          std::find(seen, seen + count, user) != seen + count) {
        continue;
      }
      if (fate == Fate::Escapes || count == std::size(seen)) {
        return false;
      }
      seen[count++] = user;
    }
  }
  return true;
}

static Fate FateOfBox(MDefinition* user) {
  bool readsNumber =
      (user->isUnbox() || user->isToDouble()) && IsNumberType(user->type());
  return readsNumber ? Fate::Ends : user->isPhi() ? Fate::Flows : Fate::Escapes;
}

// Arithmetic hands on the bits of a NaN. So does a box: it may have no clamp,
// and a clamp spares a positive NaN, which can be negated later.
static Fate FateOfNaN(MDefinition* user) {
  using enum MDefinition::Opcode;
  switch (user->op()) {
    case Abs:
    case Add:
    case Div:
    case Mul:
    case Phi:
    case Sqrt:
    case Sub:
    case ToDouble:
    case ToFloat32:
      return Fate::Flows;
    case Compare:
    case StoreUnboxedScalar:
    case ToNumberInt32:
    case TruncateToInt32:
      return Fate::Ends;
    default:
      return Fate::Escapes;
  }
}

// Upstream clamps a double as it boxes it, so that its bits cannot pass for a
// pointer. Arithmetic needs that too: some CPUs forward a wrong result at
// first.
//
// Why no clamp is safe on a mispredicted path, for a box that is only read as a
// number: whatever its bits are, nothing takes them for a pointer.
bool Emitter::tryEmitBox(LBox* box) {
  if (box->type() != MIRType::Double || !BeginSite(masm, Mitigation::Value)) {
    return false;
  }
  FloatRegister input = ToFloatRegister(box->payload());
  Register output = ToRegister(box->getDef(0));
  if (Holds(Precondition::OnlyReadAsNumber,
            NeverEscapes(box->mirRaw(), FateOfBox))) {
    masm.moveDoubleToGPR64(input, Register64(output));
    return true;
  }
  return arch::TryBoxClamped(masm, input, output);
}

// A script chooses the bits of a NaN in a buffer, and a store into an object
// would box them as they are. The right path makes it canonical, out of line.
//
// Why no poison is safe on a mispredicted path, for a number that is only
// computed with: its bits end in a buffer, a compare or an int32.
bool Emitter::tryEmitFloatLoad(LLoadUnboxedScalar* lir) {
  Scalar::Type type = lir->mir()->storageType();
  bool isDouble = type == Scalar::Float64;
  if ((!isDouble && type != Scalar::Float32) ||
      !BeginSite(masm, Mitigation::Value)) {
    return false;
  }
  FloatRegister output = ToFloatRegister(lir->output());
  auto* nan =
      new (gen_.alloc()) LambdaOutOfLineCode([=, this](OutOfLineCode& ool) {
        isDouble ? masm.loadConstantDouble(JS::GenericNaN(), output)
                 : masm.loadConstantFloat32(float(JS::GenericNaN()), output);
        masm.jump(ool.rejoin());
      });
  gen_.addOutOfLineCode(nan, lir->mir());

  CodeGenerator::ToAddressOrBaseIndex(ToRegister(lir->elements()), lir->index(),
                                      type)
      .match([&](const auto& source) {
        if (isDouble) {
          masm.loadDouble(source, output);
          masm.branchDouble(Assembler::DoubleUnordered, output, output,
                            nan->entry());
        } else {
          masm.loadFloat32(source, output);
          masm.branchFloat(Assembler::DoubleUnordered, output, output,
                           nan->entry());
        }
      });
  if (!Holds(Precondition::OnlyComputedWith,
             NeverEscapes(lir->mir(), FateOfNaN))) {
    PoisonNaN(masm, output, isDouble);
  }
  masm.bind(nan->rejoin());
  return true;
}

}  // namespace js::jit::spectre
