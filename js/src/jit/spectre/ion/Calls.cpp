/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Ion's calls of a function that is not known, such as a cached getter.
//
// Invariant: as in rules/Frames.h.
//
// Upstream sends these through its generic stub, which pads the arguments.
// There a wrong path has to poison the stack pointer, and the whole callee
// waits for that. Here a scripted callee that has its arguments is called in
// place:
//
//     mov    script, [callee + ...]
//     cmp    [callee + formals], arguments
//     ja     stub
//     cmova  script, zero
//     call   [script]
//
// Why it is safe on a mispredicted path: no target is computed for a callee
// with more formals. So this call has never had one, and none is predicted for
// it. That does not hold for the stub's jump, which all counts of arguments
// share.

#include "jit/CodeGenerator.h"
#include "jit/IonGenericCallStub.h"
#include "jit/JitRuntime.h"
#include "jit/MIR.h"
#include "jit/MIRGraph.h"
#include "jit/spectre/ion/Emitter.h"
#include "jit/spectre/ion/Rewrites.h"
#include "jit/spectre/rules/Frames.h"
#include "vm/JSFunction.h"

#include "jit/MacroAssembler-inl.h"
#include "jit/shared/CodeGenerator-shared-inl.h"

namespace js::jit::spectre {

// The guards that an inline cache for any scripted function has.
static bool IsGuardedAsScripted(MDefinition* callee) {
  if (!callee->isGuardFunctionKind() ||
      !callee->toGuardFunctionKind()->bailOnEquality() ||
      callee->toGuardFunctionKind()->expected() !=
          FunctionFlags::ClassConstructor) {
    return false;
  }
  MDefinition* function = callee->getOperand(0);
  return function->isGuardFunctionFlags() &&
         function->toGuardFunctionFlags()->expectedFlags() ==
             FunctionFlags::HasJitEntryFlags();
}

static bool IsEmittedInPlace(MCall* call) {
  return !call->getSingleTarget() && !call->isConstructing() &&
         call->numActualArgs() < UINT16_MAX;
}

// A guard's poison makes the call's own loads wait, where the call's checks can
// share one load. Guards that have left a loop, or serve more than this, stay.
void FoldCalleeGuards(MCall* call) {
  if (!IsEmittedInPlace(call) || !call->maybeCrossRealm() ||
      !IsGuardedAsScripted(call->getCallee())) {
    return;
  }
  MInstruction* kind = call->getCallee()->toInstruction();
  MInstruction* flags = kind->getOperand(0)->toInstruction();
  MBasicBlock* block = call->block();
  if (kind->hasOneUse() && flags->hasOneUse() && kind->block() == block &&
      flags->block() == block) {
    // replaceCallee() takes no phi.
    call->replaceOperand(call->indexOf(*kind->usesBegin()),
                         flags->getOperand(0));
    block->discard(kind);
    block->discard(flags);
  }
}

// Yields the |script| of |callee|, and its word of |flags| and formals. Its
// |mir|, if it has any, tells what has been checked already.
static void LoadScriptedCallee(MacroAssembler& masm, MDefinition* mir,
                               Register callee, Register script, Register flags,
                               Label* other) {
  bool isGuarded = mir && IsGuardedAsScripted(mir);
  if (!isGuarded && !(mir && mir->isGuardToFunction())) {
    masm.branchTestObjIsFunctionNoSpectreMitigations(Assembler::NotEqual,
                                                     callee, flags, other);
    SPECTRE_POISON(masm, Object, Assembler::NotEqual, callee);
  }
  masm.load32(Address(callee, JSFunction::offsetOfFlagsAndArgCount()), flags);
  if (!isGuarded) {
    masm.and32(Imm32(FunctionFlags::FUNCTION_KIND_MASK), flags, script);
    static_assert(FunctionFlags::FUNCTION_KIND_SHIFT == 0);
    masm.branch32(Assembler::Equal, script,
                  Imm32(FunctionFlags::ClassConstructor), other);
  }
  masm.loadPrivate(Address(callee, JSFunction::offsetOfJitInfoOrScript()),
                   script);
  if (!isGuarded) {
    masm.branchTest32(Assembler::Zero, flags,
                      Imm32(FunctionFlags::HasJitEntryFlags()), other);
    SPECTRE_POISON(masm, Object, Assembler::Zero, script);
    // A target may still be predicted, and would take its scope from there.
    SPECTRE_POISON(masm, Object, Assembler::Zero, callee);
  }
}

// The arguments begin |unusedStack| above the stack pointer, and the callee is
// where the stub takes it. A call keeps no register.
void Emitter::emitCall(LInstruction* lir, MDefinition* guardedCallee,
                       uint32_t argc, uint32_t unusedStack, bool changesRealm) {
  constexpr Register callee = IonGenericCallCalleeReg;
  constexpr Register flags = IonGenericCallArgcReg;
  constexpr Register code = CallTempReg0, realm = CallTempReg3;

  auto* generic =
      new (gen_.alloc()) LambdaOutOfLineCode([=, this](OutOfLineCode& ool) {
        masm.move32(Imm32(argc), IonGenericCallArgcReg);
        masm.freeStack(unusedStack);
        gen_.ensureOsiSpace();
        TrampolinePtr stub = gen_.gen->jitRuntime()->getIonGenericCallStub(
            IonGenericCallKind::Call);
        gen_.markSafepointAt(masm.callJit(stub), lir);
        masm.jump(ool.rejoin());
      });
  gen_.addOutOfLineCode(generic, lir->mirRaw()->toInstruction());

  // Every object has a realm, so that need not wait for the poisons below.
  if (changesRealm) {
    masm.loadObjShapeUnsafe(callee, realm);
    masm.loadPtr(Address(realm, Shape::offsetOfBaseShape()), realm);
    masm.loadPtr(Address(realm, BaseShape::offsetOfRealm()), realm);
  }
  LoadScriptedCallee(masm, guardedCallee, callee, code, flags,
                     generic->entry());
  masm.branch32(Assembler::AboveOrEqual, flags, FirstWithMoreFormals(argc),
                generic->entry());
  SPECTRE_POISON(masm, Index, Assembler::AboveOrEqual, code);

  if (changesRealm) {
    masm.switchToRealm(realm);
  }
  masm.loadPtr(Address(code, BaseScript::offsetOfJitCodeRaw()), code);
  masm.freeStack(unusedStack);
  masm.PushCalleeToken(callee, /* constructing = */ false);
  masm.Push(FrameDescriptor(FrameType::IonJS, argc));
  gen_.ensureOsiSpace();
  gen_.markSafepointAt(masm.callJit(code), lir);
  masm.bind(generic->rejoin());
}

bool Emitter::tryEmitScriptedCall(LCallGeneric* lir) {
  MCall* call = lir->mir();
  if (!IsEmittedInPlace(call) || !BeginSite(masm, Mitigation::Index)) {
    return false;
  }
  masm.checkStackAlignment();
  emitCall(lir, call->getCallee(), call->numActualArgs(),
           gen_.UnusedStackBytesForCall(call->paddedNumStackArgs()),
           call->maybeCrossRealm());
  if (call->maybeCrossRealm()) {
    masm.switchToRealm(gen_.gen->realm->realmPtr(), ReturnReg);
  }
  masm.setFramePushed(gen_.frameSize());
  gen_.emitRestoreStackPointerFromFP();
  return true;
}

bool Emitter::tryEmitGetterCall(LInstruction* lir) {
  if (!BeginSite(masm, Mitigation::Index)) {
    return false;
  }
  emitCall(lir, /* guardedCallee = */ nullptr, /* argc = */ 0,
           /* unusedStack = */ 0, /* changesRealm = */ true);
  return true;
}

}  // namespace js::jit::spectre
