/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

//! Runs a script under a Spectre policy, then prints its value and the policy in force, each as a
//! line of JSON. docs/harden/for-embedders.md shows how to build it.

use std::ffi::{c_void, CStr, CString};
use std::{env, fs, process, ptr, slice};

use mozjs::context::JSContext;
use mozjs::jsapi::{GetSpectreState, OnNewGlobalHookOption, SetSpectrePolicy};
use mozjs::jsval::{ObjectOrNullValue, UndefinedValue};
use mozjs::realm::AutoRealm;
use mozjs::rooted;
use mozjs::rust::wrappers2::{JS_NewGlobalObject, JS_Stringify};
use mozjs::rust::{
    error_info_from_exception_stack, evaluate_script, CompileOptionsWrapper, HandleObject,
    HandleValue, JSEngine, MutableHandleValue, RealmOptions, Runtime, SIMPLE_GLOBAL_CLASS,
};

/// Call it before `JSEngine::init`. Without it, the policy is "hardened".
fn set_policy(policy: &str) -> Result<(), String> {
    let policy = CString::new(policy).map_err(|error| error.to_string())?;
    let refusal = unsafe { SetSpectrePolicy(policy.as_ptr()) };
    if refusal.is_null() {
        return Ok(());
    }
    Err(unsafe { CStr::from_ptr(refusal) }.to_string_lossy().into())
}

unsafe extern "C" fn print_line(text: *const u16, length: u32, _: *mut c_void) -> bool {
    let text = unsafe { slice::from_raw_parts(text, length as usize) };
    println!("{}", String::from_utf16_lossy(text));
    true
}

fn print_json(cx: &mut JSContext, value: MutableHandleValue) -> bool {
    let (replacer, indent) = (HandleObject::null(), HandleValue::undefined());
    let data = ptr::null_mut();
    unsafe { JS_Stringify(cx, value, replacer, indent, Some(print_line), data) }
}

fn run_and_print(cx: &mut JSContext, global: HandleObject, script: &str) -> bool {
    rooted!(&in(cx) let mut value = UndefinedValue());
    let options = CompileOptionsWrapper::new(cx, c"script".to_owned(), 1);
    if evaluate_script(cx, global, script, value.handle_mut(), options).is_err()
        || !print_json(cx, value.handle_mut())
    {
        return false;
    }
    let state = unsafe { GetSpectreState(cx.raw_cx()) };
    value.set(ObjectOrNullValue(state));
    !state.is_null() && print_json(cx, value.handle_mut())
}

fn run_in_new_global(cx: &mut JSContext, script: &str) -> Result<(), String> {
    let (hook, options) = (
        OnNewGlobalHookOption::FireOnNewGlobalHook,
        RealmOptions::default(),
    );
    rooted!(&in(cx) let global = unsafe {
        JS_NewGlobalObject(cx, &SIMPLE_GLOBAL_CLASS, ptr::null_mut(), hook, &*options)
    });
    let cx = &mut AutoRealm::new_from_handle(cx, global.handle());
    if run_and_print(cx, global.handle(), script) {
        return Ok(());
    }
    rooted!(&in(cx) let mut exception = UndefinedValue());
    let error = error_info_from_exception_stack(cx, exception.handle_mut());
    Err(error.map_or("the script was stopped".into(), |error| error.message))
}

fn fail<T>(status: i32, message: &str) -> T {
    eprintln!("{message}");
    process::exit(status)
}

fn main() {
    let arguments: Vec<String> = env::args().collect();
    let path = match &arguments[1..] {
        [path] => path,
        [path, policy] => set_policy(policy).map_or_else(|why| fail(2, &why), |()| path),
        _ => fail(2, &format!("usage: {} SCRIPT [POLICY]", arguments[0])),
    };
    let script = fs::read_to_string(path).unwrap_or_else(|why| fail(2, &format!("{path}: {why}")));

    let refused = "the engine did not start; check the policy for a conflict";
    let engine = JSEngine::init().unwrap_or_else(|_| fail(2, refused));
    // This panics, after the engine has said why, if the policy has SSBD and the kernel does not.
    let mut runtime = Runtime::new(engine.handle());
    let result = run_in_new_global(runtime.cx(), &script);
    drop(runtime);
    drop(engine);
    result.unwrap_or_else(|why| fail(1, &why));
}
