"""`photale train`"""

import json
from pathlib import Path

import click

from photale.cli.extras import FOLDER, data_option, needing_train_extra


@click.command()
@click.argument("recipe", type=click.Path(path_type=Path))
@data_option
@click.option("-o", "--output", type=FOLDER, default="models", show_default=True, help="Where the part goes.")
def train(recipe: Path, data: Path, output: Path) -> None:
    """Train the part that a RECIPE file describes. Run it again to resume."""
    with needing_train_extra():
        from photale.training import run

    click.echo(json.dumps(run.train(recipe, data, output)))
