// Runs in Firefox's main process: loads the probe into content processes, and relays its messages.
// (Firefox skips the first line of this file, so that must stay a comment.)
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

  let page = "";
  let sent = null;
  Services.ppmm.addMessageListener("specmonkey", ({ data: { kind, body, ownPage } }) => {
    page = ownPage ?? page;
    const request = { method: "POST", body: JSON.stringify({ kind, page, body }) };
    sent = (sent ?? dropSubscriptions()).then(() =>
      fetch(settings.origin + settings.prefix, request).catch(utils.reportError)
    );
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
