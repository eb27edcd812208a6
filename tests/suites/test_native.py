"""Suites in C: the bundled `os`, and a user's own."""

import re
import subprocess

import pytest

from measuring import run_request, specmonkey
from specmonkey import build, catalogue
from specmonkey.host import speculation
from specmonkey.suites.description import bundled_suites
from specmonkey.suites.lookup import look_up

pytestmark = pytest.mark.usefixtures("compiler")

OS = bundled_suites()["os"]
# The least that one step of each test must ask of the kernel.
CALLS = {
    "null-call": ("getppid", 10000),
    "read": ("pread64", 4000),
    "write": ("pwrite64", 4000),
    "mmap": ("mmap", 500),
    "munmap": ("munmap", 500),
    "page-fault": ("mmap", 500),
    "fork": ("wait4", 16),
    "thread": ("clone3?", 80),
    "context-switch": ("write", 400),
    "send": ("sendto", 2000),
    "receive": ("recvfrom", 2000),
    "poll": ("p?poll", 3000),
    "epoll": ("epoll_p?wait", 3000),
}


@pytest.mark.parametrize("test", OS.tests)
def test_each_operation_reaches_the_kernel(test):
    program = build.ensure_program("os", OS.driver_files())
    done = subprocess.run(
        ["strace", program, "steps=1", test], input="go\n", capture_output=True, text=True
    )
    assert re.fullmatch(rf"@checkpoint\n@\S+ {test}\n", done.stdout)
    call, least = CALLS[test]
    assert len(re.findall(rf"^{call}\(", done.stderr, re.M)) >= least


@pytest.mark.parametrize("schedule", ["interleaved", "sequential", "official"])
def test_every_test_runs_under_the_kernels_toggles(tmp_path, schedule):
    run = run_request(tmp_path, workloads=["os"], mitigations=None, quick=True, schedule=schedule)
    (job,) = run.manifest.jobs
    assert not run.failures
    assert [line.test for line in run.measurements] == OS.tests
    for control, mitigation in catalogue.KERNEL_MITIGATIONS.items():
        if speculation.why_fixed(control):
            assert mitigation.name in job.unmeasurable
        else:
            assert {state[mitigation.pref] for state in job.states.values()} == {True, False}


def test_the_choice_of_an_engine_does_not_bar_it(tmp_path):
    choices = look_up(["OS", "octane"], [], ["firefox"], [], tmp_path)
    assert [choice.venues for choice in choices] == [("command",), ("firefox",)]


def own_suite(folder, code, venues='["command"]'):
    (folder / "suite.toml").write_text(
        f'title = "Mine"\nvenues = {venues}\ntests = ["a", "b"]\nunofficial = "It is a test."\n'
    )
    (folder / "driver.c").write_text(code)
    return str(folder)


def test_a_failing_test_is_named_and_the_rest_go_on(tmp_path):
    code = """#include <stdio.h>
        int main(int count, char** words) {
          puts(*words[count - 1] == 'a' ? "@nan a" : "@1.5 b");
        }"""
    run = run_request(tmp_path, workloads=[own_suite(tmp_path, code)])
    assert [failure.test for failure in run.failures] == ["a"]
    assert {sample.time for sample in run.measurements[0].samples.values()} == {1.5}


@pytest.mark.parametrize(
    ("venues", "word"),
    [('["command"]', "does not compile"), ('["shell", "command"]', "only venue")],
)
def test_a_broken_suite_is_refused(tmp_path, venues, word):
    result = specmonkey("measure", own_suite(tmp_path, "int main( {", venues), cwd=tmp_path)
    assert result.returncode == 2
    assert word in result.stderr
