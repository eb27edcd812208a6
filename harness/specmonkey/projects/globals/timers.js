// Timers and `queueMicrotask`. The shell's own `setTimeout` ignores the delay, but it queues a
// task that runs after the promise jobs and keeps the shell alive, and these are built on that.
(function supplyTimers() {
  "use strict";
  const { setTimeout: queueTask, sleep } = globalThis;
  // In a run that must repeat, the timers' clock moves only as it is read, and as they wait.
  let counted = 0;
  const now = globalThis[Symbol.for("specmonkey.repeats")]
    ? () => (counted += 1 / 128)
    : performance.now.bind(performance);
  const resolved = Promise.resolve();
  const reject = Promise.reject.bind(Promise);
  const LONGEST_DELAY = 2 ** 31 - 1;

  // Soonest first. A timer that was cleared stays until its turn.
  const queue = [];
  const live = new Map();
  // Those that keep the shell alive.
  const held = new Set();
  const idleCallbacks = [];
  let lastId = 0;
  let isTaskQueued = false;
  let hasFailed = false;

  // An object, as in Node, that also serves as the number of the web.
  class Timeout {
    constructor(callback, delay, values, repeats) {
      if (typeof callback !== "function") {
        throw new TypeError("A timer's callback must be a function");
      }
      const wanted = Number(delay);
      this.id = ++lastId;
      this.run = () => callback(...values);
      this.delay = wanted > 0 && wanted <= LONGEST_DELAY ? wanted : 0;
      this.repeats = repeats;
      this.refresh();
    }

    refresh() {
      this.due = now() + this.delay;
      let low = 0;
      for (let high = queue.length; low < high;) {
        const middle = (low + high) >> 1;
        if (queue[middle].due <= this.due) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      queue.splice(low, 0, { timer: this, due: this.due });
      live.set(this.id, this);
      return this.isLoose ? this : this.ref();
    }

    ref() {
      this.isLoose = false;
      if (live.has(this.id)) {
        held.add(this);
        wake();
      }
      return this;
    }

    unref() {
      this.isLoose = true;
      held.delete(this);
      return this;
    }

    hasRef() {
      return !this.isLoose;
    }

    [Symbol.toPrimitive]() {
      return this.id;
    }
  }

  function clear(timer) {
    held.delete(live.get(Number(timer)));
    live.delete(Number(timer));
  }

  // An error ends the timers, as it would end Node, and fails the run as a rejection.
  function guarded(callback) {
    try {
      callback();
    } catch (error) {
      hasFailed = true;
      reject(error);
    }
  }

  function wake() {
    if (!isTaskQueued) {
      isTaskQueued = true;
      queueTask(runNext);
    }
  }

  // One callback a task, so that its promise jobs run before the next.
  function runNext() {
    isTaskQueued = false;
    if (hasFailed || !(held.size || idleCallbacks.length)) {
      return;
    }
    wake();
    if (!held.size) {
      guarded(idleCallbacks.shift());
      return;
    }
    const { timer, due } = queue.shift();
    if (!live.has(timer.id) || due !== timer.due) {
      return;
    }
    const wait = due - now();
    if (wait > 0) {
      sleep(wait / 1000);
      counted += wait;
    }
    if (timer.repeats) {
      timer.refresh();
    } else {
      clear(timer);
    }
    guarded(timer.run);
  }

  function queueMicrotask(callback) {
    if (typeof callback !== "function") {
      throw new TypeError("queueMicrotask takes a function");
    }
    resolved.then(() => guarded(callback));
  }

  const setTimeout = (callback, delay, ...values) => new Timeout(callback, delay, values, false);
  const setImmediate = (callback, ...values) => new Timeout(callback, 0, values, false);
  // Node's least interval, without which one of 0 ms would spin.
  const setInterval = (callback, delay, ...values) =>
    new Timeout(callback, delay >= 1 ? delay : 1, values, true);

  // For `process`, which has work to do when nothing else is left.
  setTimeout[Symbol.for("specmonkey.whenIdle")] = callback => {
    idleCallbacks.push(callback);
    wake();
  };

  const global = value => ({ value, writable: true, configurable: true });
  Object.defineProperties(globalThis, {
    queueMicrotask: global(queueMicrotask),
    setTimeout: global(setTimeout),
    setInterval: global(setInterval),
    setImmediate: global(setImmediate),
    clearTimeout: global(clear),
    clearInterval: global(clear),
    clearImmediate: global(clear),
  });
})();
