"""The one loader and saver of the JSON files that specmonkey keeps."""

import json
from pathlib import Path
from typing import BinaryIO, TypeVar

from pydantic import BaseModel, ValidationError

from specmonkey.errors import UserError
from specmonkey.files import write_atomically

MAX_FILE_MIB = 256

_Record = TypeVar("_Record", bound=BaseModel)


class Versioned(BaseModel, frozen=True):
    """A file that every later release opens. The default is the newest version that this reads."""

    format_version: int = 1


def save(path: Path, record: BaseModel) -> None:
    write_atomically(path, record.model_dump_json(indent=1).encode() + b"\n")


def open_limited(path: Path) -> BinaryIO:
    if path.stat().st_size > MAX_FILE_MIB * 2**20:
        raise UserError(
            f"{path} is larger than {MAX_FILE_MIB} MiB, the limit for a stored file.",
            "Give one that specmonkey wrote, or measure fewer tests in one run.",
        )
    return path.open("rb")


def load(path: Path, kind: type[_Record], remedy: str, *, cause: str | None = None) -> _Record:
    """If the file cannot be used, the error has `cause`, then the fault, then `remedy`."""
    try:
        with open_limited(path) as file:
            # Given bytes, this takes a byte order mark.
            fields = json.load(file)
        if issubclass(kind, Versioned):
            found, newest = fields["format_version"], kind.model_fields["format_version"].default
            if found > newest:
                raise UserError(
                    f"{path} has format {found}, and this specmonkey reads up to {newest}.",
                    "Upgrade specmonkey.",
                )
        return kind.model_validate(fields)
    except OSError as error:
        cause, fault = cause or f"Cannot read {path}", str(error)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        fault = f"{place} {first['msg'].removeprefix('Value error, ')}".strip()
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        fault = str(error)
    cause = cause or f"{path} is damaged, or is not specmonkey's"
    raise UserError(f"{cause}: {fault}", remedy)
