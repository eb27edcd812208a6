// Ion's accesses to objects of many shapes, with getters and with dynamic slots

function getNamed(object) {
  return object.x;
}

function getKeyed(object, key) {
  return object[key];
}

function setNamed(object, value) {
  object.z = value;
}

function setPolymorphic(object, value, number) {
  object.x = value;
  object.y = number + 1;
}

const accessors = [], wide = [];
for (let k = 0; k < 20; k++) {
  accessors.push({['only' + k]: 0, get x() { return 3; }, get y() { return 3; }});
}
for (let k = 0; k < 3; k++) {
  const object = {};
  for (let pad = 0; pad < 20 + k; pad++) {
    object['pad' + pad] = 0;
  }
  wide.push(Object.assign(object, {x: 0, y: 0}));
}

with({}) {}
for (let n = 0; n < 200; n++) {
  assertEq(getNamed(accessors[n % 20]), 3);
  assertEq(getKeyed(accessors[n % 20], n % 3 ? 'x' : 'y'), 3);
  setNamed(accessors[n % 20], n);
  assertEq(accessors[n % 20].z, n);
  const object = wide[n % 3], value = n % 2 ? 'odd' : n;
  setPolymorphic(object, value, n);
  assertEq(object.x, value);
  assertEq(object.y, n + 1);
}
