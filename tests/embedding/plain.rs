//! Runs a script with no call that a stock mozjs lacks, then waits for the end of its input.

use std::{env, fs, io, ptr};

use mozjs::jsapi::OnNewGlobalHookOption::FireOnNewGlobalHook;
use mozjs::jsval::UndefinedValue;
use mozjs::rooted;
use mozjs::rust::wrappers2::JS_NewGlobalObject;
use mozjs::rust::{
    evaluate_script, CompileOptionsWrapper, JSEngine, RealmOptions, Runtime, SIMPLE_GLOBAL_CLASS,
};

fn main() {
    let script = fs::read_to_string(env::args().nth(1).unwrap()).unwrap();
    let engine = JSEngine::init().unwrap();
    let mut runtime = Runtime::new(engine.handle());
    let cx = runtime.cx();
    let realm = RealmOptions::default();
    rooted!(&in(cx) let global = unsafe {
        JS_NewGlobalObject(cx, &SIMPLE_GLOBAL_CLASS, ptr::null_mut(), FireOnNewGlobalHook, &*realm)
    });
    rooted!(&in(cx) let mut value = UndefinedValue());
    let options = CompileOptionsWrapper::new(cx, c"script".to_owned(), 1);
    evaluate_script(cx, global.handle(), &script, value.handle_mut(), options).unwrap();
    println!("ran");
    io::read_to_string(io::stdin()).unwrap();
}
