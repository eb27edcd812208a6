// An event emitter with listeners of varied arity, call, apply and bind, and payloads of many shapes.
function Emitter() { this.listeners = Object.create(null); }
Emitter.prototype.on = function (type, fn, context) {
  (this.listeners[type] ||= []).push({ fn, context });
  return this;
};
Emitter.prototype.off = function (type, fn) { this.listeners[type] = this.listeners[type].filter(l => l.fn !== fn); };
Emitter.prototype.once = function (type, fn) {
  var self = this;
  return this.on(type, function wrapper() { self.off(type, wrapper); return fn.apply(this, arguments); });
};
Emitter.prototype.emit = function (type, a, b) {
  var list = this.listeners[type];
  if (!list) return;
  for (var i = 0; i < list.length; i++) {
    var l = list[i];
    if (arguments.length === 2) l.fn.call(l.context, a);
    else if (arguments.length === 3) l.fn.call(l.context, a, b);
    else l.fn.apply(l.context, Array.prototype.slice.call(arguments, 1));
  }
};
var TYPES = ["click", "key", "scroll", "focus", "drag", "resize", "load", "error", "input", "submit", "copy", "play"];
var bus = new Emitter(), stats = { calls: 0, args: 0, once: 0, extra: 0 };
class Meter {
  sum = 0;
  add(weight, event) { this.sum += weight * event.value; }
  record(event) { this.sum += event.value; }
}
var meter = new Meter();
TYPES.forEach(function (type) {
  bus.on(type, () => { stats.calls++; })
    .on(type, meter.add.bind(meter, 2))
    .on(type, meter.record, meter)
    .on(type, (event, x = 0, y = 0, z = 0) => { stats.extra += x + y + z; })
    .on(type, (...args) => { stats.args += args.length; });
});
function makeEvent(n) {
  var type = TYPES[n % TYPES.length], event = { type: type };
  event[type + "Detail"] = n;
  if (n % 5 === 0) event.bubbles = true;
  event.value = n % 10;
  return event;
}
var N = 180000;
for (var n = 0; n < N; n++) {
  var event = makeEvent(n);
  if (n % 50 === 0) bus.once(event.type, function () { stats.once++; });
  if (n % 3 === 0) bus.emit(event.type, event);
  else if (n % 3 === 1) bus.emit(event.type, event, 1);
  else bus.emit(event.type, event, 1, 2, 3);
}
var got = [stats.calls, stats.args, stats.once, stats.extra, meter.sum].join();
if (got !== [N, N / 3 * 7, N / 50, N / 3 * 7, N * 13.5].join()) throw new Error("wrong counts: " + got);
console.log("events", got);
