"""Photos with human captions: COCO and Flickr8k as they are published, and the choice of which to learn from."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Literal

from pydantic import BaseModel
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from photale.errors import InputError
from photale.records import read_lines, read_record


@dataclass(frozen=True)
class CaptionedPhoto:
    path: Path
    captions: tuple[str, ...]
    source: str


class _CocoImage(BaseModel):
    id: int
    file_name: str


class _CocoCaption(BaseModel):
    image_id: int
    caption: str


class _Coco(BaseModel):
    images: list[_CocoImage]
    annotations: list[_CocoCaption]


def read_coco(data: Path, split: Literal["train", "val"]) -> list[CaptionedPhoto]:
    coco = read_record(data / f"coco/annotations/captions_{split}2017.json", _Coco)
    captions = defaultdict(list)
    for annotation in coco.annotations:
        captions[annotation.image_id].append(annotation.caption)
    return _present("coco", data / f"coco/{split}2017", {i.file_name: captions[i.id] for i in coco.images})


def read_flickr8k(data: Path, split: Literal["train", "dev", "test"]) -> list[CaptionedPhoto]:
    folder, captions = data / "flickr8k", defaultdict(list)
    for _, line in read_lines(folder / "Flickr8k.token.txt"):
        name, _, caption = line.partition("\t")
        captions[name.partition("#")[0]].append(caption)
    names = [name.strip() for _, name in read_lines(folder / f"Flickr_8k.{split}Images.txt")]
    return _present("flickr8k", folder / "images", {name: captions[name] for name in names})


def _present(source: str, folder: Path, captions: dict[str, list[str]]) -> list[CaptionedPhoto]:
    photos = [CaptionedPhoto(folder / name, tuple(texts), source) for name, texts in sorted(captions.items()) if texts]
    if not (photos := [photo for photo in photos if photo.path.is_file()]):
        raise InputError(f"{folder} has none of the photos that its captions name")
    return photos


def rarest(photos: list[CaptionedPhoto], count: int) -> list[CaptionedPhoto]:
    """The photos whose subjects the set shows least, so that Flickr8k is not all dogs and children."""
    subjects = [_subjects(photo) for photo in photos]
    shown = Counter(word for words in subjects for word in words)
    commonness = [fmean([shown[word] for word in words] or [len(photos)]) for words in subjects]
    return [photos[index] for index in sorted(range(len(photos)), key=commonness.__getitem__)[:count]]


def _subjects(photo: CaptionedPhoto) -> list[str]:
    """The words that two or more of its captions use."""
    uses = Counter(word for text in photo.captions for word in set(re.findall("[a-z]+", text.lower())))
    return [word for word, count in uses.items() if count > 1 and word not in ENGLISH_STOP_WORDS]
