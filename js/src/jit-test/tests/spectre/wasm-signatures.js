// |jit-test| test-also=--wasm-compiler=baseline; test-also=--wasm-compiler=optimizing

// A call through a table succeeds just if the callee's type is a subtype of the
// expected one, whichever module it is from, and under whatever policy each of
// the two was compiled.

const TYPES = {
  numbers: '(func (param i32) (result i32))',
  numbersAgain: '(func (param i32) (result i32))',
  otherNumbers: '(func (param i32) (result i64))',
  parent: '(sub (func (param i32) (result i32)))',
  parentAgain: '(sub (func (param i32) (result i32)))',
  child: '(sub $parent (func (param i32) (result i32)))',
  grandchild: '(sub final $child (func (param i32) (result i32)))',
};
const NAMES = Object.keys(TYPES);
const SUPERTYPES = {child: ['parent'], grandchild: ['child', 'parent']};
const canonical = name => name.replace('Again', '');
const fits = (callee, expected) =>
    [canonical(callee), ...SUPERTYPES[callee] ?? []].includes(canonical(expected));

// |padding| gives the same types other places in each module.
function instantiate(padding) {
  const each = text => NAMES.map(text).join('\n');
  const result = name => name == 'otherNumbers' ? 'i64' : 'i32';
  const bytes = wasmTextToBinary(`(module
    ${'(type (struct))'.repeat(padding)}
    ${each(name => `(type $${name} ${TYPES[name]})`)}
    (table (export "table") 1 funcref)
    ${each(name => `
      (func (export "${name}") (type $${name}) (${result(name)}.const ${NAMES.indexOf(name)}))
      (func (export "call ${name}") (result ${result(name)})
        (call_indirect (type $${name}) (i32.const 1) (i32.const 0)))
      (func (export "tail ${name}") (result ${result(name)})
        (return_call_indirect (type $${name}) (i32.const 1) (i32.const 0)))`)})`);
  return new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
}

function errorOf(call) {
  try {
    call();
  } catch (error) {
    return String(error);
  }
}

const instances = [1, 1, 0, 0].map((isOn, padding) => {
  setJitCompilerOption('spectre.object-mitigations', isOn);
  return instantiate(padding);
});

for (const caller of instances) {
  for (const owner of instances) {
    for (const callee of NAMES) {
      caller.table.set(0, owner[callee]);
      for (const expected of NAMES) {
        for (const call of [caller[`call ${expected}`], caller[`tail ${expected}`]]) {
          if (fits(callee, expected)) {
            assertEq(Number(call()), NAMES.indexOf(callee));
          } else {
            assertEq(errorOf(call), 'RuntimeError: indirect call signature mismatch');
          }
        }
      }
    }
  }
}
