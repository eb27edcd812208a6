"""Real processes for the tests of `lab run`, and network namespaces to put them in."""

import contextlib
import os
import signal
import subprocess
import time

import psutil
import pytest

from measuring import COMMAND
from needs import IP, need_tool
from specmonkey.records import load_run


def wait_for(condition):
    deadline = time.monotonic() + 200
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def steps(folder):
    return [(line.round, line.test) for line in load_run(folder).measurements]


def listening(process):
    return [c.laddr for c in process.net_connections() if c.status == psutil.CONN_LISTEN]


class Started:
    def __init__(self, popen, log):
        self.popen = popen
        self.process = psutil.Process(popen.pid)
        self._log = log

    @property
    def said(self):
        return self._log.read_text()

    def wait_until(self, condition):
        wait_for(lambda: condition() or self.popen.poll() is not None)
        assert condition(), self.said

    def wait_to_say(self, words):
        self.wait_until(lambda: words in self.said)

    def status(self):
        return self.popen.wait(200)


class Processes(contextlib.ExitStack):
    """Ends all that it started."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self._count = 0

    def start(self, *argv, cache=None, **variables):
        self._count += 1
        log = self.folder / f"process-{self._count}.log"
        if cache:
            variables["SPECMONKEY_CACHE"] = str(self.folder / f"cache-{cache}")
        with log.open("w") as output:
            popen = subprocess.Popen(
                list(map(str, argv)),
                cwd=self.folder,
                env={**os.environ, **variables},
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                # A job started in the background inherits an ignored SIGINT.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
        self.enter_context(popen)
        self.callback(popen.kill)
        return Started(popen, log)

    def lab(self, *arguments, prefix=(), **variables):
        return self.start(*prefix, *COMMAND, "lab", *arguments, **variables)


class Network:
    """A hub, and hosts that each have a cable to it and no other way out.

    The namespaces have no names, so they go with the processes that are in them.
    """

    HUB = "192.0.2.1"

    def __init__(self, processes):
        self._processes = processes
        self._ip = need_tool(IP)
        self._cables = 0
        for user in ([], ["--user", "--map-root-user"]):
            if not subprocess.run(["unshare", *user, "--net", "--uts", "true"]).returncode:
                break
        else:
            pytest.skip("no network namespace can be made: use a host where `unshare -rn` works")
        self._user = ["--user", "--preserve-credentials"] if user else []
        _, self.hub = self._namespace("unshare", *user)
        self._configure(self.hub, "link add hub type bridge", *self._up("hub", self.HUB))

    def host(self, name):
        """The words that run a command on a new host.

        It has a hostname of its own, as a container has. It shares our kernel and cores, and the
        lab is left to see that.
        """
        self._cables += 1
        cable = f"cable{self._cables}"
        pid, enter = self._namespace(*self.hub, "unshare")
        subprocess.run([*enter, "hostname", name], check=True)
        self._configure(
            self.hub,
            f"link add {cable} type veth peer name eth0 netns {pid}",
            f"link set {cable} master hub up",
        )
        self._configure(enter, *self._up("eth0", f"192.0.2.{1 + self._cables}"))
        return enter

    def _namespace(self, *unshare):
        holder = self._processes.start(*unshare, "--net", "--uts", "sh", "-c", "echo made; read _")
        holder.wait_to_say("made")
        pid = holder.popen.pid
        return pid, ["nsenter", f"--target={pid}", *self._user, "--net", "--uts"]

    @staticmethod
    def _up(device, address):
        return f"address add {address}/24 dev {device}", f"link set {device} up", "link set lo up"

    def _configure(self, enter, *commands):
        batch = "\n".join(commands)
        subprocess.run([*enter, self._ip, "-batch", "-"], input=batch, text=True, check=True)
