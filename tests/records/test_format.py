"""The published format: its schemas, its fixture, its notebook example, and damaged copies.

After a change to the models, `python -m records.test_format` in tests/ writes the schemas again.
"""

import contextlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from records.released import RUN
from specmonkey.analysis import analyse
from specmonkey.errors import UserError
from specmonkey.records import Manifest, load_run, store, versioned
from specmonkey.report.run import compose

ROOT = Path(__file__).parents[2]
SCHEMAS = {
    ROOT / "docs/schema/manifest.json": Manifest.model_json_schema(),
    ROOT / "docs/schema/line.json": store.LINE.json_schema(),
}


def fields(schema):
    parts = {"": schema, **schema["$defs"]}
    return {
        name: (list(part.get("properties", ())), part.get("required"))
        for name, part in parts.items()
    }


def documents(folder):
    lines = (folder / store.SAMPLES).read_text().splitlines()
    return [json.loads(text) for text in ((folder / store.MANIFEST).read_text(), *lines)]


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(RUN, tmp_path / "run")


def test_the_published_schemas_have_the_models_fields_and_admit_the_fixture():
    published = [json.loads(path.read_text()) for path in SCHEMAS]
    assert list(map(fields, published)) == list(map(fields, SCHEMAS.values()))
    manifest, *lines = documents(RUN)
    jsonschema.validate(manifest, published[0])
    for line in lines:
        jsonschema.validate(line, published[1])


def test_the_fixture_opens_whole():
    run = load_run(RUN)
    manifest, *lines = documents(RUN)
    assert run.manifest.model_dump(mode="json", exclude_unset=True) == manifest
    assert [
        line.model_dump(mode="json", exclude_none=True)
        for line in (*run.measurements, *run.failures)
    ] == sorted(lines, key=lambda line: line["kind"] == "failure")
    assert run.failures
    assert len(run.rows()) == sum(len(line.get("samples", ())) for line in lines)
    assert all(job.inconclusive is None for job in analyse(run).jobs)


def test_the_notebook_example_prints_the_readmes_figure():
    page = (ROOT / "docs/measure/reports.md").read_text()
    code = re.search(r"```python\n(.*?)```", page, re.S)[1]
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    figure = re.search(r"hardened: \+([\d.]+%)", printed)[1]
    assert f"adds {figure}" in (ROOT / "README.md").read_text()


def test_a_copy_that_an_editor_saved_reads_the_same(copy):
    for name in (store.MANIFEST, store.SAMPLES):
        text = (copy / name).read_text().rstrip().replace("\n", "\r\n")
        (copy / name).write_bytes(text.encode("utf-8-sig"))
    assert load_run(copy) == load_run(RUN)


@pytest.mark.parametrize("kept", [0, 1, -1])
def test_a_finished_run_that_lost_lines_is_refused(copy, kept):
    log = copy / store.SAMPLES
    log.write_text("".join(log.read_text().splitlines(keepends=True)[:kept]))
    with pytest.raises(UserError, match="the run ended with"):
        load_run(copy)


def test_a_log_past_the_limit_is_refused(copy):
    with (copy / store.SAMPLES).open("ab") as file:
        file.truncate(versioned.MAX_FILE_MIB * 2**20 + 1)
    with pytest.raises(UserError, match="the limit"):
        load_run(copy)


def places(node):
    """Each container in a JSON document, with each of its keys."""
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


ODD = [None, "", "other", "off", -1, 0, 99, 1e300, True, [], {}]


@settings(max_examples=150)
@given(st.randoms(use_true_random=True))
def test_any_damage_gives_a_report_or_a_message(chance):
    manifest, *lines = documents(RUN)
    damaged = chance.choice([manifest, *(job["plan"] for job in manifest["jobs"]), lines])
    node, key = chance.choice(list(places(damaged)))
    if chance.random() < 0.3:
        del node[key]
    else:
        node[key] = chance.choice(ODD)
    with tempfile.TemporaryDirectory() as folder, contextlib.suppress(UserError):
        Path(folder, store.MANIFEST).write_text(json.dumps(manifest))
        Path(folder, store.SAMPLES).write_text("".join(f"{json.dumps(each)}\n" for each in lines))
        run = load_run(folder)
        assert compose(run.manifest, analyse(run), None)


if __name__ == "__main__":
    for path, schema in SCHEMAS.items():
        path.write_text(json.dumps(schema, indent=1) + "\n")
