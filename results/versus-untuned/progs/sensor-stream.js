// A lazy pipeline of generators and async iteration that cleans, smooths and batches sensor readings.
const reading = n => n % 97 === 0 ? NaN : 200 + n * 37 % 101;
function* sensor(from, to) { for (let time = from; time < to; time++) yield { time, value: reading(time) }; }
function* concat(...sources) { for (const source of sources) yield* source; }
function* filter(source, keep) { for (const item of source) if (keep(item)) yield item; }
function* map(source, fn) { for (const item of source) yield fn(item); }
function* movingSum(source, width) {
  const recent = [];
  let sum = 0;
  for (const value of source) {
    recent.push(value);
    sum += value;
    if (recent.length > width) sum -= recent.shift();
    yield sum;
  }
}
function* batches(source, size) {
  let batch = [];
  for (const item of source) if (batch.push(item) === size) { yield batch; batch = []; }
  if (batch.length) yield batch;
}
async function* upload(source) {
  for (const batch of source) yield await Promise.resolve({ count: batch.length, peak: Math.max(...batch) });
}
async function main(n) {
  const clean = filter(concat(sensor(0, n / 2), sensor(n / 2, n)), ({ value }) => !Number.isNaN(value));
  let count = 0, peaks = 0;
  for await (const receipt of upload(batches(movingSum(map(clean, r => r.value), 4), 32))) {
    count += receipt.count;
    peaks += receipt.peak;
  }
  const values = [];
  for (let t = 0; t < n; t++) if (t % 97) values.push(reading(t));
  let want = 0;
  for (let start = 0; start < values.length; start += 32) {
    let peak = 0;
    for (let i = start; i < Math.min(start + 32, values.length); i++) {
      let sum = 0;
      for (let j = Math.max(0, i - 3); j <= i; j++) sum += values[j];
      peak = Math.max(peak, sum);
    }
    want += peak;
  }
  if (count !== values.length || peaks !== want) throw new Error(`got ${peaks}, want ${want}`);
  console.log("readings", count, "peaks", peaks);
}
main(130000);
