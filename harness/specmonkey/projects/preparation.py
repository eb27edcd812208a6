"""Decides how each script runs, and bundles those that the shell cannot load as they are."""

import codecs
import functools
import json
import os
import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from specmonkey.errors import UserError
from specmonkey.files import digest_files
from specmonkey.printable import is_utf8
from specmonkey.projects import esbuild, package_json
from specmonkey.projects.program import Program

_NODE_GLOBALS = json.loads((esbuild.BUNDLER / "node-globals.json").read_bytes())
_NAMES = ["require", "module", "exports", "__dirname", "__filename", *_NODE_GLOBALS]
# A script with none of these needs no parser's opinion, and so nothing installed. It passes over
# properties, words in prose, and the imports and exports of wasm's text format.
_MAY_NEED_MORE = re.compile(
    rf"""\b (?<![^.]\.) (?! (?<=\() (?: module\s | import\ " | export\ " ) ) (?: globalThis\. )? (?:
        (?: await | import | export )\b
        | (?: {"|".join(_NAMES)} ) (?: \??\.\w | \s* [(),;[{{}}+] | \r?$ )
    )""".encode(),
    re.VERBOSE | re.MULTILINE,
)


def prepare(files: Sequence[Path]) -> list[Program]:
    """It writes only into the cache."""
    declares_modules = functools.cache(package_json.declares_modules)
    is_module = {
        file: file.suffix.lower() == ".mjs"
        or (file.suffix.lower() == ".js" and declares_modules(file.resolve().parent))
        for file in files
    }
    unclear = {file: known for file, known in is_module.items() if _may_need_more(file, known)}
    answers = _ask(unclear) if unclear else {}
    return [
        _program(file, answers[file])
        if file in answers
        else Program(file, is_module[file], inputs=(file.resolve(),))
        for file in files
    ]


def _may_need_more(file: Path, is_module: bool) -> bool:
    try:
        text = file.read_bytes()
    except OSError as error:
        raise UserError(f"Cannot read {file}: {error.strerror}.", "Check its mode.") from error
    if file.suffix.lower() not in (".js", ".mjs"):
        return True
    # The shell cannot load a module that begins so.
    if is_module and text.startswith(codecs.BOM_UTF8 + b"#!"):
        return True
    return bool(_MAY_NEED_MORE.search(text))


def _ask(is_module: dict[Path, bool]) -> dict[Path, esbuild.Examination]:
    """Node can open only names in UTF-8, so it sees a copy of any other script, alone."""
    with tempfile.TemporaryDirectory() as folder:
        copies = {
            file: Path(shutil.copyfile(file, f"{folder}/{index}{file.suffix}"))
            for index, file in enumerate(is_module)
            if not is_utf8(file.resolve())
        }
        found = esbuild.ask({copies.get(file, file): known for file, known in is_module.items()})
    answers = {file: found[copies.get(file, file)] for file in is_module}
    for file in copies:
        needs_more = answers[file].bundle or answers[file].failure
        answers[file] = esbuild.Examination(
            is_module=answers[file].is_module,
            inputs=[file.resolve()],
            failure="its path is not UTF-8, which esbuild needs. Rename it" if needs_more else None,
        )
    return answers


def _program(file: Path, answer: esbuild.Examination) -> Program:
    inputs = tuple(answer.inputs)
    if answer.failure:
        return Program(file, answer.is_module, inputs, failure=f"cannot be run: {answer.failure}")
    digest = ""
    if answer.bundle or len(inputs) > 1:
        names = (os.path.relpath(each, file.resolve().parent) for each in inputs)
        digest = digest_files(inputs, esbuild.version() if answer.bundle else "", *names)
    if not answer.bundle:
        return Program(file, answer.is_module, inputs, digest)
    stored = answer.bundle.keep()
    folder = package_json.working_folder(file)
    return Program(file, answer.is_module, inputs, digest, stored, answer.bundle.source_map, folder)
