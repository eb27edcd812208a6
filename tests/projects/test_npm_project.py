"""A project of real packages goes through every command as it is written."""

import json

import pytest

from measuring import specmonkey
from specmonkey.instruments.verify.results import Verification
from specmonkey.records import load_run

MANIFEST = {"type": "module", "main": "src/app.js"}
APP = """import Ajv from "ajv";
import _ from "lodash";
import { marked } from "marked";
import { readFileSync, writeFileSync } from "node:fs";
import initSqlJs from "sql.js";
import schema from "./schema.json" with { type: "json" };

const SQL = await initSqlJs();
const database = new SQL.Database();
database.run("CREATE TABLE notes (id, html)");
const isValid = new Ajv().compile(schema);
const text = readFileSync("note.md", "utf8");
for (const id of _.range(40)) {
  const note = { id, html: marked.parse(text) };
  if (isValid(note)) database.run("INSERT INTO notes VALUES (?, ?)", [note.id, note.html]);
}
const [[count, html]] = database.exec("SELECT count(*), max(html) FROM notes")[0].values;
writeFileSync("out.html", html);
console.log(count, readFileSync("out.html", "utf8").trim());
"""
FILES = {
    "package.json": json.dumps(MANIFEST),
    "src/app.js": APP,
    "src/schema.json": '{"type": "object", "properties": {"id": {"enum": [1, 2, 3]}}}',
    "note.md": "A *café* and a [link](a).",
}


@pytest.fixture
def project(npm_project, tmp_path):
    """It lies under a path with spaces and accents, and was saved as on Windows."""
    folder = tmp_path / "mon café"
    (folder / "src").mkdir(parents=True)
    (folder / "node_modules").symlink_to(npm_project / "node_modules")
    for name, text in FILES.items():
        encoding = "utf-8" if name.endswith(".md") else "utf-8-sig"
        (folder / name).write_text(text, encoding=encoding, newline="\r\n")
    return folder


@pytest.fixture
def run(shell, project):
    def run(command, *arguments):
        done = specmonkey(command, "--engine", shell.absolute(), *arguments, cwd=project.parent)
        assert done.returncode == 0, done.stdout + done.stderr
        found = {str(path.relative_to(project)) for path in project.rglob("*") if path.is_file()}
        assert found == FILES.keys()
        return done.stdout

    return run


def test_js(shell, project):
    done = specmonkey("js", "--engine", shell.absolute(), ".", cwd=project)
    assert done.stdout == '3 <p>A <em>café</em> and a <a href="a">link</a>.</p>\n', done.stderr


def test_measure(run, project):
    run("measure", project.name, "--mitigations=index_masking", "--rounds=1", "--out=run")
    stored = load_run(project.parent / "run")
    assert not stored.failures
    assert {(row["test"], row["time"] > 0) for row in stored.rows()} == {("src/app.js", True)}


def test_count(run, project):
    rows = json.loads(run("count", project.name, "--json"))["by_line"]
    # An entry from C++ has no line that called it.
    assert {row["op"] for row in rows[:5] if row["origin"] == "shared"} <= {"Trampoline: EnterJIT"}
    for place in (f"{project.name}/src/app.js", "/marked/", "/lodash/", "/ajv/"):
        assert any(place in row["file"] and row["text"] for row in rows), place


def test_verify(run, project):
    text = run("verify", project.name, "--depth=1", "--json")
    runs = Verification.model_validate_json(text).results
    assert {each.script for each in runs} == {f"{project.name}/src/app.js"}
    assert all(any(each.branches_checked(tier) for each in runs) for tier in ("ion", "wasm-ion"))


def test_on_marked_the_top_rows_name_lines_or_patterns(shell, npm_project):
    arguments = ["workloads/marked.mjs", "--top=5", "--json"]
    done = specmonkey("count", "--engine", shell.absolute(), *arguments, cwd=npm_project)
    rows = json.loads(done.stdout)["by_line"]
    assert len(rows) == 5
    for row in rows:
        assert row["text"], row
        assert row["origin"] == "regexp" or row["file"].startswith("node_modules/marked/"), row


def test_js_has_random_numbers_that_do_not_follow_the_engines(shell, tmp_path):
    (tmp_path / "app.js").write_text(
        'Math.random = () => 0; print(require("crypto").randomBytes(16).toString("hex"));'
    )
    outputs = [specmonkey("js", "--engine", shell.absolute(), tmp_path / "app.js") for _ in "12"]
    assert [len(done.stdout) for done in outputs] == [33, 33]
    assert outputs[0].stdout != outputs[1].stdout
