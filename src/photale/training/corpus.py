"""The story corpus, joined with the VIST captions that most of its stories were written for."""

import re
from collections import defaultdict
from collections.abc import Sized
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from pydantic import BaseModel, Field, field_validator, model_validator

from photale.emotion.emotions import EMOTIONS, blend, gentle
from photale.errors import InputError
from photale.narration.prompt import Brief
from photale.records import read_json, read_records
from photale.training.recipe import Manner


class RatedSentence(BaseModel):
    text: str = Field(min_length=1)
    rating: int = Field(ge=1, le=5)
    true: bool = True  # to its caption


class CorpusStory(BaseModel):
    album: str
    photo_ids: list[str] = []
    caption_index: list[int] = []
    captions: list[str] = []
    descriptions: list[str | None] = []
    about: str | None = None
    voice: Literal["i", "we", "they"] = "we"
    occasion: str | None = None
    emotions: list[str] = Field(min_length=1)
    arc: Literal["natural", "assigned"] = "natural"
    sentences: list[str] = []  # none in an album that only teaches an arc
    manner: Manner = "plain"
    rated: list[list[RatedSentence]] = []  # for each photo, sentences that could follow the `sentences` before it

    @field_validator("captions", "sentences")
    @classmethod
    def plainly_spaced(cls, texts: list[str]) -> list[str]:
        return [" ".join(text.split()) for text in texts]

    @field_validator("emotions")
    @classmethod
    def known(cls, emotions: list[str]) -> list[str]:
        if unknown := set("+".join(emotions).split("+")) - set(EMOTIONS):
            raise ValueError(f"unknown emotion {min(unknown)!r}")
        return emotions

    @model_validator(mode="after")
    def aligned(self) -> Self:
        photos: list[Sized] = [self.captions] if self.captions else [self.photo_ids, self.caption_index]
        texts: list[Sized] = [column for column in (self.sentences, self.descriptions, self.rated) if column]
        if any(len(column) != len(self.emotions) for column in photos + texts):
            raise ValueError("captions, descriptions, emotions, sentences and ratings differ in number")
        return self

    def labels(self) -> np.ndarray:
        """The labelled arc: [photos, 13]."""
        return np.stack([blend(*emotion.split("+")) for emotion in self.emotions])

    def brief(self) -> Brief:
        """What the narrator is told, if it is to write this story."""
        arc = gentle(self.labels()) if self.manner == "gentle" else self.labels()
        return Brief(self.captions, arc, self.about, self.voice, self.descriptions, self.occasion)


class _VistStory(BaseModel):
    photo_ids: list[str]
    captions: list[list[str]]


def read_corpus(paths: list[Path], data: Path) -> list[CorpusStory]:
    stories = [story for path in paths for story in read_records(path, CorpusStory)]
    uncaptioned = [story for story in stories if not story.captions]
    captions = _vist_captions(data / "vist") if uncaptioned else {}
    for story in uncaptioned:
        for photo, index in zip(story.photo_ids, story.caption_index, strict=True):
            if index >= len(captions.get(photo, ())):
                raise InputError(f"{data / 'vist'} lacks caption {index} of photo {photo}")
            story.captions.append(_untokenised(captions[photo][index]))
    return stories


def _vist_captions(folder: Path) -> dict[str, list[str]]:
    official = folder / "val.description-in-isolation.json"
    if not official.exists():
        stories = read_records(folder / "val.jsonl", _VistStory)
        return {p: c for story in stories for p, c in zip(story.photo_ids, story.captions, strict=True)}
    captions: dict[str, Any] = defaultdict(dict)  # a dict as an ordered set
    for (annotation,) in read_json(official)["annotations"]:
        captions[annotation["photo_flickr_id"]][annotation["text"]] = None
    return {photo: list(texts) for photo, texts in captions.items()}


def _untokenised(caption: str) -> str:
    text = re.sub(r" (?=[.,!?;:]|'s\b|n't\b|'re\b)", "", caption.split("|")[0]).strip()  # a few are given twice
    return text[:1].upper() + text[1:]
