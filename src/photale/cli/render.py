"""`photale render`"""

from pathlib import Path

import click

from photale.cli.output import output_option
from photale.cli.story_formats import choose_format, format_option, photos_option, write_story
from photale.errors import InputError


@click.command()
@click.argument("story", type=click.Path(path_type=Path))
@photos_option
@format_option
@output_option
def render(story: Path, photos: str | None, kind: str | None, output: Path | None) -> None:
    """Make a page or a book from a STORY file that `tell` or the studio wrote."""
    from photale.story_file import read_story

    kind, told = choose_format(kind, output), read_story(story, photos)
    if kind != "json" and output and output.exists() and output.samefile(story.expanduser()):
        raise InputError(f"will not write over {story}: it is the story file")
    write_story(told, kind, output)
