"""Captions as lines of text, JSON Lines or COCO results."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from photale.files import json_text

_COCO_NAME = re.compile(r"(?:COCO_\w+_)?([0-9]{1,15})")


@dataclass(frozen=True)
class Caption:
    photo: str
    caption: str

    def __str__(self) -> str:
        return self.caption


def _text(captions: Iterable[Caption]) -> Iterator[str]:
    for item in captions:
        name = re.sub(r"[\x00-\x1f\x7f]", lambda control: repr(control.group())[1:-1], item.photo)
        yield f"{name}\t{item.caption}"


def _json_lines(captions: Iterable[Caption]) -> Iterator[str]:
    return (json_text(asdict(item)) for item in captions)


def _coco(captions: Iterable[Caption]) -> Iterator[str]:
    """An id is the number in a COCO file name. Any other photo, and a second of one number, has its path."""
    numbers: set[int] = set()
    lead = "["
    for item in captions:
        image_id: int | str = item.photo
        if (name := _COCO_NAME.fullmatch(Path(item.photo).stem)) and int(name[1]) not in numbers:
            numbers.add(image_id := int(name[1]))
        yield lead + json_text({"image_id": image_id, "caption": item.caption})
        lead = ","
    yield "]"


FORMATS: dict[str, Callable[[Iterable[Caption]], Iterator[str]]] = {"text": _text, "jsonl": _json_lines, "coco": _coco}
