"""`photale studio`"""

import click

from photale.cli.output import model_option
from photale.cli.story_formats import photos_option


@click.command()
@click.argument("paths", metavar="[PATH...]", nargs=-1)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8765, metavar="N", help="Default: 8765. 0: any free one."
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--max-photos", type=int, metavar="N", help="Use at most N photos. Default: 12 from folders.")
@photos_option
@model_option
def studio(
    paths: tuple[str, ...], port: int, no_browser: bool, max_photos: int | None, photos: str | None, model: str | None
) -> None:
    """Shape a story in your browser. A PATH is a folder, a photo or a story file to start from."""
    from photale.studio.server import serve

    serve(paths, port, not no_browser, max_photos, photos, model)
