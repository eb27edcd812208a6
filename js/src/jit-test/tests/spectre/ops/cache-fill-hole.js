// A store into a hole below the initialised length

function fill(array, i) {
  array[i] = i;
  return array;
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(fill([0, , 2], 1).join(), '0,1,2');
}
