"""Reading data files, with errors that name the file and the line."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from photale.errors import InputError

Record = TypeVar("Record", bound=BaseModel)


def read_text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text: save it as UTF-8") from error
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def read_lines(path: Path) -> list[tuple[int, str]]:
    """The lines that are not blank, with their numbers."""
    return [(number, line) for number, line in enumerate(read_text(path).split("\n"), 1) if line.strip()]


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())  # which reads UTF-16 too, as PowerShell writes it
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text: save it as UTF-8") from error
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}") from error


def read_record(path: Path, kind: type[Record]) -> Record:
    try:
        return kind.model_validate_json(read_text(path))
    except ValidationError as error:
        raise InputError(f"{path}: {faults(error.errors())}") from error


def read_records(path: Path, kind: type[Record]) -> list[Record]:
    """Read JSON Lines."""
    records = []
    for number, line in read_lines(path):
        try:
            records.append(kind.model_validate_json(line))
        except ValidationError as error:
            raise InputError(f"{path}, line {number}: {faults(error.errors())}") from error
    return records


def faults(errors: Sequence[Any]) -> str:
    return "; ".join(": ".join([*map(str, fault["loc"][:3]), fault["msg"]]) for fault in errors[:3])
