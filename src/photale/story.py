"""A story, and its JSON form."""

from dataclasses import asdict, dataclass

from photale.files import json_text

FORMAT = 1


@dataclass(frozen=True)
class Scene:
    photo: str
    caption: str
    emotion: str  # the emotion it was told in, such as "joy" or "joy+sadness"
    sentence: str
    distribution: dict[str, float]  # the share of each emotion in it
    description: str | None = None  # what a person wrote about the photo


@dataclass(frozen=True)
class Story:
    scenes: tuple[Scene, ...]
    seed: int
    voice: str
    about: str | None = None
    skipped: tuple[str, ...] = ()  # a folder's photos that could not be read

    @property
    def text(self) -> str:
        """One sentence a line."""
        return "\n".join(scene.sentence for scene in self.scenes)

    def to_json(self, indent: int | None = 2) -> str:
        return json_text({"format": FORMAT, **asdict(self)}, indent)

    def __str__(self) -> str:
        return self.text
