"""The prefs that Firefox is started with, and the check that the page's process has the arm's."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, JsonValue

from specmonkey import catalogue
from specmonkey.catalogue import BROWSER_PREFIX, DISABLE_FOR_ISOLATED_CONTENT, SSBD, Prefs
from specmonkey.errors import UserError
from specmonkey.host import speculation
from specmonkey.plan.model import Arm
from specmonkey.runners.protocol import check_state

SSBD_CONTROL = "store_bypass"
# A stock browser always emits upstream's sequences, and the kernel gives it SSBD.
_NOT_STOCK_PREFS = (catalogue.UPSTREAM_CODEGEN, catalogue.PLACEMENT_SEED, SSBD)
_FIVE = tuple(mitigation.pref for mitigation in catalogue.UPSTREAM_FIVE)

# Playwright and WebDriver already switch off updates, safe browsing and most of telemetry.
_NO_BACKGROUND_WORK = {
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

_FEW_PROCESSES = {
    "browser.newtab.preload": False,
    "browser.sessionhistory.max_total_viewers": 0,
    "browser.startup.homepage.abouthome_cache.enabled": False,
    "browser.tabs.remote.separatePrivilegedContentProcess": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "extensions.webextensions.remote": False,
}

# A process remembers which scripts were hot, and compiles them early, on thinner type data, when
# they come again. The same page then takes up to three times as long from one load to the next.
_EACH_LOAD_IS_A_FIRST_VISIT = {"javascript.options.jithints": False}

# Firefox collects a few seconds into a wait. That would be timed in a page whose work comes late.
_NO_COLLECTION_BY_THE_CLOCK = {
    f"javascript.options.gc_delay{kind}": 3_600_000 for kind in ("", ".first", ".full")
}

# A forked process has its parent's addresses, and whatever luck they bring, in every round.
_EACH_PROCESS_HAS_ITS_OWN_ADDRESSES = {"dom.ipc.forkserver.enable": False}


class Reading(BaseModel):
    """What the probe found in the process that holds a page."""

    pid: int
    jit_options: dict[str, int]
    # What `getSpectreState()` gives, in a patched browser.
    spectre_state: dict[str, JsonValue] | None = None
    # By about:config name. A pref that this Firefox does not define is left out.
    prefs: dict[str, JsonValue]


@dataclass(frozen=True)
class ArmPrefs:
    """How to start Firefox for one arm, and what it must then read back."""

    arm: Arm
    # Ours are spelled as the shell takes them.
    prefs: Prefs
    expected: Prefs
    # Whether the kernel is asked for SSBD before Firefox starts.
    inherits_ssbd: bool

    def browser_prefs(self) -> Prefs:
        """By their about:config names."""
        return {_browser_name(name): value for name, value in self.prefs.items()}

    def check(self, reading: Reading) -> Prefs:
        """Returns the state in force in the page's process, if it is the arm's."""
        undefined = [name for name in self.prefs if _browser_name(name) not in reading.prefs]
        # An earlier hardened Firefox lacks this switch, which is as good as having it off.
        predated = {
            name for name in undefined if name == catalogue.UNBOX_MASKING and not self.prefs[name]
        }
        if unknown := [name for name in undefined if name not in predated]:
            raise UserError(
                f"Arm '{self.arm.name}' sets {', '.join(unknown)}, which this Firefox does not "
                "define.",
                "Use a name that about:config lists. A stock browser has only upstream's five "
                "spectre prefs; for the others, use --in shell or `specmonkey build firefox`.",
            )
        found: dict[str, object] = {
            name: reading.prefs.get(_browser_name(name)) for name in self.prefs
        }
        if catalogue.UPSTREAM_CODEGEN in self.prefs:
            held = reading.spectre_state or {}
            read_back = (*catalogue.PREFS, catalogue.CPU_NEEDS_UNBOX_MASKING)
            found |= {name: held.get(name.removeprefix("spectre.")) for name in read_back}
        # The five as the JIT holds them, which their prefs do not tell.
        in_jit = catalogue.in_jit_options(reading.jit_options)
        found |= {name: in_jit.get(name, "missing") for name in _FIVE}
        found[SSBD] = speculation.is_restricted(SSBD_CONTROL, reading.pid)
        expected = {
            **{name: value for name, value in self.expected.items() if name not in predated},
            # While it is true no mitigation can be on, whatever the arm says.
            DISABLE_FOR_ISOLATED_CONTENT: False,
            SSBD: speculation.will_be_restricted(SSBD_CONTROL, asked=bool(self.expected[SSBD])),
        }
        return check_state(self.arm, expected, found)


def shared_prefs(
    host: str, port: int, installed_folder: Path, *, times_loads: bool, is_kept: bool = False
) -> dict[str, object]:
    """Those of every arm."""
    return {
        **(_EACH_LOAD_IS_A_FIRST_VISIT | _NO_COLLECTION_BY_THE_CLOCK if times_loads else {}),
        **_NO_BACKGROUND_WORK,
        **_FEW_PROCESSES,
        **(_EACH_PROCESS_HAS_ITS_OWN_ADDRESSES if is_kept else {}),
        **_offline(host, port),
        # The sandbox must let content processes follow the private copy's links.
        "security.sandbox.content.read_path_whitelist": f"{installed_folder}/",
    }


def _offline(host: str, port: int) -> dict[str, object]:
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


def for_stock(arm: Arm) -> ArmPrefs:
    asked = _in_shell_spelling(arm)
    off = catalogue.complete({})
    prefs = dict.fromkeys((*_FIVE, DISABLE_FOR_ISOLATED_CONTENT), False) | {
        name: value
        for name, value in asked.items()
        if name not in _NOT_STOCK_PREFS and off.get(name) != value
    }
    ssbd = bool(asked.get(SSBD))
    return ArmPrefs(arm, prefs, {**prefs, SSBD: ssbd}, inherits_ssbd=ssbd)


def for_patched(arm: Arm, placement_seed: int) -> ArmPrefs:
    """The engine asks for SSBD itself, as it does for a user."""
    usual = {catalogue.PLACEMENT_SEED: placement_seed, DISABLE_FOR_ISOLATED_CONTENT: False}
    prefs = catalogue.complete(usual | _in_shell_spelling(arm))
    return ArmPrefs(arm, prefs, catalogue.in_force(prefs), inherits_ssbd=False)


def _in_shell_spelling(arm: Arm) -> Prefs:
    in_full = f"{BROWSER_PREFIX}spectre."
    return {name.replace(in_full, "spectre."): value for name, value in arm.prefs.items()}


def _browser_name(name: str) -> str:
    return BROWSER_PREFIX + name if name.startswith("spectre.") else name
