import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulated import simulated_run
from specmonkey.errors import UserError
from specmonkey.records import load_run, store

RUN = simulated_run(rounds=1)
LINES = RUN.measurements[:3]


def write(folder):
    store.write_manifest(folder, RUN.manifest)
    for line in LINES:
        store.append(folder, line)
    return folder / store.SAMPLES


@settings(max_examples=25)
@given(st.floats(0, 1))
def test_a_log_cut_anywhere_keeps_its_whole_lines_and_takes_more(fraction):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        log = write(folder)
        kept = log.read_bytes()[: int(fraction * log.stat().st_size)]
        log.write_bytes(kept)
        whole = LINES[: kept.count(b"\n")]
        assert load_run(folder).measurements == whole
        store.drop_torn_line(folder)
        store.append(folder, LINES[0])
        assert load_run(folder).measurements == [*whole, LINES[0]]


def test_a_damaged_line_is_named(tmp_path):
    log = write(tmp_path)
    log.write_text(log.read_text().replace('"time":', '"time":-', 1))
    with pytest.raises(UserError, match="Line 1 of"):
        load_run(tmp_path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (json.dumps({"format_version": 99}), "Upgrade specmonkey"),
        ('{"manifest_version": 3}', "is not specmonkey's"),
        ("[]", "is not specmonkey's"),
        ('{"format_ver', "is damaged"),
    ],
)
def test_a_newer_foreign_or_cut_manifest_gets_a_message(tmp_path, text, message):
    (tmp_path / store.MANIFEST).write_text(text)
    with pytest.raises(UserError, match=message):
        load_run(tmp_path)
