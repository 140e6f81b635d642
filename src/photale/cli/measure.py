"""`photale score` and `photale evaluate`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from photale.cli.extras import FOLDER, data_option, needing_train_extra
from photale.cli.output import model_option
from photale.files import json_text

if TYPE_CHECKING:
    from photale.evaluation.intervals import Figure

format_option = click.option(
    "--format", "kind", type=click.Choice(["text", "json"], case_sensitive=False), default="text"
)


@click.command()
@click.argument("predictions", type=click.Path(path_type=Path))
@click.argument("references", type=click.Path(path_type=Path))
@click.option(
    "--punctuation/--no-punctuation", default=None,
    help="Whether marks count as words. Default: they do, as for VIST, unless the references are COCO's annotations.",
)  # fmt: skip
@format_option
def score(predictions: Path, references: Path, punctuation: bool | None, kind: str) -> None:
    """Score any system's texts with BLEU, METEOR, ROUGE-L and CIDEr."""
    with needing_train_extra():
        from photale.evaluation.overlap import overlap
        from photale.evaluation.predictions import read_pairs

    pairs = read_pairs(predictions, references)
    punctuation = not pairs.coco if punctuation is None else punctuation
    figures = overlap(pairs.texts, pairs.references, punctuation)
    if kind == "json":
        click.echo(json_text(_flat(figures) | {"punctuation": punctuation}, indent=2))
    else:
        click.echo(_table(f"Punctuation {'counts' if punctuation else 'is dropped'}", figures))


@click.command()
@data_option
@click.option(
    "-o", "--output", type=FOLDER, default="evaluation", show_default=True, help="For the stories and a plot."
)
@click.option("--seed", type=click.IntRange(0), default=0, metavar="N")
@model_option
@format_option
def evaluate(data: Path, output: Path, seed: int, model: str | None, kind: str) -> None:
    """Tell VIST's test sequences, and measure the stories beside people's and published systems'."""
    with needing_train_extra():
        from photale.evaluation import run

    report = run.evaluate(data, output, model, seed)
    if kind == "json":
        click.echo(json_text({system: _flat(figures) for system, figures in report.items()}, indent=2))
    else:
        click.echo("\n\n".join(_table(*system) for system in report.items()))


def _flat(figures: dict[str, "Figure"]) -> dict[str, object]:
    intervals = {name: {"low": figure.low, "high": figure.high, "n": figure.n} for name, figure in figures.items()}
    return {name: figure.value for name, figure in figures.items()} | {"intervals": intervals}


def _table(title: str, figures: dict[str, "Figure"]) -> str:
    width = max(map(len, figures))
    return "\n".join([title, *(f"  {name:{width}}  {figure}" for name, figure in figures.items())])
