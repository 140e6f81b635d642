"""A story, and its JSON form."""

import json
from dataclasses import asdict, dataclass

FORMAT = 1


@dataclass(frozen=True)
class Scene:
    photo: str
    caption: str
    emotion: str  # the emotion it was told in, such as "joy" or "joy+sadness"
    sentence: str
    distribution: dict[str, float]  # the share of each emotion in it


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

    def to_json(self) -> str:
        text = json.dumps({"format": FORMAT, **asdict(self)}, ensure_ascii=False, indent=2)
        return text.encode("utf-8", "backslashreplace").decode()  # file names need not be valid Unicode

    def __str__(self) -> str:
        return self.text
