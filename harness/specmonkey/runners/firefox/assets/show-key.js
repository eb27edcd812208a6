// AutoConfig, in Firefox's main process: shows our server its key with each request.
// No page can see the header, and no request that goes elsewhere has it.
{
  const { origin, header, key } = JSON.parse(Services.env.get("SPECMONKEY_SERVER"));
  Services.obs.addObserver(subject => {
    const channel = subject.QueryInterface(Components.interfaces.nsIHttpChannel);
    channel.setRequestHeader(header, channel.URI.prePath === origin ? key : "", false);
  }, "http-on-modify-request");
}
