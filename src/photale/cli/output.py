"""Where a command's result goes: to stdout, or whole into a file."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from photale.errors import InputError
from photale.files import replacing

output_option = click.option(
    "-o", "--output", metavar="FILE", type=click.Path(dir_okay=False, path_type=Path),
    callback=lambda _context, _option, path: path and _checked(path.expanduser()),
    help="Write the result here instead of printing it.",
)  # fmt: skip
model_option = click.option("--model", metavar="DIR", help="A folder that `photale train` wrote.")


@contextmanager
def lines_to(output: Path | None) -> Iterator[Callable[[str], object]]:
    """A function that writes one line, in UTF-8 whatever the locale, so that names keep their spelling."""
    from tqdm import tqdm

    def encoded(line: str) -> bytes:
        return f"{line}\n".encode(errors="surrogateescape")

    def show(line: str) -> None:
        with tqdm.external_write_mode():
            click.echo(encoded(line), nl=False)

    if output is None:
        yield show
    else:
        with replacing(output) as draft, draft.open("wb") as file:
            yield lambda line: file.write(encoded(line))


def _checked(output: Path) -> Path | None:
    """Refuse, before any slow work, a file that cannot be written or must not be replaced."""
    from photale.photos.reading import SUFFIXES

    if str(output) in ("-", "/dev/stdout"):
        return None
    target = output.resolve()
    if target.exists() and not target.is_file():
        raise InputError(f"cannot write {output}: it is not a regular file")
    if target.suffix.lower() in {*SUFFIXES, ".xmp"} or (target.exists() and _is_binary(target)):
        raise InputError(f"will not write over {output}: it looks like a photo, a sidecar or other media")
    if not target.parent.is_dir():
        raise InputError(f"cannot write {output}: its folder does not exist")
    if not os.access(target.parent, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
        raise InputError(f"cannot write {output}: permission denied")
    return output


def _is_binary(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(1024)
    return b"\0" in start and not start.startswith(b"%PDF")  # a book may be made again
