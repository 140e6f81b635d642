"""`photale train`"""

import json
from pathlib import Path

import click

FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.argument("recipe", type=click.Path(path_type=Path))
@click.option("--data", type=FOLDER, default="data", show_default=True, help="Where the public data sets are.")
@click.option("-o", "--output", type=FOLDER, default="models", show_default=True, help="Where the part goes.")
def train(recipe: Path, data: Path, output: Path) -> None:
    """Train the part that a RECIPE file describes. Run it again to resume."""
    try:
        from photale.training import run
    except ModuleNotFoundError as error:
        raise click.ClickException(
            f'training needs {error.name}: in a clone of Photale, run pip install ".[train]"'
        ) from error

    click.echo(json.dumps(run.train(recipe, data, output)))
