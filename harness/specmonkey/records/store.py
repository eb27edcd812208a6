"""Reads and writes a run folder, so that a crash at any moment loses no finished line."""

import codecs
import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from pydantic import Field, TypeAdapter

from specmonkey.errors import UserError
from specmonkey.records import versioned
from specmonkey.records.run import Failure, Manifest, Measurement, Run

MANIFEST = "manifest.json"
SAMPLES = "samples.jsonl"

_COPY_AGAIN = f'Copy it again. To use it as it is, set "lines" to null in {MANIFEST}.'

LINE: TypeAdapter[Measurement | Failure] = TypeAdapter(
    Annotated[Measurement | Failure, Field(discriminator="kind")]
)


class NoSamples(UserError):
    """A run that ended with samples has lost them all."""

    def __init__(self, cause: str, remedy: str, manifest: Manifest) -> None:
        super().__init__(cause, remedy)
        self.manifest = manifest


def write_manifest(folder: Path, manifest: Manifest) -> None:
    versioned.save(folder / MANIFEST, manifest)


def append(folder: Path, line: Measurement | Failure) -> None:
    with (folder / SAMPLES).open("a", encoding="utf-8") as log:
        log.write(line.model_dump_json(exclude_none=True) + "\n")
        log.flush()
        os.fsync(log.fileno())


def drop_torn_line(folder: Path) -> None:
    """Cuts off a line that a crash or a full disk left unfinished, so that appending is safe."""
    with (folder / SAMPLES).open("a+b") as log:
        log.seek(0)
        log.truncate(log.read().rfind(b"\n") + 1)


def _load_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise UserError(
            f"{folder} is not a run folder: it has no {MANIFEST}.",
            "Give the folder that `specmonkey measure` wrote.",
        )
    remedy = "Restore it from a copy, or measure again."
    manifest = versioned.load(path, Manifest, remedy)
    if not all(job.plan.is_coherent() for job in manifest.jobs):
        raise UserError(
            f"{path} is damaged: a plan's arms, blocks and factors do not fit together.", remedy
        )
    return manifest


def _check_belongs(line: Measurement | Failure, manifest: Manifest) -> None:
    job = next((job for job in manifest.jobs if job.name == line.job), None)
    if job is None:
        raise ValueError("the manifest has no such job")
    if isinstance(line, Measurement):
        blocks = job.plan.blocks
        if not (0 <= line.block < len(blocks) and line.samples.keys() == set(blocks[line.block])):
            raise ValueError("its arms are not those of its block")


def _lines(log: Path, manifest: Manifest, *, ended: bool) -> Iterator[Measurement | Failure]:
    with versioned.open_limited(log) as file:
        for number, text in enumerate(file, 1):
            text = text.removeprefix(codecs.BOM_UTF8)
            # While a run goes on, what follows the last newline was never finished.
            if not text.strip() or not (ended or text.endswith(b"\n")):
                continue
            try:
                line = LINE.validate_json(text)
                _check_belongs(line, manifest)
            except ValueError as error:
                if not text.endswith(b"\n"):
                    raise UserError(
                        f"{log} is damaged: it is cut short in line {number}.", _COPY_AGAIN
                    ) from error
                raise UserError(
                    f"Line {number} of {log} is damaged: {error}",
                    "Restore the file from a copy, or delete that line.",
                ) from error
            yield line


def _has_whole_rounds(run: Run) -> bool:
    """As every finished run has: each test that did not fail ran in each block of each round."""
    failed = {(line.job, line.test) for line in run.failures}
    done = defaultdict(set)
    for line in run.measurements:
        done[line.job, line.test].add((line.round, line.block))
    for job in run.manifest.jobs:
        sound = [done[job.name, t] for t in job.workload.tests if (job.name, t) not in failed]
        rounds = max((number + 1 for steps in sound for number, _ in steps), default=1)
        if any(len(steps) != rounds * len(job.plan.blocks) for steps in sound):
            return False
    return True


def load_run(folder: Path | str) -> Run:
    folder = Path(folder).expanduser()
    manifest = _load_manifest(folder)
    log = folder / SAMPLES
    # Some finished runs have no count. In others the user has set it to null, to use what is left.
    uncounted = manifest.finished and "lines" not in manifest.model_fields_set
    ended = uncounted or manifest.lines is not None
    run = Run(manifest, [], [])
    for line in _lines(log, manifest, ended=ended) if log.exists() else ():
        if isinstance(line, Measurement):
            run.measurements.append(line)
        else:
            run.failures.append(line)
    found = len(run.measurements) + len(run.failures)
    if manifest.lines not in (None, found):
        loss = f"it has {found} lines, and the run ended with {manifest.lines}"
    elif manifest.lines is not None or not manifest.finished or _has_whole_rounds(run):
        return run
    elif uncounted:
        loss = "the run was finished, and it lacks lines of a round"
    else:
        return replace(run, manifest=manifest.model_copy(update={"finished": False}))
    cause = f"{log} is damaged: {loss}."
    raise UserError(cause, _COPY_AGAIN) if found else NoSamples(cause, _COPY_AGAIN, manifest)
