// Wasm's divisions, conversions and other choices between numbers

function check(params, result, body, args, expected) {
  const bytes = wasmTextToBinary(`(module
    (func (export "run") (param ${params}) (result ${result})
      ${args.map((_, i) => `local.get ${i}`).join(" ")} ${body}))`);
  const {run} = new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
  for (let n = 0; n < 4; n++) {
    assertEq(run(...args), expected, body);
  }
}

for (const [int, make] of [["i32", Number], ["i64", BigInt]]) {
  for (const sign of "su") {
    const operands = [make(9), make(2)];
    check(`${int} ${int}`, int, `${int}.div_${sign}`, operands, make(4));
    check(`${int} ${int}`, int, `${int}.rem_${sign}`, operands, make(1));
    for (const float of ["f32", "f64"]) {
      check(float, int, `${int}.trunc_${float}_${sign}`, [2.5], make(2));
      check(float, int, `${int}.trunc_sat_${float}_${sign}`, [NaN], make(0));
      check(int, float, `${float}.convert_${int}_${sign}`, [make(3)], 3);
    }
  }
  check(int, int, `${int}.const -1 ${int}.div_s`, [make(9)], make(-9));
  check(int, int, `${int}.const 4 ${int}.rem_s`, [make(-9)], make(-1));
}

for (const float of ["f32", "f64"]) {
  const two = `${float} ${float}`;
  check(two, float, `${float}.min`, [1.5, 2.5], 1.5);
  check(two, "i32", `${float}.eq`, [1.5, 2.5], 0);
  check(`${two} i32`, float, "select", [1.5, 2.5, 0], 2.5);
}

if (wasmSimdEnabled()) {
  check("f32", "f32",
        "f32x4.splat v128.const f32x4 1 2 3 4 f32x4.min f32x4.extract_lane 3",
        [2.5], 2.5);
  check("i32", "i32",
        `i32x4.splat v128.any_true
         if (result i32) i32.const 10 else i32.const 20 end`,
        [1], 10);
}
