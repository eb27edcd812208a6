// Runs in Firefox's main process: loads the probe into content processes, and relays its messages.
{
  const { interfaces, utils } = Components;
  const settings = JSON.parse(Services.env.get("SPECMONKEY_PROBE"));
  const { fetch } = utils.Sandbox(Services.scriptSecurityManager.getSystemPrincipal(), {
    wantGlobalProperties: ["fetch"],
  });

  // Playwright subscribes to every request, console call and realm, and has response bodies kept.
  // That work would run beside timed spans, and inside those that log or fetch.
  const dropSubscriptions = () => {
    const { RemoteAgent } = ChromeUtils.importESModule(
      "chrome://remote/content/components/RemoteAgent.sys.mjs"
    );
    const events = ["network", "log", "script", "input"];
    return RemoteAgent.webDriverBiDi.session.execute("session", "unsubscribe", { events });
  };

  const site = `=${settings.origin.replace(/:\d+$/, "")}`;
  const sitePids = () => {
    const all = ChromeUtils.getAllDOMProcesses();
    const pids = all.filter(({ remoteType }) => remoteType?.includes(site)).map(each => each.osPid);
    // One that is being launched is counted, but not yet listed.
    return Services.ppmm.childCount > all.length ? [...pids, 0] : pids;
  };

  // Each process reads the seed as it starts. A stock Firefox is given none.
  const forget = seed => {
    if (seed) {
      Services.prefs.setIntPref("javascript.options.spectre.placement_seed", Number(seed));
    }
    const { CLEAR_ALL_CACHES, CLEAR_COOKIES, CLEAR_DOM_STORAGES } = interfaces.nsIClearDataService;
    const kinds = CLEAR_ALL_CACHES | CLEAR_COOKIES | CLEAR_DOM_STORAGES;
    return new Promise(resolve => Services.clearData.deleteData(kinds, resolve));
  };

  let page = "";
  let sent = null;
  Services.ppmm.addMessageListener("specmonkey", ({ data: { kind, body, ownPage } }) => {
    if (ownPage) {
      page = ownPage;
      Services.ppmm.sharedData.set("specmonkey-watch-workers", page.endsWith(".watch.html"));
      Services.ppmm.sharedData.flush();
    }
    if (kind === "pulse") {
      body.pids = sitePids();
    }
    const request = { method: "POST", body: JSON.stringify({ kind, page, body }) };
    const forgetting = ownPage?.match(/\.(\d*)\.forget\.html$/);
    sent = (sent ?? dropSubscriptions())
      .then(() => forgetting && forget(forgetting[1]))
      .then(() => fetch(settings.origin + settings.prefix, request).catch(utils.reportError));
  });

  const folder = Services.dirsvc.get("GreD", interfaces.nsIFile);
  folder.append("specmonkey");
  Services.io
    .getProtocolHandler("resource")
    .QueryInterface(interfaces.nsIResProtocolHandler)
    .setSubstitution("specmonkey", Services.io.newFileURI(folder));
  Services.ppmm.initialProcessData.specmonkey = settings;
  Services.ppmm.loadProcessScript("resource://specmonkey/probe.js", true);
}
