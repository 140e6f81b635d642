"""A story as the exports show it: words and clean pictures, with no path and no metadata."""

import io
from base64 import b64encode
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from photale.emotion.colours import COLOURS
from photale.errors import InputError
from photale.photos.reading import read_photo
from photale.story import Story
from photale.story_file import present

TITLE_CHARACTERS = 70  # a longer note is no title
# The cover is the photo with the earliest of these.
COVER_EMOTIONS = ("love", "awe", "pride", "joy", "calm", "excitement")


@dataclass(frozen=True)
class Picture:
    jpeg: bytes
    width: int
    height: int

    @property
    def uri(self) -> str:
        return f"data:image/jpeg;base64,{b64encode(self.jpeg).decode()}"


@dataclass(frozen=True)
class Page:
    picture: Picture
    alt: str
    sentence: str
    colour: str  # of its emotion
    heading: str | None  # of the chapter that it opens


@dataclass(frozen=True)
class Book:
    title: str
    dateline: str | None
    cover: int  # a page
    pages: list[Page]


def book(story: Story, side: int) -> Book:
    """`side` is the most pixels that a picture has either way."""
    if not story.scenes:
        raise InputError("the story has no photos")
    pages, chapter = [], None
    for scene in story.scenes:
        shown = picture(present(story, scene), side)
        colour = COLOURS.get(scene.emotion.split("+")[0], COLOURS["neutral"])
        heading, chapter = scene.chapter if scene.chapter != chapter else None, scene.chapter
        pages.append(Page(shown, _clean(scene.caption), _clean(scene.sentence), colour, _clean(heading)))

    def unfitness(index: int) -> tuple[bool, int]:
        emotion, shown = story.scenes[index].emotion, pages[index].picture
        return shown.height > shown.width, [*COVER_EMOTIONS, emotion].index(emotion)

    return Book(_clean(title(story)), _clean(story.dateline), min(range(len(pages)), key=unfitness), pages)


def title(story: Story) -> str:
    if story.title or (story.about and len(story.about) <= TITLE_CHARACTERS):
        return story.title or story.about or ""
    return story.occasion[:1].upper() + story.occasion[1:] if story.occasion else "A story in photos"


def picture(path: Path, side: int) -> Picture:
    photo, file = read_photo(path, side * 3 // 4), io.BytesIO()
    photo.thumbnail((side, side), Image.Resampling.LANCZOS)
    photo.info = {}  # Pillow would copy a comment and XMP from it
    photo.save(file, "JPEG", quality=86)
    return Picture(file.getvalue(), *photo.size)


def _clean(text: str | None) -> str:
    """One line that every format can hold."""
    return " ".join((text or "").replace("\0", "").encode(errors="replace").decode().split())
