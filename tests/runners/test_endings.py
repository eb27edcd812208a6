"""Each command takes the same scripts in the real shell, and sees the same failures."""

import json
import os

import pytest

from instruments.examples import HOT
from measuring import run_request, specmonkey, write_suite
from specmonkey.errors import UserError
from specmonkey.plan.model import Arm
from specmonkey.runners.protocol import Stop, WorkloadFailure
from specmonkey.runners.shell.engine import probe_shell
from specmonkey.runners.shell.runner import ShellRunner
from specmonkey.runners.workspace import open_workspace
from specmonkey.suites.lookup import look_up
from specmonkey.suites.workload import prepare_own

CELL = "const cell = new Int32Array(new SharedArrayBuffer(4));"
WAIT = f"{CELL} const wait = time => Atomics.waitAsync(cell, 0, 0, time).value;"
WAKER = "sleep(0.05); Atomics.notify(new Int32Array(getSharedObject()), 0)"
BOOM = "throw new Error('boom')"

# Each prints `end` as its last act.
SOUND = {
    "await-paren.js": "const x = await (Promise.resolve('end'));\nconsole.log(x);",
    "bom crlf é.mjs": "\ufeff// A comment\r\nawait 0;\r\nprint('end');\r\n",
    "bom shebang.js": "\ufeff#!/usr/bin/env js\r\nprint('end');",
    "thenable.mjs": "export function then() {} print('end');",
    "timer.mjs": "await new Promise(go => setTimeout(go, 5)); print('end');",
    "timed-wait.js": f"{WAIT} wait(30).then(() => wait(5)).then(() => print('end'));",
    "notified.js": f"{WAIT} wait().then(() => print('end'));"
    "setTimeout(() => Atomics.notify(cell, 0), 5);",
    "in-time.js": f"{WAIT} const limit = setTimeout(() => {{ {BOOM} }}, 50_000);"
    "wait(5).then(() => (clearTimeout(limit), print('end')));",
    "handled.js": "const p = Promise.reject(1); drainJobQueue(); p.catch(() => print('end'));",
    "ignored.js": "ignoreUnhandledRejections(); Promise.reject(1); print('end');",
    "quits.js": "setInterval(() => quit(0), 1); print('end');",
    "exits.cjs": f"{{ {HOT} }} console.log('end'); process.exit(0);",
    "quits.mjs": f"{{ {HOT} }} print('end'); quit();",
    "imports.js": "import('./.part.mjs').catch(() => quit(1));",
    "imports-by-name.cjs": "const name = 'part'; import(`./.${name}.mjs`).catch(() => quit(1));",
    "redirects.js": "print('end'); os.file.redirect('/dev/null');",
    "shadows.js": "let Object, Math, JSON, quit, Promise; print('end');",
    "thresholds.js": "setJitCompilerOption('ion.warmup.trigger', 30); print('end');",
}
FAILING = {
    "stuck.mjs": ("await new Promise(() => {});", "settle its top-level await"),
    "stuck-later.js": ("await 0; await { then() {} };", "settle its top-level await"),
    "stuck.ts": ("process.exitCode = 0; await new Promise(() => {});", "its top-level await"),
    "never-notified.js": (f"{WAIT} wait().then(print);", "notify its Atomics.waitAsync"),
    "late-throw.js": (f"{WAIT} wait(20).then(() => {{ {BOOM} }});", "Error: boom"),
    "reject.js": (f"(async () => {{ await 0; {BOOM} }})();", "Error: boom (./reject.js:4:"),
    "reject-value.js": ("Promise.reject({ code: 'café' });", '{"code":"café"}'),
    "reject-ticking.js": (f"setInterval(() => {{ {BOOM} }}, 1);", "Error: boom"),
    "throw-ticking.js": (f"setInterval(() => {{}}, 1); {BOOM}", "Error: boom"),
    "own-name.js": ("throw Object.assign(new Error('boom'), { name: 'Abort' });", "Abort: boom"),
    "import-throws.js": (f"import('./.part.mjs').finally(() => {{ {BOOM} }});", "Error: boom"),
    "throws-importing.js": (f"() => import('./.part.mjs'); {BOOM}", "Error: boom"),
    "terminated.js": ("terminate();", "exited with status"),
}
# These need threads, which only `measure` and `js` have.
SOUND_WITH_WORKERS = {
    "woken.js": f"{WAIT} wait().then(() => print('end')); setSharedObject(cell.buffer);"
    f"evalInWorker({WAKER!r});",
    "worker-timer.js": "evalInWorker(`setTimeout(() => console.log('end'), 5)`);",
}
FAILING_WITH_WORKERS = {
    "workerthrow.js": (f"evalInWorker({BOOM!r});", "has a worker that threw Error: boom"),
    "worker-rejects.js": ("evalInWorker('Promise.reject(Error(`boom`))');", "Error: boom"),
    "worker-typo.js": ("evalInWorker('let = = 1');", "has a worker that threw SyntaxError"),
    "worker-quits.js": ("evalInWorker('quit(7)');", "has a worker that exited with status 7"),
    "worker-nested.js": (f"evalInWorker(`evalInWorker({BOOM!r})`);", "Error: boom"),
    "worker-awaited.js": (f"{CELL} evalInWorker({BOOM!r}); Atomics.wait(cell, 0, 0);", "boom"),
    "worker-forgets.js": (f"{WAIT} wait(); evalInWorker('1');", "notify its Atomics.waitAsync"),
}
OFF = "setJitCompilerOption('spectre.index-masking', 0);"
SWITCHING = {
    "selfoff.js": OFF + HOT,
    "off-and-on.js": OFF + HOT + OFF.replace("0", "1"),
    "from-afar.js": f"newGlobal().eval({OFF + OFF.replace('0', '1')!r});" + HOT,
}
CHANGED = "changed its own settings as it ran: spectre.index_masking is"


