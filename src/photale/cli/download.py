"""`photale download`"""

import click


@click.command()
def download() -> None:
    """Download and prepare the models, for use offline."""
    from photale.engine.hub import TEXT_ENCODER, VISION_LANGUAGE
    from photale.engine.store import cache_folder, prepared

    for model in VISION_LANGUAGE, TEXT_ENCODER:
        prepared(model)
    click.echo(f"Ready for offline use. The prepared models are in {cache_folder()}", err=True)
