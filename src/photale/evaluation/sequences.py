"""VIST test sequences with their real photos, and what people and published systems told of them."""

import re
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, Field

from photale.errors import InputError
from photale.records import read_records


class _Record(BaseModel):
    photo_ids: list[str] = Field(min_length=1)
    human: list[list[str]] = Field(min_length=1)
    published: dict[str, str | None] = {}


@dataclass(frozen=True)
class PhotoSequence:
    photos: list[Path]
    human: list[list[str]]
    published: dict[str, list[str]]  # their sentences need not be one for each photo


def read_sequences(data: Path) -> list[PhotoSequence]:
    path = data / "vist/photo_sequences.jsonl"
    if not (records := read_records(path, _Record)):
        raise InputError(f"{path} is empty")
    return [
        PhotoSequence(
            [data / f"vist/photos/{photo}.jpg" for photo in record.photo_ids],
            record.human,
            {system: re.split(r"(?<=[.!?]) +", story.strip()) for system, story in record.published.items() if story},
        )
        for record in records
    ]
