"""One writer for each format. All of them take a person's words as text, never as markup."""

import re
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from photale.errors import InputError
from photale.export.book import book
from photale.files import json_text
from photale.story import Story

TEMPLATES = Path(__file__).parent
SCREEN, PRINT = 1400, 2200  # pixels; in the book, 300 to the inch


def render(story: Story, format: str = "html") -> bytes:
    """The story as a file of the format `text`, `json`, `md`, `html` or `pdf`."""
    if format not in WRITERS:
        raise InputError(f"unknown format {format!r}: choose from {', '.join(WRITERS)}")
    return WRITERS[format](story)


def _markdown(story: Story) -> bytes:
    """The pictures come last, so that the words can be read as they are."""
    shown = book(story, SCREEN)
    blocks = [f"# {_escaped(shown.title)}", f"*{_escaped(shown.dateline)}*" if shown.dateline else ""]
    for number, page in enumerate(shown.pages, 1):
        blocks += [f"## {_escaped(page.heading)}"] if page.heading else []
        blocks += [f"![{_escaped(page.alt)}][photo-{number}]", _escaped(page.sentence)]
    blocks += [f"[photo-{number}]: {page.picture.uri}" for number, page in enumerate(shown.pages, 1)]
    return "\n\n".join(filter(None, blocks)).encode() + b"\n"


def _escaped(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]#|~$]|^[-+=]|&(?=#?\w+;)", r"\\\g<0>", text).replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", text)


def _html(story: Story) -> bytes:
    from jinja2 import Template

    template = Template((TEMPLATES / "page.html").read_text("utf-8"), autoescape=True, trim_blocks=True)
    return template.render(book=book(story, SCREEN)).encode()


def _pdf(story: Story) -> bytes:
    import typst

    shown = asdict(book(story, PRINT))
    with tempfile.TemporaryDirectory() as folder:
        for index, page in enumerate(shown["pages"]):
            Path(folder, f"{index}.jpg").write_bytes(page["picture"].pop("jpeg"))
        return typst.compile(shutil.copy(TEMPLATES / "book.typ", folder), sys_inputs={"book": json_text(shown)})


WRITERS: dict[str, Callable[[Story], bytes]] = {
    "text": lambda story: f"{story.text}\n".encode(errors="replace"),
    "json": lambda story: f"{story.to_json()}\n".encode(),
    "md": _markdown,
    "html": _html,
    "pdf": _pdf,
}
