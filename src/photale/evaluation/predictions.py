"""Files of any system's predictions and references."""

import logging
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, TypeAdapter, ValidationError

from photale.errors import InputError
from photale.records import read_json

log = logging.getLogger(__name__)


class _Result(BaseModel):
    image_id: int | str
    caption: str


class _Annotations(BaseModel):
    annotations: list[_Result]


_Layout = _Annotations | list[_Result] | dict[str, str | list[str]]


@dataclass(frozen=True)
class Pairs:
    texts: list[str]
    references: list[list[str]]
    coco: bool  # whether the references are in COCO's layout


def read_pairs(predictions_file: Path, references_file: Path) -> Pairs:
    """Each prediction with its references. References without a prediction are counted and left out."""
    (predictions, _), (references, coco) = _read(predictions_file), _read(references_file)
    if not predictions:
        raise InputError(f"{predictions_file} holds no predictions")
    for key, texts in predictions.items():
        if len(texts) != 1:
            raise InputError(
                f"{predictions_file} has {len(texts)} texts for {key!r}: it must be one, and the first file"
            )
        if not any(text.strip() for text in references.get(key, [])):
            raise InputError(f"{references_file} has no reference for {key!r}")
    if unused := len(references) - len(predictions):
        log.warning("%d of the %d items in %s have no prediction; left out", unused, len(references), references_file)
    return Pairs([text for (text,) in predictions.values()], [references[key] for key in predictions], coco)


def _read(path: Path) -> tuple[dict[str, list[str]], bool]:
    try:
        content: _Layout = TypeAdapter(_Layout).validate_python(read_json(path))
    except ValidationError as error:
        raise InputError(f"{path} is neither an object of ids and texts, nor COCO results or annotations") from error
    if isinstance(content, dict):
        return {key: [texts] if isinstance(texts, str) else texts for key, texts in content.items()}, False
    grouped = defaultdict(list)
    for result in content if isinstance(content, list) else content.annotations:
        grouped[str(result.image_id)].append(result.caption)
    return grouped, True
