"""What a new user meets first: the help, its examples, completion and the version."""

import os
import re
import shlex
from pathlib import Path

import pytest
import typer

from measuring import specmonkey
from specmonkey import cli

ROOT = Path(__file__).parents[2]
PROGRAM = typer.main.get_command(cli._make_app(""))


def assert_known(line):
    """The command exists, and has each long option. Those after `--`, and a program's, are free."""
    words = shlex.split(line, comments=True)
    command = PROGRAM
    while words and words[0] in getattr(command, "commands", ()):
        command = command.commands[words.pop(0)]
    assert command is not PROGRAM or words[0].startswith("--"), line
    known = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
    for word in words:
        if word in ("--", "|", "&&") or command.context_settings.get("ignore_unknown_options"):
            break
        assert not word.startswith("--") or word.partition("=")[0] in {*known, "--help"}, line


@pytest.mark.parametrize("name", PROGRAM.commands)
def test_each_command_has_examples_that_it_would_take(name):
    examples = re.findall(r"^specmonkey (.*)", PROGRAM.commands[name].epilog or "", re.M)
    assert any(example.split()[0] == name for example in examples)
    for example in examples:
        assert_known(example)


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))], ids=lambda page: page.name
)
def test_a_pages_commands_exist(page):
    text = page.read_text()
    blocks = "".join(re.findall(r"^```sh\n(.*?)^```", text, re.M | re.S)).replace("\\\n", "")
    for line in re.findall(r"^(?:tools/)?specmonkey (.*)", blocks, re.M):
        assert_known(line)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("mea", ["measure"]), ("build f", ["firefox"]), ("js --pr", ["--preset"])],
)
@pytest.mark.slow
def test_the_shell_completes(typed, offered):
    asking = {
        "_SPECMONKEY_COMPLETE": "complete_bash",
        "COMP_WORDS": f"specmonkey {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }
    assert specmonkey(env=os.environ | asking).stdout.split() == offered


def test_the_version():
    assert re.fullmatch(r"specmonkey \d+\.\d+\.\d+\n", specmonkey("--version").stdout)
