// Runs in each window and worker of a page, in the loads that are not timed. If a worker's script
// does not parse or link, Firefox tells nobody but its Worker object, and does not tell that why.
"use strict";

{
  const watch = () => {
    // The page may replace these.
    const { Promise, URL, fetch, origin } = globalThis;
    // The probe hears of a rejection wherever it happens, and knows ours by this name.
    const report = message => Promise.reject(Object.assign(new Error(message), { name: "Fault" }));
    const fileName = url => String(url).replace(`${origin}/`, "");
    const reportThrow = ({ message, filename, lineno }) =>
      report(`threw ${message} (${fileName(filename)}:${lineno})`);

    const compile = async (url, options) => {
      if (options?.type !== "module") {
        Function(await (await fetch(url)).text());
      } else if ("document" in globalThis) {
        // In a worker, an import from injected script crashes Firefox.
        await import(url);
      }
    };

    const onError = async (event, [script, options]) => {
      if (event.message) {
        reportThrow(event);
        return;
      }
      const url = new URL(script, globalThis.document?.baseURI ?? location).href;
      const error = await compile(url, options).then(() => null, error => error);
      // The page's own policy may forbid us to compile it.
      const isKnown = error && !(error instanceof EvalError);
      const cause = isKnown ? error : "it, or a module that it imports, is no valid script";
      report(`could not start the worker ${fileName(url)}: ${cause}`);
    };

    for (const name of ["Worker", "SharedWorker"].filter(name => name in globalThis)) {
      globalThis[name] = new Proxy(globalThis[name], {
        construct(target, parameters, newTarget) {
          const worker = Reflect.construct(target, parameters, newTarget);
          worker.addEventListener("error", event => onError(event, parameters));
          return worker;
        },
      });
    }
    // It has no such object.
    if ("ServiceWorkerGlobalScope" in globalThis) {
      addEventListener("error", reportThrow);
    }
  };

  // In a worker, privileged script has a global of its own beside the worker's.
  if ("createSandbox" in globalThis) {
    // The worker's is not fit to run anything until its own script starts.
    const inspector = new Debugger();
    const worker = inspector.addDebuggee(global);
    inspector.onEnterFrame = () => {
      inspector.onEnterFrame = undefined;
      worker.executeInGlobal(`(${watch})()`);
      inspector.removeAllDebuggees();
    };
  } else {
    watch();
  }
}
