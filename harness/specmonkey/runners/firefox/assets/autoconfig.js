// Runs in Firefox's main process: loads the probe into content processes, and relays its messages.
// (Firefox skips the first line of this file, so that must stay a comment.)
{
  const { interfaces, utils } = Components;
  const settings = JSON.parse(Services.env.get("SPECMONKEY_PROBE"));
  const { fetch } = utils.Sandbox(Services.scriptSecurityManager.getSystemPrincipal(), {
    wantGlobalProperties: ["fetch"],
  });

  let page = "";
  let sent = Promise.resolve();
  Services.ppmm.addMessageListener("specmonkey", ({ data: { kind, body, ownPage } }) => {
    page = ownPage ?? page;
    const request = { method: "POST", body: JSON.stringify({ kind, page, body }) };
    const send = () => fetch(settings.origin + settings.prefix, request);
    sent = sent.then(send, send);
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
