"""`photale tell`"""

import sys
from pathlib import Path

import click

from photale.cli.output import lines_to, model_option, output_option
from photale.cli.story_formats import choose_format, format_option, write_story


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "-e", "--emotions", metavar="LIST", multiple=True,
    help="One for the story, one a photo, or a shorter arc: joy, or calm,auto,joy+sadness. Default: fit the photos.",
)  # fmt: skip
@click.option("--about", metavar="TEXT", help="Names, relations, the place, the occasion.")
@click.option("--voice", metavar="i|we|they", help="Who tells it. Default: we, or i if --about says I, me or my.")
@click.option("--seed", type=int, metavar="N", help="The same seed gives the same story.")
@click.option("--max-photos", type=int, metavar="N", help="Use at most N photos. Default: 12 from folders.")
@click.option("--candidates", type=int, metavar="N", help="Draft N sentences a photo, and let the critics choose.")
@format_option
@output_option
@model_option
def tell(
    paths: tuple[str, ...],
    emotions: tuple[str, ...],
    about: str | None,
    voice: str | None,
    seed: int | None,
    max_photos: int | None,
    candidates: int | None,
    kind: str | None,
    output: Path | None,
    model: str | None,
) -> int:
    """Tell a story of photos, one sentence for each.

    Files keep their order. From a folder it chooses photos that cover the event, in the order of capture. The
    emotions are joy, love, excitement, amusement, awe, pride, calm, nostalgia, surprise, sadness, fear, anger and
    neutral; everyday words and emoji work too.
    """
    from photale.storyteller import Storyteller

    kind = choose_format(kind, output)
    streamed = kind == "text" and output is None
    with lines_to(None) as write:
        story = Storyteller(model).tell(
            paths, emotions, about, voice, seed,
            max_photos=max_photos,
            candidates=candidates,
            on_scene=lambda scene: write(scene.sentence) if streamed else None,
            progress=sys.stderr.isatty(),
        )  # fmt: skip
    if not streamed:
        write_story(story, kind, output)
    if seed is None and kind != "json" and sys.stderr.isatty():
        click.echo(f"(--seed {story.seed} tells this story again)", err=True)
    return 1 if story.skipped else 0
