"""`photale caption`"""

import logging
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from photale.captioning.formats import FORMATS, Caption
from photale.cli.output import lines_to, model_option, output_option
from photale.errors import InputError

log = logging.getLogger(__name__)

_BY_SUFFIX = {".jsonl": "jsonl", ".json": "coco"}


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "--format", "kind", type=click.Choice(FORMATS, case_sensitive=False),
    help="Default: jsonl if FILE ends in .jsonl, coco if it ends in .json, else text.",
)  # fmt: skip
@click.option("--xmp", is_flag=True, help="Also put each caption in an XMP sidecar. A person's own words are kept.")
@output_option
@model_option
def caption(paths: tuple[str, ...], kind: str | None, xmp: bool, output: Path | None, model: str | None) -> int:
    """Say in one sentence what each photo shows.

    Folders are read to any depth. Captions are remembered, so running it again resumes.
    """
    from tqdm.contrib.logging import logging_redirect_tqdm

    from photale import library

    faults: Counter[str] = Counter()
    captions = library.caption(
        paths, model, on_error=lambda *_: faults.update(["left out"]), progress=sys.stderr.isatty()
    )
    lines = FORMATS[kind or _BY_SUFFIX.get(output.suffix.lower() if output else "", "text")]
    with lines_to(output) as write, logging_redirect_tqdm([logging.getLogger("photale")]):
        for line in lines(_with_sidecars(captions, faults) if xmp else captions):
            write(line)
    if faults.total() > 1:
        log.warning("In all: %s", ", ".join(f"{count} {fault}" for fault, count in faults.items()))
    return 1 if faults else 0


def _with_sidecars(captions: Iterator[Caption], faults: Counter[str]) -> Iterator[Caption]:
    from photale.metadata.sidecars import write_xmp

    for item in captions:
        try:
            write_xmp(item.photo, item.caption)
        except InputError as error:
            log.warning("%s; the caption is not in it", error)
            faults["not in a sidecar"] += 1
        yield item
