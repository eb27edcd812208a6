from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from specmonkey.count.log import read_log
from specmonkey.errors import UserError
from specmonkey.runners.shell.script import Script
from specmonkey.scripts.launcher import Outcome

LOG = (
    b'{"kind":"count","site":{"tier":"ion","code":"Ion: f","op":"GuardShape","function":"f",'
    b'"file":"a.js","line":2},"place":"Poison.cpp:60","instruction":"cmovnz","count":7}\n'
    b'{"kind":"summary","code_bytes":{"ion":12}}'
)


def read(content):
    return read_log(Outcome(Script("a.js", Path()), "hardened", None, "exited", content))


def test_a_whole_log_is_read():
    log = read(LOG)
    assert ([poison.count for poison in log.poisons], log.code_bytes) == ([7], {"ion": 12})


@given(st.integers(0, len(LOG) - 1))
def test_a_log_that_was_cut_short_is_refused(length):
    with pytest.raises(UserError):
        read(LOG[:length])
