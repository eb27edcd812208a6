"""Real work that can show no cost gets none, and honest work that looks like it keeps its own."""

import json
import sys

import pytest

from measuring import run_request, specmonkey, write_suite
from needs import needs_ssbd
from specmonkey.analysis import analyse
from specmonkey.measure.request import Limits

pytestmark = pytest.mark.slow

WORK = """
function work(n) {
  let sum = 0;
  for (let i = 0; i < n; i++) sum = (Math.imul(sum, 31) + i) | 0;
  return sum;
}
"""
SET_TIME = "runs for a set time"


def measured(folder, **request):
    return analyse(run_request(folder, **request)).jobs[0]


def test_a_script_that_runs_for_a_set_time_is_inconclusive_and_says_why(tmp_path, shell):
    script = WORK + "const start = Date.now();\nwhile (Date.now() - start < 400) work(1e4);\n"
    (tmp_path / "for a while é.js").write_bytes(script.replace("\n", "\r\n").encode("utf-8-sig"))
    arguments = ["for a while é.js", "--engine", shell, "--mitigations=none", "--out=run", "--json"]
    done = specmonkey("measure", *arguments, cwd=tmp_path)
    (job,) = json.loads(done.stdout)["jobs"]
    assert SET_TIME in job["inconclusive"]
    assert (job["arms"], job["baseline_time"]) == ({}, None)
    assert job["rounds"] <= 2
    assert SET_TIME in (tmp_path / "run/report.md").read_text()


@pytest.mark.parametrize("schedule", ["interleaved", "sequential"])
def test_only_set_tasks_enter_the_mean_whether_or_not_they_read_the_clock(
    tmp_path, shell, schedule
):
    scripts = {
        "deadline.js": "const end = performance.now() + 300; while (performance.now() < end);",
        "timers.js": "const id = setInterval(work, 0, 1e6); setTimeout(clearInterval, 400, id);",
        "times itself.js": """
            let spent = 0;
            for (let i = 0; i < 5000; i++) {
              const start = performance.now();
              work(1e4);
              spent += performance.now() - start;
            }
            print(spent, Date.now());
        """,
    }
    (tmp_path / "mine").mkdir()
    for name, text in scripts.items():
        (tmp_path / "mine" / name).write_text(WORK + text)
    job = measured(tmp_path, workloads=["mine"], engines=[shell], schedule=schedule)
    assert job.tests == ["times itself.js"]
    assert [name for name, why in job.doubtful.items() if SET_TIME in why] == list(scripts)[:-1]


@pytest.mark.parametrize("script", ["work(1e5)", "sleep(0.2)"])
def test_a_script_with_next_to_no_work_is_too_short_and_not_measured_on(tmp_path, shell, script):
    (tmp_path / "a.js").write_text(WORK + script)
    job = measured(tmp_path, workloads=["a.js"], engines=[shell], limits=Limits(precision=1e-6))
    assert "too short" in job.inconclusive
    assert job.rounds <= 2


def test_a_suite_whose_clock_ticks_at_16_ms_is_too_coarse(tmp_path, shell):
    body = """
        const now = () => test == "fine" ? harness.now() : 16 * Math.floor(harness.now() / 16);
        const start = now();
        work(3e7);
        harness.report(test, {time: Math.max(now() - start, 16)});
    """
    suite = write_suite(tmp_path / "suite", ["fine", "coarse"], WORK + body)
    job = measured(tmp_path, workloads=[suite], engines=[shell], rounds=3)
    assert job.tests == ["fine"]
    assert "too coarse" in job.doubtful["coarse"]
    assert job.arms


LOOP = "import time\nend = time.time() + 0.4\nwhile time.time() < end: pass"


@needs_ssbd
@pytest.mark.parametrize(
    ("command", "words"),
    [
        ([sys.executable, "-S", "-c", LOOP], SET_TIME),
        (["sh", "-c", "timeout 0.4 sha1sum /dev/zero; true"], SET_TIME),
        (["sleep", "0.3"], "mostly waits"),
        (["true"], "too short"),
    ],
)
def test_a_command_that_can_show_no_cost_is_inconclusive(tmp_path, command, words):
    job = measured(tmp_path, command=command, mitigations=["ssbd"])
    assert words in job.inconclusive


def test_a_command_that_times_itself_keeps_its_time(tmp_path):
    code = "import time; start = time.time(); sum(range(2 * 10**6)); print(time.time() - start)"
    job = measured(tmp_path, command=[sys.executable, "-S", "-c", code], rounds=3)
    assert (job.doubtful, job.inconclusive) == ({}, None)
