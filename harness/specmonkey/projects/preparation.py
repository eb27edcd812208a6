"""Decides how each script runs, and bundles those that the shell cannot load as they are."""

import functools
import os
import re
from collections.abc import Sequence
from pathlib import Path

from specmonkey.digests import digest_files
from specmonkey.errors import UserError
from specmonkey.projects import esbuild, manifest, store
from specmonkey.projects.program import Program

# A script with none of these words needs no parser's opinion, and so nothing installed. The
# globals among them are those of bundler/examine.cjs.
_MAY_NEED_MORE = re.compile(
    rb"\b(import|export|await|require|module|exports|__dirname|__filename|process|global|Buffer"
    rb"|URL|URLSearchParams|crypto|fetch|atob|btoa|structuredClone)\b"
)


def prepare(files: Sequence[Path]) -> list[Program]:
    """It writes only into the cache."""
    declares_modules = functools.cache(manifest.declares_modules)
    is_module = {
        file: file.suffix.lower() == ".mjs"
        or (file.suffix.lower() == ".js" and declares_modules(file.resolve().parent))
        for file in files
    }
    unclear = {file: known for file, known in is_module.items() if _may_need_more(file)}
    answers = esbuild.ask(unclear) if unclear else {}
    return [
        _program(file, answers[file])
        if file in answers
        else Program(file, is_module[file], inputs=(file.resolve(),))
        for file in files
    ]


def _may_need_more(file: Path) -> bool:
    try:
        text = file.read_bytes()
    except OSError as error:
        raise UserError(f"Cannot read {file}: {error.strerror}.", "Check its mode.") from error
    return file.suffix.lower() not in (".js", ".mjs") or bool(_MAY_NEED_MORE.search(text))


def _program(file: Path, answer: esbuild.Answer) -> Program:
    inputs = tuple(answer.inputs)
    if answer.failure:
        return Program(file, answer.is_module, inputs, failure=f"cannot be run: {answer.failure}")
    digest = ""
    if answer.bundle or len(inputs) > 1:
        names = (os.path.relpath(each, file.resolve().parent) for each in inputs)
        digest = digest_files(inputs, esbuild.version() if answer.bundle else "", *names)
    if not answer.bundle:
        return Program(file, answer.is_module, inputs, digest)
    stored = store.keep(answer.bundle.code)
    return Program(file, answer.is_module, inputs, digest, stored, answer.bundle.source_map)
