"""`specmonkey js` with the real shell: its options, its streams and its signals."""

import json
import signal
import subprocess

import pytest

from measuring import COMMAND


def test_the_shells_options_come_before_the_script_and_its_own_after(js, tmp_path):
    (tmp_path / "first.js").write_text("var first = 1;")
    (tmp_path / "app.js").write_text(
        "print(first, getJitCompilerOptions()['ion.warmup.trigger'], scriptPath, scriptArgs,"
        "getSpectreState().index_masking, readline()); quit(7);"
    )
    flags = ["--ion-warmup-threshold", "77", "-f", "first.js", "--no-threads"]
    done = js(*flags, "app.js", "-e", "a b", input="typed\n")
    assert (done.returncode, done.stdout) == (7, "1 77 app.js -e,a b true typed\n")


def test_a_descriptor_that_the_user_opened_reaches_the_script(js, tmp_path):
    (tmp_path / "app.js").write_text("print(read(scriptArgs[0]))")
    (tmp_path / "data").write_text("given")
    with (tmp_path / "data").open() as data:
        done = js("app.js", f"/dev/fd/{data.fileno()}", pass_fds=[data.fileno()])
    assert done.stdout == "given\n"


def test_with_no_script_it_is_the_shell_itself(js):
    assert "42" in js("-i", input="6 * 7\n").stdout
    assert js(input="print(6 * 7)").stdout == "42\n"


def test_a_script_that_is_only_to_be_compiled_does_not_run(js, tmp_path):
    (tmp_path / "app.js").write_text("print('ran')")
    done = js("-c", "app.js")
    assert (done.returncode, done.stdout) == (0, "")


def test_a_project_runs_and_its_errors_name_its_own_lines(js, tmp_path):
    project = tmp_path / "mon café"
    (project / "src").mkdir(parents=True)
    (project / "package.json").write_text(json.dumps({"main": "src/app.ts"}))
    (project / "src/app.ts").write_text("import { f } from './lib';\nconsole.log('ran');\nf(1);")
    (project / "src/lib.ts").write_text("export function f(n: number) {\n\n  null.x;\n}")
    done = js(project.name)
    assert (done.returncode, done.stdout) == (3, "ran\n")
    assert "lib.ts:3" in done.stderr and "app.ts:3" in done.stderr
    assert "bundle" not in done.stderr


def test_a_folder_with_no_entry_point_is_refused(js):
    done = js(".")
    assert done.returncode == 2 and "has no entry point" in done.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_ends_the_shell_too(shell, tmp_path, number):
    (tmp_path / "app.js").write_text("print('started'); for (;;) sleep(1);")
    command = [*COMMAND, "js", "--engine", shell.absolute(), tmp_path / "app.js"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "started\n"
        process.send_signal(number)
        # The pipe ends only once the shell has.
        assert process.communicate(timeout=60)[0] == ""
    assert process.returncode == -number
