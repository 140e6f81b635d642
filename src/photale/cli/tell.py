"""`photale tell`"""

import os
import sys
from pathlib import Path

import click

from photale.errors import InputError
from photale.files import replacing

FORMATS = ("text", "json")


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "-e", "--emotions", metavar="LIST", multiple=True,
    help="One for the story, one a photo, or a shorter arc: joy, or calm,auto,joy+sadness. Default: fit the photos.",
)  # fmt: skip
@click.option("--about", metavar="TEXT", help="Names, relations, the place, the occasion.")
@click.option("--voice", metavar="i|we|they", help="Who tells it. Default: we, or i if --about says I, me or my.")
@click.option("--seed", type=int, metavar="N", help="The same seed gives the same story.")
@click.option("--max-photos", type=int, metavar="N", help="Use at most N photos, spread evenly over a folder.")
@click.option(
    "--format", "kind", type=click.Choice(FORMATS, case_sensitive=False),
    help="Default: json if FILE ends in .json, else text.",
)  # fmt: skip
@click.option(
    "-o", "--output", metavar="FILE", type=click.Path(dir_okay=False, path_type=Path),
    help="Write the story here instead of printing it.",
)  # fmt: skip
@click.option("--model", metavar="DIR", help="A folder that `photale train` wrote.")
def tell(
    paths: tuple[str, ...],
    emotions: tuple[str, ...],
    about: str | None,
    voice: str | None,
    seed: int | None,
    max_photos: int | None,
    kind: str | None,
    output: Path | None,
    model: str | None,
) -> int:
    """Tell a story of photos, one sentence for each.

    Files keep their order, and a folder is told in the order of capture. The emotions are joy, love, excitement,
    amusement, awe, pride, calm, nostalgia, surprise, sadness, fear, anger and neutral; everyday words and emoji
    work too.
    """
    from photale.storyteller import Storyteller

    output = None if output is None or str(output) in ("-", "/dev/stdout") else _checked(output.expanduser())
    kind = kind or _format_of(output)
    streamed = kind == "text" and not output
    story = Storyteller(model).tell(
        paths, emotions, about, voice, seed,
        max_photos=max_photos,
        on_scene=lambda scene: _print(scene.sentence) if streamed else None,
        progress=sys.stderr.isatty(),
    )  # fmt: skip
    text = story.to_json() if kind == "json" else story.text
    if output:
        with replacing(output) as draft:
            draft.write_text(f"{text}\n", "utf-8")
    elif not streamed:
        _print(text)
    if seed is None and kind == "text" and sys.stderr.isatty():
        click.echo(f"(--seed {story.seed} tells this story again)", err=True)
    return 1 if story.skipped else 0


def _print(text: str) -> None:
    click.echo(text.encode())  # UTF-8 whatever the locale, so that names keep their spelling


def _format_of(output: Path | None) -> str:
    suffix = output.suffix.lower() if output else ""
    if suffix in (".pdf", ".html", ".htm", ".docx"):
        raise InputError(f"cannot write a {suffix} file: the formats are {' and '.join(FORMATS)}")
    return "json" if suffix == ".json" else "text"


def _checked(output: Path) -> Path:
    """Refuse, before any slow work, a file that cannot be written or must not be replaced."""
    from photale.photos.reading import SUFFIXES

    target = output.resolve()
    if target.exists() and not target.is_file():
        raise InputError(f"cannot write {output}: it is not a regular file")
    if target.suffix.lower() in SUFFIXES or (target.exists() and _is_binary(target)):
        raise InputError(f"will not write a story over {output}: it looks like a photo or other media")
    if not target.parent.is_dir():
        raise InputError(f"cannot write {output}: its folder does not exist")
    if not os.access(target.parent, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
        raise InputError(f"cannot write {output}: permission denied")
    return output


def _is_binary(path: Path) -> bool:
    with path.open("rb") as file:
        return b"\0" in file.read(1024)