def write(folder, sound, failing):
    folder.mkdir(exist_ok=True)
    (folder / ".part.mjs").write_text("export const word = 'end'; print(word);")
    for name, text in sound.items():
        (folder / name).write_bytes(f"{text}\n{HOT}".encode())
    for name, (text, _) in failing.items():
        (folder / name).write_text(HOT + text)
    return folder


def assert_failures(found, expected):
    assert found.keys() == expected.keys()
    for name, (_, reason) in expected.items():
        assert reason in found[name], name


def test_an_arm_of_measure(tmp_path, shell):
    sound, failing = SOUND | SOUND_WITH_WORKERS, FAILING | FAILING_WITH_WORKERS
    folder = write(tmp_path / "mes scripts é", sound, failing)
    (choice,) = look_up([folder.name], [], [], [], tmp_path)
    failures = {}
    with open_workspace() as workspace:
        engine = probe_shell(shell.absolute(), workspace.environment)
        runner = ShellRunner(engine, prepare_own(choice, tmp_path), workspace, official=False)
        with runner.launch(Arm(name="off", prefs={}), placement_seed=1) as worker:
            for test in choice.tests:
                worker.begin([test])
                try:
                    assert worker.advance(None, 30) is Stop.FINISHED, test
                    assert worker.samples[test].time > 0
                except WorkloadFailure as failure:
                    failures[test] = str(failure)
    assert_failures(failures, failing)


def test_measure(tmp_path, shell):
    known = FAILING | FAILING_WITH_WORKERS
    failing = {name: known[name] for name in ("stuck.mjs", "reject.js", "workerthrow.js")}
    folder = write(tmp_path / "scripts", {"a.js": SOUND["await-paren.js"]}, failing)
    run = run_request(tmp_path, workloads=[folder.name], engines=[shell])
    assert_failures({failure.test: failure.reason for failure in run.failures}, failing)
    assert [line.test for line in run.measurements] == ["a.js"]


