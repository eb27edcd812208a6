"""The prefs that every arm's profile shares."""

from pathlib import Path

Settings = dict[str, bool | int | str]

# Playwright and WebDriver already switch off updates, safe browsing and most of telemetry.
_NO_BACKGROUND_WORK: Settings = {
    "app.normandy.enabled": False,
    "app.shield.optoutstudies.enabled": False,
    "browser.aboutwelcome.enabled": False,
    "browser.preonboarding.enabled": False,
    "browser.region.update.enabled": False,
    "browser.sessionstore.interval": 2**31 - 1,
    "browser.urlbar.quicksuggest.enabled": False,
    "extensions.blocklist.enabled": False,
    "messaging-system.rsexperimentloader.enabled": False,
    "network.captive-portal-service.enabled": False,
    "places.history.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.unified": False,
    "toolkit.telemetry.archive.enabled": False,
}

_FEW_PROCESSES: Settings = {
    "browser.newtab.preload": False,
    "browser.sessionhistory.max_total_viewers": 0,
    "browser.startup.homepage.abouthome_cache.enabled": False,
    "browser.tabs.remote.separatePrivilegedContentProcess": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "extensions.webextensions.remote": False,
}

# A process remembers which scripts were hot, and compiles them early, on thinner type data, when
# they come again. The same page then takes up to three times as long from one load to the next.
_EACH_LOAD_IS_A_FIRST_VISIT: Settings = {"javascript.options.jithints": False}

# Firefox collects a few seconds into a wait. That would be timed in a page whose work comes late.
_NO_COLLECTION_BY_THE_CLOCK: Settings = {
    f"javascript.options.gc_delay{kind}": 3_600_000 for kind in ("", ".first", ".full")
}


def shared_prefs(host: str, port: int, installed_folder: Path, *, times_loads: bool) -> Settings:
    return {
        **(_EACH_LOAD_IS_A_FIRST_VISIT | _NO_COLLECTION_BY_THE_CLOCK if times_loads else {}),
        **_NO_BACKGROUND_WORK,
        **_FEW_PROCESSES,
        **_offline(host, port),
        # The sandbox must let content processes follow the private copy's links.
        "security.sandbox.content.read_path_whitelist": f"{installed_folder}/",
    }


def _offline(host: str, port: int) -> Settings:
    """Makes our server the proxy for every other address. It refuses them all."""
    return {
        "network.proxy.type": 1,
        "network.proxy.http": host,
        "network.proxy.http_port": port,
        "network.proxy.ssl": host,
        "network.proxy.ssl_port": port,
        "network.proxy.no_proxies_on": f"{host}:{port}",
        "network.proxy.allow_hijacking_localhost": True,
        "network.proxy.allow_bypass": False,
        "network.proxy.failover_direct": False,
        "network.dns.disabled": True,
        "network.trr.mode": 5,
        "media.peerconnection.ice.proxy_only": True,
    }
