/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/arch/x64/IndirectBranches.h"

#include "jit/Assembler.h"
#include "jit/spectre/arch/x64/Fences.h"
#include "jit/spectre/arch/x64/Randpoline.h"

namespace js::jit::spectre {

using X86Encoding::JmpDst;
using X86Encoding::JmpSrc;
using X86Encoding::RegisterID;

static constexpr size_t CallLength = 5, MoveImmediateLength = 10;

static size_t RetpolineLength() { return 17 + 4 * FenceLength(); }

// A return is predicted from the calls that the CPU has seen, so the wrong path
// is the loop. JIT code keeps nothing below the stack pointer.
static void EmitRetpoline(AssemblerX86Shared& masm, RegisterID target) {
  auto& encoder = masm.spectreEncoder();
  size_t start = masm.size();
  JmpSrc call = encoder.call();
  JmpDst loop = encoder.label();
  encoder.pause();
  encoder.lfence();
  encoder.jmp_i(loop);
  encoder.linkJump(call, encoder.label());
  encoder.movq_rm(target, 0, X86Encoding::rsp);
  encoder.ret();
  MOZ_RELEASE_ASSERT(masm.oom() || masm.size() - start == RetpolineLength());
}

// For a call to come back to, since the call itself has to come last.
static JmpDst EmitSkippedRetpoline(AssemblerX86Shared& masm,
                                   RegisterID target) {
  auto& encoder = masm.spectreEncoder();
  JmpSrc skip = encoder.jmp();
  JmpDst retpoline = encoder.label();
  EmitRetpoline(masm, target);
  encoder.linkJump(skip, encoder.label());
  return retpoline;
}

static void AddBranchSite(AssemblerX86Shared& masm, JmpSrc branch,
                          BranchSite kind) {
  masm.addCodeLabel(CodeLabel(CodeOffset(branch.offset()),
                              CodeOffset(branch.offset() - int(kind))));
}

// Every slot of the pad jumps to r11. A retpoline takes any register.
static RegisterID MoveToRegister(AssemblerX86Shared& masm,
                                 const Operand& target) {
  const RegisterID scratch = ScratchReg.encoding();
  auto& encoder = masm.spectreEncoder();
  switch (target.kind()) {
    case Operand::REG:
      if (gHeavy.retpoline || target.reg() == scratch) {
        return target.reg();
      }
      encoder.movq_rr(target.reg(), scratch);
      return scratch;
    case Operand::MEM_REG_DISP:
      encoder.movq_mr(target.disp(), target.base(), scratch);
      return scratch;
    case Operand::MEM_SCALE:
      encoder.movq_mr(target.disp(), target.base(), target.index(),
                      target.scale(), scratch);
      return scratch;
    default:
      MOZ_CRASH("unexpected operand kind");
  }
}

void EmitHardenedJump(AssemblerX86Shared& masm, const Operand& target) {
  RegisterID reg = MoveToRegister(masm, target);
  if (gHeavy.retpoline) {
    EmitRetpoline(masm, reg);
  } else {
    AddBranchSite(masm, masm.spectreEncoder().jmp(), BranchSite::ToRandomSlot);
  }
}

void EmitHardenedCall(AssemblerX86Shared& masm, const Operand& target) {
  auto& encoder = masm.spectreEncoder();
  RegisterID reg = MoveToRegister(masm, target);
  if (gHeavy.retpoline) {
    JmpDst retpoline = EmitSkippedRetpoline(masm, reg);
    encoder.linkJump(encoder.call(), retpoline);
  } else {
    AddBranchSite(masm, encoder.call(), BranchSite::ToRandomSlot);
  }
}

void EmitFarJump(AssemblerX86Shared& masm, int32_t source, void* target) {
  auto& encoder = masm.spectreEncoder();
  SPECTRE_FENCER(encoder.spectreBuffer(), atLabel);
  encoder.linkJump(JmpSrc(source), encoder.label());
  encoder.movq_i64r(int64_t(target), ScratchReg.encoding());
  masm.jmp(Operand(ScratchReg));
  encoder.ud2();
}

void BeginKnownCall(AssemblerX86Shared& masm) {
  if (gHeavy.retpoline) {
    EmitSkippedRetpoline(masm, ScratchReg.encoding());
  }
}

void EndKnownCall(AssemblerX86Shared& masm) {
  AddBranchSite(masm, masm.spectreEncoder().call(), BranchSite::ToKnownTarget);
}

static void* DestinationOfKnownCall(uint8_t* callEnd) {
  uint8_t* moveEnd = callEnd - CallLength - FenceLength();
  void* target = X86Encoding::GetPointer(moveEnd);
  if (X86Encoding::CanRelinkJump(callEnd, target)) {
    return target;
  }
  return gHeavy.retpoline ? moveEnd - MoveImmediateLength - RetpolineLength()
                          : DrawSlot();
}

void LinkBranchSite(uint8_t* code, size_t patchAt, size_t target) {
  uint8_t* end = code + patchAt;
  bool isKnown = BranchSite(patchAt - target) == BranchSite::ToKnownTarget;
  X86Encoding::SetRel32(end,
                        isKnown ? DestinationOfKnownCall(end) : DrawSlot());
}

bool TryUnlinkBranchSite(uint8_t* code, size_t patchAt, size_t target) {
  bool isSite = IsBranchSite(patchAt, target);
  if (isSite) {
    X86Encoding::SetInt32(code + patchAt, 0);
  }
  return isSite;
}

}  // namespace js::jit::spectre
