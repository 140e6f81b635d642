"""What the commands for stories share: choosing a format, and writing it."""

import sys
from pathlib import Path

import click

from photale.errors import InputError
from photale.files import replacing
from photale.story import Story

FORMATS = ("text", "json", "md", "html", "pdf")
_BY_SUFFIX = {".json": "json", ".md": "md", ".markdown": "md", ".html": "html", ".htm": "html", ".pdf": "pdf"}

format_option = click.option(
    "--format", "kind", type=click.Choice(FORMATS, case_sensitive=False),
    help="Default: the one that FILE's name ends in, else text.",
)  # fmt: skip
photos_option = click.option(
    "--photos", metavar="DIR", type=click.Path(exists=True, file_okay=False),
    help="Where the photos are now, if they have moved apart from the story file.",
)  # fmt: skip


def choose_format(kind: str | None, output: Path | None) -> str:
    suffix = output.suffix.lower() if output else ""
    if not kind and suffix in (".doc", ".docx", ".odt", ".rtf", ".epub"):
        raise InputError(f"cannot write a {suffix} file: the formats are {', '.join(FORMATS)}")
    if kind in ("md", "html", "pdf") and not output and sys.stdout.isatty():
        raise InputError(f"the {kind} format holds the photos, so give it a file: -o story.{kind}")
    return kind or _BY_SUFFIX.get(suffix, "text")


def write_story(story: Story, kind: str, output: Path | None) -> None:
    from photale.export.formats import render

    content = render(story, kind)
    if output is None:
        click.echo(content, nl=False)
    else:
        with replacing(output) as draft:
            draft.write_bytes(content)
