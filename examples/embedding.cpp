/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Runs a script under a Spectre policy, then prints its value and the policy
// in force, each as a line of JSON. docs/harden/shipping.md shows how to build
// it.

#include <js/CompilationAndEvaluation.h>
#include <js/Exception.h>
#include <js/Initialization.h>
#include <js/JSON.h>
#include <js/SpectrePolicy.h>
#include <jsapi.h>

#include <cstdio>

static const JSClass kGlobalClass = {"global", JSCLASS_GLOBAL_FLAGS,
                                     &JS::DefaultGlobalClassOps};

static bool PrintLine(const char16_t* text, uint32_t length, void* context) {
  auto* cx = static_cast<JSContext*>(context);
  JS::Rooted<JSString*> line(cx, JS_NewUCStringCopyN(cx, text, length));
  JS::UniqueChars bytes = line ? JS_EncodeStringToUTF8(cx, line) : nullptr;
  return bytes && puts(bytes.get()) >= 0;
}

static bool PrintJson(JSContext* cx, JS::MutableHandle<JS::Value> value) {
  return JS_Stringify(cx, value, nullptr, JS::UndefinedHandleValue, PrintLine,
                      cx);
}

static bool RunAndPrint(JSContext* cx, const char* path) {
  JS::Rooted<JS::Value> value(cx);
  if (!JS::EvaluateUtf8Path(cx, JS::CompileOptions(cx), path, &value) ||
      !PrintJson(cx, &value)) {
    return false;
  }
  JSObject* state = JS::GetSpectreState(cx);
  if (!state) {
    return false;
  }
  value.setObject(*state);
  return PrintJson(cx, &value);
}

static void PrintException(JSContext* cx) {
  JS::ExceptionStack exception(cx);
  JS::ErrorReportBuilder report(cx);
  if (JS::StealPendingExceptionStack(cx, &exception) &&
      report.init(cx, exception, JS::ErrorReportBuilder::NoSideEffects)) {
    JS::PrintError(stderr, report, /* reportWarnings = */ false);
  }
}

static bool RunInNewGlobal(JSContext* cx, const char* path) {
  JS::Rooted<JSObject*> global(
      cx, JS_NewGlobalObject(cx, &kGlobalClass, nullptr,
                             JS::FireOnNewGlobalHook, JS::RealmOptions()));
  if (!global) {
    return false;
  }
  JSAutoRealm realm(cx, global);
  if (!RunAndPrint(cx, path)) {
    PrintException(cx);
    return false;
  }
  return true;
}

int main(int argc, char** argv) {
  if (argc != 2 && argc != 3) {
    fprintf(stderr, "usage: %s SCRIPT [POLICY]\n", argv[0]);
    return 2;
  }

  const char* refusal = argc == 3 ? JS::SetSpectrePolicy(argv[2]) : nullptr;
  if (refusal || (refusal = JS_InitWithFailureDiagnostic())) {
    fprintf(stderr, "%s\n", refusal);
    return 2;
  }

  // This fails, and says why, if the policy has SSBD and the kernel does not.
  JSContext* cx = JS_NewContext(JS::DefaultHeapMaxBytes);
  bool ok = cx && JS::InitSelfHostedCode(cx) && RunInNewGlobal(cx, argv[1]);
  if (cx) {
    JS_DestroyContext(cx);
  }
  JS_ShutDown();
  return ok ? 0 : 1;
}
