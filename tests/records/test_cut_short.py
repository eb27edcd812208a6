"""A run that lost lines is refused, whereas one that was stopped is only unfinished."""

import json
import shutil

import pytest

from records.released import RUN
from report.examples import save
from simulated import simulated_run
from specmonkey.errors import UserError
from specmonkey.paths import project_dir
from specmonkey.records import load_run, store

FOLDERS = sorted(path.parent for path in project_dir().glob("results/**/manifest.json"))


def halved(source, folder, *, at_newline):
    folder.mkdir()
    shutil.copy(source / store.MANIFEST, folder)
    text = (source / store.SAMPLES).read_bytes()
    end = text.rfind(b"\n", 0, len(text) // 2) + 1
    (folder / store.SAMPLES).write_bytes(text[: end if at_newline else end + 9])
    return folder


def edit_manifest(folder, **changes):
    """Drops the count of lines, then applies `changes`."""
    fields = json.loads((folder / store.MANIFEST).read_text())
    del fields["lines"]
    (folder / store.MANIFEST).write_text(json.dumps(fields | changes))


@pytest.mark.parametrize("at_newline", [True, False])
def test_half_of_any_shipped_result_is_refused(tmp_path, at_newline):
    assert FOLDERS
    for number, source in enumerate((RUN, *FOLDERS)):
        with pytest.raises(UserError, match="is damaged"):
            load_run(halved(source, tmp_path / f"{number}-{source.name}", at_newline=at_newline))


@pytest.mark.parametrize("at_newline", [True, False])
@pytest.mark.parametrize("design", [None, "factorial", "versus"])
def test_a_finished_run_with_no_count_is_known_by_its_rounds(tmp_path, design, at_newline):
    source = save(tmp_path / design, simulated_run(design, rounds=3)) if design else RUN
    folder = halved(source, tmp_path / "a half é", at_newline=at_newline)
    edit_manifest(folder)
    with pytest.raises(UserError, match="is damaged"):
        load_run(folder)


def test_every_finished_run_opens_whole_with_no_count(tmp_path):
    for number, source in enumerate((RUN, *FOLDERS)):
        folder = shutil.copytree(source, tmp_path / f"{number}-{source.name}")
        edit_manifest(folder)
        text = (folder / store.SAMPLES).read_text().rstrip().replace("\n", "\r\n")
        run = load_run(source)
        if run.manifest.finished:
            (folder / store.SAMPLES).write_bytes(text.encode("utf-8-sig"))
        assert load_run(folder).measurements == run.measurements


@pytest.mark.parametrize("finished", [True, False])
def test_a_stopped_run_or_one_whose_count_was_waived_is_unfinished(tmp_path, finished):
    folder = halved(RUN, tmp_path / "run", at_newline=False)
    edit_manifest(folder, finished=finished, lines=None)
    run = load_run(folder)
    assert not run.manifest.finished
    whole_lines = (folder / store.SAMPLES).read_bytes().count(b"\n")
    assert len(run.measurements) + len(run.failures) == whole_lines
