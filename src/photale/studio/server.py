"""Starting the studio on loopback."""

import hashlib
import logging
import os
import socket
import webbrowser
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from platformdirs import user_data_path

from photale import __version__
from photale.editing import sketch
from photale.errors import InputError, PhotaleError
from photale.files import digest
from photale.photos.album import gather
from photale.photos.folders import given_paths
from photale.records import faults
from photale.story_file import present, read_story
from photale.storyteller import Storyteller
from photale.studio.api import api
from photale.studio.guard import Guard
from photale.studio.shelf import NotFoundError, Shelf

log = logging.getLogger(__name__)

ADDRESS = "127.0.0.1"


def serve(
    paths: Sequence[str], port: int, browser: bool, max_photos: int | None, photos: str | None, model: str | None
) -> None:
    try:
        listener = socket.create_server((ADDRESS, port))
    except OSError as error:
        raise InputError(
            f"cannot use port {port} ({os.strerror(error.errno or 0)}): choose another with --port"
        ) from error
    with listener:
        shelf = Shelf(Path(os.environ.get("PHOTALE_STUDIO") or user_data_path("photale") / "studio").expanduser())
        name, storyteller = opened(given_paths(paths), max_photos, photos, shelf) if paths else "", Storyteller(model)
        _ = storyteller.models.narrator  # any download shows its progress here, and not as a page that hangs
        url = f"http://{ADDRESS}:{listener.getsockname()[1]}/{name and f'#{name}'}"
        log.info("The studio is at %s (Ctrl+C stops it)", url)
        if browser:
            webbrowser.open(url)
        config = uvicorn.Config(application(shelf, storyteller), log_level="warning", timeout_graceful_shutdown=3)
        uvicorn.Server(config).run([listener])


def opened(paths: list[Path], max_photos: int | None, photos: str | None, shelf: Shelf) -> str:
    """The story of these photos, or a copy of this story file. Opened again, it is as the person left it."""
    if len(paths) == 1 and paths[0].suffix.lower() == ".json":
        story, source = read_story(paths[0], photos), digest(paths[0])
    else:
        story, source = sketch(gather([path.resolve() for path in paths], max_photos, progress=True)), ""
    files = [present(story, scene).absolute() for scene in story.scenes]
    scenes = [replace(s, photo=str(file), sha256=digest(file)) for s, file in zip(story.scenes, files, strict=True)]
    name = hashlib.sha256(f"{source} {[scene.sha256 for scene in scenes]}".encode()).hexdigest()[:16]
    if name not in shelf.names():
        return shelf.create(replace(story, scenes=tuple(scenes)), name)
    shelf.relink(name, {scene.sha256: scene.photo for scene in scenes})
    return name


def application(shelf: Shelf, storyteller: Storyteller) -> FastAPI:
    app = FastAPI(title="Photale studio", version=__version__, docs_url=None, redoc_url=None)  # those load from a CDN
    app.add_middleware(Guard)
    for kind in PhotaleError, OSError, RequestValidationError:
        app.add_exception_handler(kind, _explained)
    app.include_router(api(shelf, storyteller))
    app.mount("/", StaticFiles(directory=Path(__file__).parent / "page", html=True))
    return app


def _explained(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RequestValidationError):
        return JSONResponse({"detail": faults(error.errors())}, 400)
    status = 404 if isinstance(error, NotFoundError) else 400 if isinstance(error, InputError) else 500
    return JSONResponse({"detail": str(error).encode(errors="replace").decode()}, status)
