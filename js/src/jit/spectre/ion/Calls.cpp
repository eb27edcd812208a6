/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Ion's calls of a function that is not known.
//
// Invariant: as in rules/Frames.h.
//
// Upstream sends these through its generic stub, which pads the arguments.
// There a wrong path has to poison the stack pointer, and the whole callee
// waits for that. Here a scripted callee that has its arguments is called in
// place:
//
//     cmp    [callee + formals], arguments
//     ja     stub
//     cmova  callee, zero
//     mov    code, [callee + ...]
//     call   code
//
// Why it is safe on a mispredicted path: no target is computed for a callee
// with more formals. So this call has never had one, and none is predicted for
// it. That does not hold for the stub's jump, which all counts of arguments
// share.

#include "jit/CodeGenerator.h"
#include "jit/JitRuntime.h"
#include "jit/MIR.h"
#include "jit/spectre/ion/Emitter.h"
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

// The same checks as those, and as the stub's. It leaves the word of |flags|
// and formals, which a load after the last poison would have to wait for.
static void GuardAsScripted(MacroAssembler& masm, Register callee,
                            Register flags, Label* other) {
  masm.branchTestObjIsFunctionNoSpectreMitigations(Assembler::NotEqual, callee,
                                                   flags, other);
  SPECTRE_POISON(masm, Object, Assembler::NotEqual, callee);
  masm.branchFunctionKind(Assembler::Equal, FunctionFlags::ClassConstructor,
                          callee, flags, other);
  masm.load32(Address(callee, JSFunction::offsetOfFlagsAndArgCount()), flags);
  masm.branchTest32(Assembler::Zero, flags,
                    Imm32(FunctionFlags::HasJitEntryFlags()), other);
  SPECTRE_POISON(masm, Object, Assembler::Zero, callee);
}

bool Emitter::tryEmitScriptedCall(LCallGeneric* call) {
  uint32_t argc = call->numActualArgs();
  if (call->isConstructing() || argc >= UINT16_MAX ||
      !BeginSite(masm, Mitigation::Index)) {
    return false;
  }
  Register callee = ToRegister(call->getCallee());
  Register temp = ToRegister(call->getArgc());
  uint32_t unusedStack =
      gen_.UnusedStackBytesForCall(call->mir()->paddedNumStackArgs());

  auto* generic =
      new (gen_.alloc()) LambdaOutOfLineCode([=, this](OutOfLineCode& ool) {
        masm.move32(Imm32(argc), temp);
        masm.freeStack(unusedStack);
        gen_.ensureOsiSpace();
        TrampolinePtr stub = gen_.gen->jitRuntime()->getIonGenericCallStub(
            IonGenericCallKind::Call);
        gen_.markSafepointAt(masm.callJit(stub), call);
        masm.jump(ool.rejoin());
      });
  gen_.addOutOfLineCode(generic, call->mir());

  masm.checkStackAlignment();
  if (IsGuardedAsScripted(call->mir()->getCallee())) {
    masm.load32(Address(callee, JSFunction::offsetOfFlagsAndArgCount()), temp);
  } else {
    GuardAsScripted(masm, callee, temp, generic->entry());
  }
  masm.branch32(Assembler::AboveOrEqual, temp, FirstWithMoreFormals(argc),
                generic->entry());
  SPECTRE_POISON(masm, Index, Assembler::AboveOrEqual, callee);

  bool changesRealm = call->mir()->maybeCrossRealm();
  if (changesRealm) {
    masm.switchToObjectRealm(callee, temp);
  }
  masm.loadJitCodeRaw(callee, temp);
  masm.freeStack(unusedStack);
  masm.PushCalleeToken(callee, /* constructing = */ false);
  masm.Push(FrameDescriptor(FrameType::IonJS, argc));
  gen_.ensureOsiSpace();
  gen_.markSafepointAt(masm.callJit(temp), call);

  masm.bind(generic->rejoin());
  if (changesRealm) {
    masm.switchToRealm(gen_.gen->realm->realmPtr(), ReturnReg);
  }
  masm.setFramePushed(gen_.frameSize());
  gen_.emitRestoreStackPointerFromFP();
  return true;
}

}  // namespace js::jit::spectre