def test_verify(tmp_path, shell):
    folder = write(tmp_path / "mes scripts é", SOUND, FAILING)
    done = specmonkey("verify", "--engine", shell.absolute(), ".", "--json", cwd=folder)
    failures = {each["script"]: each["failure"] for each in json.loads(done.stdout)["results"]}
    assert [failures.pop(name) for name in SOUND] == [None] * len(SOUND)
    assert_failures(failures, FAILING)
    assert done.returncode == 2


def test_count(tmp_path, shell):
    count = ("count", "--engine", shell.absolute(), "--preset=hardened")
    done = specmonkey(*count, write(tmp_path / "sound é", SOUND, {}))
    assert done.returncode == 0, done.stderr
    done = specmonkey(*count, write(tmp_path / "failing", {}, FAILING) / "stuck.mjs")
    assert done.returncode == 2 and FAILING["stuck.mjs"][1] in done.stderr


@pytest.mark.parametrize("name", ["await-paren.js", "timed-wait.js", *SOUND_WITH_WORKERS])
def test_js_runs_it_to_its_end(js, tmp_path, name):
    write(tmp_path / "a é", SOUND | SOUND_WITH_WORKERS, {})
    done = js(f"a é/{name}", env={**os.environ, "LC_ALL": "C"})
    assert (done.returncode, done.stdout, done.stderr) == (0, "end\n", "")


@pytest.mark.parametrize("name", ["stuck.mjs", "reject-value.js", "worker-awaited.js"])
def test_js_fails(js, tmp_path, name):
    failing = FAILING | FAILING_WITH_WORKERS
    write(tmp_path, {}, failing)
    done = js(name)
    assert done.returncode == 3 and failing[name][1] in done.stderr


@pytest.mark.parametrize("name", SWITCHING)
def test_a_script_that_switches_a_mitigation_is_not_measured(tmp_path, shell, name):
    (tmp_path / name).write_text(SWITCHING[name])
    with pytest.raises(UserError, match=CHANGED):
        run_request(tmp_path, workloads=[name], engines=[shell])
    assert (tmp_path / "run/samples.jsonl").read_text() == ""


def test_nor_is_such_a_suite(tmp_path, shell):
    suite = write_suite(tmp_path / "suite", ["a"], OFF + "harness.report(test, { time: 1 });")
    with pytest.raises(UserError, match=CHANGED):
        run_request(tmp_path, workloads=[suite], engines=[shell])


def test_nor_is_it_verified_counted_or_run(tmp_path, shell, js):
    for name, text in SWITCHING.items():
        (tmp_path / name).write_text(text)
    verified = specmonkey("verify", "--engine", shell.absolute(), tmp_path)
    assert (verified.returncode, verified.stdout.count(CHANGED)) == (2, len(SWITCHING))
    counted = specmonkey("count", "--engine", shell.absolute(), tmp_path / "off-and-on.js")
    assert counted.returncode == 2 and "changed its own settings" in counted.stderr
    ran = js("off-and-on.js")
    assert ran.returncode == 3 and CHANGED in ran.stderr


def test_a_folder_whose_name_is_not_utf8(tmp_path, shell, js):
    names = ["await-paren.js", "handled.js"]
    folder = write(tmp_path / os.fsdecode(b"caf\xe9"), {name: SOUND[name] for name in names}, {})
    run = run_request(tmp_path, workloads=[folder.name], engines=[shell])
    assert [line.test for line in run.measurements] == names
    done = specmonkey("verify", "--engine", shell.absolute(), folder, "--json")
    assert (done.returncode, len(json.loads(done.stdout)["results"])) == (0, len(names))
    assert specmonkey("js", "--engine", shell.absolute(), names[0], cwd=folder).stdout == "end\n"
    assert "is not UTF-8" in js(folder / names[0]).stderr


def test_a_process_that_outlives_the_script_fails_it(tmp_path, shell):
    (tmp_path / "a.js").write_text("os.system('sleep 60 &');")
    (failure,) = run_request(tmp_path, workloads=["a.js"], engines=[shell]).failures
    assert "left a process running" in failure.reason
