"""Rust programs, in a project that has the patched crate and in one that has the stock one."""

import os
import re
import shutil
import struct
import subprocess
from pathlib import Path

import pytest

from embedding.programs import SCRIPT, assert_ran_under, check_policy
from engine import js_shell
from specmonkey import catalogue

HERE = Path(__file__).parent
# The script's own constant, and arch::PoisonedBuffer.
MARK, POISONED_BUFFER = 0x5EC7_0A11, 0x8000_8400_0000_0000
HOT = f"""
const list = [1, 2, 3], bytes = new Uint8Array(4), text = "abc";
let sum = 0;
for (let i = 0; i < 300000; i++) {{
  sum = (sum ^ {MARK}) + list[i % 3] + bytes[i & 3] + text.charCodeAt(i % 3) | 0;
  list.push(/b+c/.test(text)), list.pop();
}}
"""
# cmovCC r64, [rip + offset]
_MOVE_OF_CONSTANT = re.compile(rb"[\x48\x4c]\x0f[\x40-\x4f][\x05\x0d\x15\x1d\x25\x2d\x35\x3d]")


def build(cargo, variable, source):
    """The project has been built, so this only links one more program."""
    if variable not in os.environ:
        pytest.skip(f"{variable} names no built Rust project: see docs/contribute/testing.md")
    project = Path(os.environ[variable])
    (project / "examples").mkdir(exist_ok=True)
    shutil.copy(source, project / "examples")
    # The stock crate would download an engine.
    env = os.environ | ({"MOZJS_FROM_SOURCE": "1"} if "STOCK" in variable else {})
    subprocess.run([cargo, "build", "--example", source.stem], cwd=project, env=env, check=True)
    return project / "target/debug/examples" / source.stem


@pytest.fixture(scope="module")
def example(cargo):
    return build(cargo, "SPECMONKEY_TEST_CRATE", HERE.parents[1] / "examples/embedding.rs")


@pytest.fixture
def script(tmp_path):
    (tmp_path / "hot.js").write_text(SCRIPT)
    return tmp_path / "hot.js"


def test_a_program_that_sets_nothing_is_hardened(example, script):
    assert_ran_under(js_shell.run(example, script), catalogue.PRESETS["hardened"])


@pytest.mark.parametrize("policy", ["off", "upstream", "hardened+retpoline", "hardened+fences"])
def test_a_program_can_set_the_policy(example, script, policy):
    check_policy(example, script, policy)


@pytest.mark.parametrize(
    ("policy", "word"), [("hardend", "preset"), ("hardened+retpoline+randpoline", "conflict")]
)
def test_no_script_runs_under_a_policy_that_is_refused(example, script, policy, word):
    result = js_shell.run(example, script, policy)
    assert (result.returncode, result.stdout) == (2, "")
    assert word in result.stderr


def test_the_example_reports_an_exception(example, script):
    script.write_text("throw new RangeError('too far')")
    result = js_shell.run(example, script)
    assert (result.returncode, result.stdout) == (1, "")
    assert "too far" in result.stderr


def jit_code(program, script):
    """Its executable memory that no file backs, once the script has run."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([program, script], **pipes) as child:
        assert child.stdout.readline() == b"ran\n"
        maps = Path(f"/proc/{child.pid}/maps").read_text()
        spans = re.findall(r"^(\w+)-(\w+) r.xp \w+ 00:00 0 *(?:\[anon.*)?$", maps, re.M)
        with Path(f"/proc/{child.pid}/mem").open("rb") as memory:
            return b"".join(
                os.pread(memory.fileno(), int(end, 16) - int(start, 16), int(start, 16))
                for start, end in spans
            )


def count_buffer_poisons(code):
    def constant(move):
        end = move.end() + 4
        start = end + int.from_bytes(code[move.end() : end], "little", signed=True)
        return int.from_bytes(code[start : start + 8], "little")

    return sum(constant(move) == POISONED_BUFFER for move in _MOVE_OF_CONSTANT.finditer(code))


@pytest.mark.parametrize(
    ("variable", "is_patched"),
    [("SPECMONKEY_TEST_CRATE", True), ("SPECMONKEY_TEST_STOCK_CRATE", False)],
)
def test_only_the_patched_crates_code_has_our_poisons(cargo, script, variable, is_patched):
    script.write_text(HOT)
    code = jit_code(build(cargo, variable, HERE / "plain.rs"), script)
    poisons = count_buffer_poisons(code)
    print(f"{poisons} poisons of a buffer in {len(code)} bytes")
    assert struct.pack("<I", MARK) in code, "the script was not compiled"
    assert (poisons > 0) == is_patched
    assert (struct.pack("<Q", POISONED_BUFFER) in code) == is_patched
