// Runs first in every shell that the harness starts. It reports the state in force, and then sees
// a user's script, one of its workers or a suite's driver to the end. Messages are marked lines of
// JSON; answers come on standard input. For anything else, such as a jit-test, it only reports the
// state, and brings no JIT code of its own into an instrument's log.
(function host({ marker, channel, foreign, waits, isLogged, globals = "", script, worker, suite }) {
  // Scripts overwrite globals such as `print`, `read` and `Promise`.
  const { print, printErr, readline, load, evaluate, quit, sleep, setTimeout, drainJobQueue } =
    globalThis;
  const { addPromiseReactions, encodeAsUtf8InBuffer, timeSinceCreation } = globalThis;
  const { getSpectreState, getJitCompilerOptions, getPrefValue } = globalThis;
  const { Math, Number, Object, String, Uint8Array } = globalThis;
  const { listDir, writeTypedArrayToFile } = os.file;
  const { stringify } = JSON;

  const FAILED = 3;
  // A pipe keeps a short write whole, whatever other threads print.
  const LONGEST_REASON = 600;
  const POLL_MILLISECONDS = 1;
  const LONGEST_SLEEP_MILLISECONDS = 1e6;
  const isWorker = worker !== undefined;
  const LOADER = "specmonkey:host";
  const ownFiles = [new Error().fileName, LOADER];

  // Talking

  function tell(kind, fields) {
    const line = marker + stringify({ kind, ...fields });
    if (!script && !isWorker) {
      print(line);
    } else if (writeTypedArrayToFile) {
      // A script may have redirected `print`.
      const bytes = new Uint8Array(3 * line.length + 1);
      const length = encodeAsUtf8InBuffer(`${line}\n`, bytes)[1];
      writeTypedArrayToFile(channel, bytes.subarray(0, length));
    }
  }
  const ask = (kind, fields) => (tell(kind, fields), readline());

  function fail(reason, stack = "") {
    const whole = isWorker ? `has a worker that ${reason}` : reason;
    printErr(`The script ${whole}${stack}`);
    tell("failed", { reason: whole.slice(0, LONGEST_REASON) });
    quit(FAILED);
  }

  function textOf(thrown) {
    try {
      const text = String(thrown);
      return text === "[object Object]" ? stringify(thrown) : text;
    } catch {
      return "a value that cannot be printed";
    }
  }

  function failWith(verb, error) {
    const { fileName, lineNumber, columnNumber, stack } = Object(error);
    const isPlaced = fileName && !ownFiles.includes(fileName);
    const place = isPlaced ? ` (${fileName}:${lineNumber}:${columnNumber})` : "";
    const frames = (typeof stack === "string" ? stack.split("\n") : [])
      .filter(frame => frame && !ownFiles.some(file => frame.includes(`@${file}:`)))
      .map(frame => `\n  ${frame}`);
    fail(`${verb} ${textOf(error)}${place}`, frames.join(""));
  }

  function wrap(owner, name, replacement) {
    const native = owner[name];
    if (native) {
      owner[name] = (...given) => replacement(native, ...given);
    }
  }

  // The state in force

  const readState = () => ({
    spectre: getSpectreState?.(),
    jitOptions: getSpectreState ? undefined : getJitCompilerOptions(),
    prefs: foreign.length ? Object.fromEntries(foreign.map(n => [n, getPrefValue(n)])) : {},
  });
  const firstState = readState();

  function tellAnyChange() {
    const state = readState();
    if (stringify(state) !== stringify(firstState)) {
      tell("state", state);
    }
  }

  // A script may put a setting back before it ends.
  function watchSettings(global) {
    for (const name of ["setJitCompilerOption", "setPrefValue"]) {
      wrap(global, name, (set, ...given) => (set(...given), tellAnyChange()));
    }
    wrap(global, "newGlobal", (make, ...given) => watchSettings(make(...given)));
    return global;
  }

  function finish() {
    if (!isWorker) {
      tellAnyChange();
      tell("finished");
    }
  }

  // Work that the shell would drop, and errors that it would only print

  let workersStarted = 0;
  let threadsBeforeWorkers;
  const countThreads = () => listDir("/proc/self/task").length;
  const hasCompany = () => isWorker || (workersStarted && countThreads() > threadsBeforeWorkers);

  function watchWorkers() {
    wrap(globalThis, "evalInWorker", (start, source) => {
      threadsBeforeWorkers ??= countThreads();
      const settings = stringify({ marker, channel, foreign, globals, worker: source });
      start(typeof source === "string" ? `(${host})(${settings})` : source);
      workersStarted++;
    });
  }

  // For each `Atomics.waitAsync` that is pending, when it times out.
  const deadlines = new Map();

  function watchWaiters() {
    const { setInterval, clearInterval } = globalThis;
    // It keeps the script's timers from sleeping through the end of a wait.
    let alarm;
    wrap(globalThis.Atomics ?? {}, "waitAsync", (wait, array, index, value, timeout) => {
      const result = wait(array, index, value, timeout);
      if (result.async) {
        const promise = result.value;
        const forget = () => {
          deadlines.delete(promise);
          if (!deadlines.size) {
            clearInterval?.(alarm);
          }
        };
        if (!deadlines.size) {
          alarm = setInterval?.(() => {}, POLL_MILLISECONDS).unref();
        }
        const deadline = timeSinceCreation() + Number(timeout);
        deadlines.set(promise, Number.isNaN(deadline) ? Infinity : deadline);
        addPromiseReactions(promise, forget, forget);
      }
      return result;
    });
  }

  function runEventLoop() {
    for (;;) {
      // Looked at first, since a worker may notify as its last act.
      const [hadCompany, startedBefore] = [hasCompany(), workersStarted];
      drainJobQueue();
      if (!deadlines.size) {
        return;
      }
      let wait = POLL_MILLISECONDS;
      if (!hadCompany && workersStarted === startedBefore) {
        const first = deadlines.values().reduce((a, b) => Math.min(a, b));
        if (first === Infinity) {
          fail("did not finish: nothing is left to notify its Atomics.waitAsync");
        }
        wait += Math.max(0, first - timeSinceCreation());
      }
      sleep(Math.min(wait, LONGEST_SLEEP_MILLISECONDS) / 1000);
    }
  }

  const unhandled = new Set();
  let hasLeftTopLevel = false;

  function failIfUnhandled(promises) {
    const promise = promises.find(each => unhandled.has(each));
    if (promise) {
      const report = error => failWith("left a rejection unhandled:", error);
      addPromiseReactions(promise, report, report);
    }
  }

  // It cannot wait for the end, which an interval may put off for ever.
  function watchRejections() {
    let isIgnoring = false;
    let isLookDue = false;
    function look() {
      isLookDue = false;
      if (hasLeftTopLevel && unhandled.size) {
        // The shell runs tasks in batches, and only then the jobs that may handle these.
        const suspects = [...unhandled];
        setTimeout(() => failIfUnhandled(suspects));
      }
    }
    setPromiseRejectionTrackerCallback((promise, isHandled) => {
      if (isHandled) {
        unhandled.delete(promise);
      } else if (!isIgnoring) {
        unhandled.add(promise);
        if (!isLookDue) {
          isLookDue = true;
          setTimeout(look);
        }
      }
    });
    wrap(globalThis, "ignoreUnhandledRejections", ignore => {
      isIgnoring = true;
      unhandled.clear();
      ignore();
    });
  }

  // A user's script, or its worker

  const bare = path => (path.startsWith("./") ? path.slice(2) : path);

  function loadScript({ path }) {
    // Called from here, it would put the working folder into the script's name.
    evaluate("path => loadRelativeToScript(path)", { fileName: LOADER })(bare(path));
  }

  let statusOfQuit;
  let isPending = false;

  function runScript() {
    try {
      if (isWorker) {
        evaluate(worker, { fileName: "worker", isRunOnce: true });
      } else if (script.isModule) {
        // Unlike the shell's -m, this shows whether its top-level await ends.
        const importer = parseModule(`import ${stringify(bare(script.path))}`);
        moduleLink(importer);
        isPending = true;
        const threw = error => failWith("threw", error);
        const evaluation = moduleEvaluate(importer);
        // A module that quits is only rejected, and its importer goes on.
        if (statusOfQuit !== undefined) {
          quit(statusOfQuit);
        }
        addPromiseReactions(evaluation, () => (isPending = false), threw);
      } else {
        loadScript(script);
      }
    } catch (error) {
      failWith("threw", error);
    }
    seeToTheEnd();
  }

  function seeToTheEnd() {
    hasLeftTopLevel = true;
    runEventLoop();
    if (unhandled.size) {
      failIfUnhandled([...unhandled]);
      drainJobQueue();
    }
    if (isPending) {
      fail("did not finish: nothing is left to settle its top-level await");
    }
    finish();
  }

  function watchQuitting() {
    wrap(globalThis, "quit", (_, status) => {
      if (!(status | 0)) {
        finish();
      } else if (isWorker) {
        fail(`exited with status ${status}`);
      }
      if (!unhandled.size) {
        globalThis.ignoreUnhandledRejections();
      }
      quit((statusOfQuit = status | 0));
    });
  }

  // A suite

  function runDriver({ driver, tests, options, clock, stopAtReading }) {
    const wallClock = performance.now.bind(performance);
    // From the driver's first reading of the clock to its last.
    const span = { readings: 0, first: 0, last: 0 };
    let ticks = 0;
    const clocks = {
      wall: wallClock,
      // The shell has no CPU clock, and its wall clock runs on while it is paused.
      cpu: () => Number(ask("clock")),
      steady: () => ++ticks,
      span() {
        if (++span.readings === stopAtReading) {
          finish();
          quit(0);
        }
        span.last = wallClock();
        span.first = span.readings === 1 ? span.last : span.first;
        return span.last;
      },
    };
    // JSON would turn NaN and infinity into null, which passes for "no score".
    const keepNonFinite = (_, value) =>
      typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
    const report = (test, sample) =>
      tell("sample", {
        test,
        sample: stringify(sample ?? null, keepNonFinite),
        readings: span.readings,
        elapsed: span.last - span.first,
      });

    globalThis.harness = {
      venue: "shell",
      tests,
      options,
      load: async path => load(path),
      checkpoint: waits ? () => void ask("checkpoint") : () => {},
      now: clocks[clock],
      report: clock === "steady" ? () => {} : report,
    };
    load(driver);
    runSuite(harness).then(finish, error =>
      tell("failed", { reason: `threw ${textOf(error)}`.slice(0, LONGEST_REASON) })
    );
  }

  // Setting up calls some functions often enough to bring them into an instrument's log.
  function withoutJit(work) {
    const options = getJitCompilerOptions();
    const set = setJitCompilerOption;
    const [interpreter, compiler] = ["blinterp.warmup.trigger", "baseline.warmup.trigger"];
    set(interpreter, 1e6);
    set(compiler, 1e6);
    work();
    set(interpreter, options[interpreter]);
    set(compiler, options[compiler]);
  }

  function setUp() {
    if (!isWorker) {
      watchSettings(globalThis);
    }
    watchWorkers();
    if (!suite) {
      if (script?.repeats) {
        globalThis[Symbol.for("specmonkey.repeats")] = true;
      }
      evaluate(globals, { fileName: "specmonkey:globals" });
      watchWaiters();
      watchRejections();
      watchQuitting();
    }
    if (script?.typedAs) {
      globalThis.scriptPath = script.typedAs;
    }
  }

  if (script || isWorker || suite) {
    isLogged ? withoutJit(setUp) : setUp();
  }
  if (!isWorker) {
    // What comes before this is not timed.
    (waits ? ask : tell)("state", firstState);
  }
  if (suite) {
    runDriver(suite);
  } else if (script?.isLeftToShell) {
    globalThis[Symbol.for("specmonkey.seeToTheEnd")] = seeToTheEnd;
  } else if (script || isWorker) {
    runScript();
  }
})
