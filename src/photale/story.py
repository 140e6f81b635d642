"""A story, and its JSON form."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

from photale.critics.scores import Scores
from photale.files import json_text

FORMAT = 1

Own = Literal["caption", "emotion", "sentence"]


@dataclass(frozen=True)
class Scene:
    photo: str
    caption: str = ""
    emotion: str = ""  # the emotion it was told in, such as "joy" or "joy+sadness"
    sentence: str = ""
    distribution: dict[str, float] = field(default_factory=dict)  # the share of each emotion in it
    description: str | None = None  # what a person wrote about the photo
    scores: Scores = field(default_factory=dict)  # the critics', of the sentence
    alternatives: tuple[str, ...] = ()  # the other candidates, best first
    own: tuple[Own, ...] = ()  # what a person wrote or chose, which no retelling changes
    chapter: str | None = None  # the heading that it stands under
    sha256: str | None = None  # of the photo's file, by which it is found after a move
    events: dict[str, float] = field(default_factory=dict)  # the chance of each occasion that the photo may be of


@dataclass(frozen=True)
class Story:
    scenes: tuple[Scene, ...]
    seed: int
    voice: str
    about: str | None = None
    skipped: tuple[str, ...] = ()  # a folder's photos that could not be read
    occasion: str | None = None  # what the narrator took the album to be of
    title: str | None = None  # a person's
    dateline: str | None = None  # where and when the photos were taken
    left_out: int = 0  # readable photos that were not chosen
    folder: str | None = None  # where relative paths start

    @property
    def text(self) -> str:
        """One sentence a line."""
        return "\n".join(scene.sentence for scene in self.scenes)

    def path(self, scene: Scene) -> Path:
        return Path(self.folder or "", scene.photo)

    def to_json(self, indent: int | None = 2) -> str:
        return json_text({"format": FORMAT, **asdict(self)}, indent)

    def __str__(self) -> str:
        return self.text
