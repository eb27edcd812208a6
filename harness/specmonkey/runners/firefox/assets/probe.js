// A privileged script in each content process. For every page of our server it reports the
// process's state and the page's uncaught errors, and the CPU time of users' pages.
// While anything is timed it stays outside the page: it runs no script there, and no debugger.
"use strict";

{
  const PULSE_MS = 250;
  const COLLECT_WITHIN_MS = 50;
  // A page may work for 30 s, and all its samples must fit in memory.
  const SAMPLE_PAGE_MS = 0.25;
  // Firefox's names for the one behind all timeouts of a window or worker, and for <meta refresh>.
  const PAGES_TIMERS = ["TimeoutExecutor Runnable", "nsRefreshTimer"];
  const TEST_PAGES = [".time.html", ".profile.html"];
  const WATCHER = "resource://specmonkey/watch-workers.js";
  const WATCHERS_MARK = "Fault: ";

  const load = (url, scope = {}) => (Services.scriptloader.loadSubScript(url, scope), scope);
  const settings = Services.cpmm.initialProcessData.specmonkey;
  const timer = Cc["@mozilla.org/timer;1"].createInstance(Ci.nsITimer);
  const timers = Cc["@mozilla.org/timer-manager;1"].getService(Ci.nsITimerManager);
  const workers = Cc["@mozilla.org/dom/workers/workerdebuggermanager;1"].getService(
    Ci.nsIWorkerDebuggerManager
  );
  const { profiler } = load("resource://specmonkey/profiler.js");
  let topDocument = null;
  let profilesNextPage = false;
  let lastPulse = null;

  const after = (delay, action) => timer.initWithCallback(action, delay, timer.TYPE_ONE_SHOT);
  const isWatchingWorkers = () => Services.cpmm.sharedData.get("specmonkey-watch-workers");
  const readClocks = () => ({ cpu: ChromeUtils.cpuTimeSinceProcessStart, wall: ChromeUtils.now() });

  const send = (kind, body, ownPage) =>
    Services.cpmm.sendAsyncMessage("specmonkey", { kind, body, ownPage });

  const readPref = name => {
    switch (Services.prefs.getPrefType(name)) {
      case Services.prefs.PREF_BOOL:
        return Services.prefs.getBoolPref(name);
      case Services.prefs.PREF_INT:
        return Services.prefs.getIntPref(name);
      default:
        return "text";
    }
  };

  const readState = () => ({
    pid: Services.appinfo.processID,
    jit_options: Cu.getJSTestingFunctions().getJitCompilerOptions(),
    spectre_state: Cu.getJSTestingFunctions().getSpectreState?.() ?? null,
    prefs: Object.fromEntries(
      settings.prefs
        .filter(name => Services.prefs.prefHasDefaultValue(name))
        .map(name => [name, readPref(name)])
    ),
  });

  const fileName = url => url.replace(`${settings.origin}/`, "");

  const onError = event => {
    if (event.target.localName === "script") {
      send("uncaught", `could not load ${fileName(event.target.src)}`);
    } else if (event.filename) {
      send("uncaught", `threw ${event.message} (${fileName(event.filename)}:${event.lineno})`);
    }
  };

  const onRejection = ({ reason }) => {
    const { name, message = reason } = Cu.waiveXrays(reason) ?? {};
    const isWatchers = `${name}: ` === WATCHERS_MARK;
    send("uncaught", isWatchers ? message : `left a promise rejected: ${message}`);
  };

  // No event in a window tells of a worker's rejections, or of a shared worker's errors.
  const onConsoleMessage = message => {
    if (!(message instanceof Ci.nsIScriptError) || message.isFromChromeContext) {
      return;
    }
    const { errorMessage: text, sourceName, lineNumber } = message;
    const place = `${fileName(sourceName)}:${lineNumber}`;
    if (text.startsWith(WATCHERS_MARK)) {
      send("uncaught", text.slice(WATCHERS_MARK.length));
    } else if (message.isPromiseRejection) {
      send("uncaught", `left a promise rejected: ${text} (${place})`);
    } else if (message.category === "Web Worker" && !(message.flags & message.warningFlag)) {
      send("uncaught", `threw ${text} (${place})`);
    }
  };

  // The root hears the page and all its frames, also after a document.open().
  const watchErrors = ({ windowRoot }) => {
    windowRoot.addEventListener("error", onError, true, true);
    windowRoot.addEventListener("unhandledrejection", onRejection, true, true);
  };

  // Or the last page's garbage would be collected at some random point of the next timed span.
  // Firefox lets go of that page after this one has loaded, in an idle task.
  const collectWhenIdle = ({ target: document, currentTarget: window }) =>
    Services.tm.idleDispatchToMainThread(() => {
      if (document !== topDocument) {
        return;
      }
      Cu.forceGC();
      window.windowUtils.cycleCollect();
      Cu.forceGC();
      send("collected");
      window.dispatchEvent(new window.Event("specmonkey-start"));
    }, COLLECT_WITHIN_MS);

  const hasWorkers = () =>
    [...workers.getWorkerDebuggerEnumerator()].some(
      worker => !worker.QueryInterface(Ci.nsIWorkerDebugger).isChrome
    );

  // Tells the CPU time that this process has used, and what may yet make it use more.
  const pulse = () => {
    const now = readClocks();
    const delays = timers
      .getTimers()
      .filter(({ name }) => PAGES_TIMERS.includes(name))
      .map(({ delay }) => delay);
    const isAnimating = Boolean(topDocument?.defaultView?.windowUtils.refreshDriverHasPendingTick);
    send("pulse", {
      pid: Services.appinfo.processID,
      used: now.cpu - lastPulse.cpu,
      elapsed: now.wall - lastPulse.wall,
      is_loaded: topDocument && topDocument.readyState === "complete",
      timers: delays,
      is_animating: isAnimating,
      has_workers: hasWorkers(),
    });
    lastPulse = now;
    // Pulses take CPU time too, so a long wait has few of them.
    const soonest = Math.min(...delays);
    const isWaiting = !isAnimating && soonest > 2 * PULSE_MS && soonest <= settings.patience;
    after(isWaiting ? soonest / 2 : PULSE_MS, pulse);
  };

  // A page that goes on to another keeps its clock.
  const startPulses = () => {
    if (settings.timesLoads && !lastPulse) {
      lastPulse = readClocks();
      after(PULSE_MS, pulse);
    }
  };

  const workerListener = {
    onRegister(worker) {
      if (worker.isChrome) {
        return;
      }
      send("worker");
      if (isWatchingWorkers()) {
        worker.initialize(WATCHER);
      }
      // Shared workers and service workers get processes of their own.
      if (worker.type !== worker.TYPE_DEDICATED && !topDocument) {
        send("guest", readState());
        startPulses();
      }
    },
    // The process may end with its last worker.
    onUnregister() {
      if (lastPulse && !topDocument) {
        pulse();
      }
    },
  };

  // The name of one of our own pages tells what to do with the profiler.
  const steerProfiler = (window, path, isOwn) => {
    try {
      if (isOwn) {
        if (path.endsWith(".read-profile.html")) {
          send("profile", profiler.read());
        }
        profiler.stop();
        profilesNextPage = path.endsWith(".profile-next.html");
      }
      if (isOwn && path.endsWith(".profile.html")) {
        const [, microseconds] = path.match(/\.(\d+)\.profile\.html$/);
        profiler.start(window, microseconds / 1000, settings.profileBytes);
        profiler.waitFor(window, "specmonkey-first-step");
      } else if (!isOwn && profilesNextPage) {
        profiler.start(window, SAMPLE_PAGE_MS, settings.profileBytes);
      }
    } catch (error) {
      send("no-profile", error.message);
    }
  };

  const onTop = window => {
    topDocument = window.document;
    const path = window.location.pathname;
    const isOwn = path.startsWith(`${settings.prefix}-`);
    watchErrors(window);
    send("state", readState(), isOwn ? path : undefined);
    steerProfiler(window, path, isOwn);
    if (!isOwn) {
      startPulses();
    } else if (settings.timesLoads || TEST_PAGES.some(ending => path.endsWith(ending))) {
      timer.cancel();
      lastPulse = null;
      window.addEventListener("load", collectWhenIdle, { once: true });
    }
  };

  const onDocument = ({ defaultView: window, URL: url }) => {
    if (window && window === window.top && url.startsWith(`${settings.origin}/`)) {
      onTop(window);
    }
    if (window && topDocument && isWatchingWorkers()) {
      load(WATCHER, window.wrappedJSObject);
    }
  };

  if (Services.appinfo.processType === Services.appinfo.PROCESS_TYPE_CONTENT) {
    Services.obs.addObserver(onDocument, "document-element-inserted");
    Services.console.registerListener(onConsoleMessage);
    workers.addListener(workerListener);
  }
}
