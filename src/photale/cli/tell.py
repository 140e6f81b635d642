"""`photale tell`"""

import sys
from pathlib import Path

import click

from photale.cli.output import lines_to, model_option, output_option
from photale.errors import InputError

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
@output_option
@model_option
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

    kind = kind or _format_of(output)
    with lines_to(output) as write:
        story = Storyteller(model).tell(
            paths, emotions, about, voice, seed,
            max_photos=max_photos,
            on_scene=lambda scene: write(scene.sentence) if kind == "text" else None,
            progress=sys.stderr.isatty(),
        )  # fmt: skip
        if kind == "json":
            write(story.to_json())
    if seed is None and kind == "text" and sys.stderr.isatty():
        click.echo(f"(--seed {story.seed} tells this story again)", err=True)
    return 1 if story.skipped else 0


def _format_of(output: Path | None) -> str:
    suffix = output.suffix.lower() if output else ""
    if suffix in (".pdf", ".html", ".htm", ".docx"):
        raise InputError(f"cannot write a {suffix} file: the formats are {' and '.join(FORMATS)}")
    return "json" if suffix == ".json" else "text"
