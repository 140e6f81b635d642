"""The `photale` command. Results go to stdout; progress and messages go to stderr."""

import logging
import sys
from typing import NoReturn

import click

from photale import __version__
from photale.cli.caption import caption
from photale.cli.download import download
from photale.cli.measure import evaluate, score
from photale.cli.render import render
from photale.cli.studio import studio
from photale.cli.tell import tell
from photale.cli.train import train
from photale.errors import PhotaleError


@click.group(
    commands=[tell, studio, render, caption, download, train, evaluate, score],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, message="photale %(version)s")
def photale() -> None:
    """Turn photos into a story told in the emotions that you choose. Nothing is uploaded."""


def main(arguments: list[str] | None = None) -> NoReturn:
    log = logging.getLogger("photale")
    log.handlers, log.propagate = [logging.StreamHandler()], False
    log.setLevel(logging.INFO)
    try:
        sys.exit(photale.main(arguments, "photale", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(2)
    except click.ClickException as error:
        _fail(error.format_message(), 2)
    except PhotaleError as error:
        _fail(str(error), 2)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), 2)
    except click.Abort:
        _fail("interrupted", 130)


def _fail(message: str, status: int) -> NoReturn:
    click.echo(f"photale: {' '.join(message.splitlines())}", err=True)
    sys.exit(status)
