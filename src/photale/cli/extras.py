"""What the commands for researchers share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

FOLDER = click.Path(file_okay=False, path_type=Path)
data_option = click.option(
    "--data", type=FOLDER, default="data", show_default=True, help="Where the public data sets are."
)


@contextmanager
def needing_train_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise click.ClickException(
            f'this needs {error.name}: in a clone of Photale, run pip install ".[train]"'
        ) from error
