"""The studio's JSON API. No request names a path, so it reads only what was uploaded or opened at its start."""

import threading
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from queue import SimpleQueue
from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from photale.emotion.colours import COLOURS
from photale.errors import PhotaleError
from photale.export.book import picture, title
from photale.export.formats import render
from photale.files import json_text
from photale.story import Scene, Story
from photale.storyteller import Storyteller
from photale.studio.changes import Choosing, SceneChange, StoryChange, Telling, without
from photale.studio.shelf import Shelf
from photale.studio.uploads import discard_waiting, receive, with_waiting
from photale.studio.views import Listing, StoryView, keys, place_of, scene_view, story_view

PREVIEW = 900  # pixels
MEDIA = {"text": "text/plain", "json": "application/json", "md": "text/markdown", "html": "text/html"}


def api(shelf: Shelf, storyteller: Storyteller) -> APIRouter:
    router = APIRouter(prefix="/api")
    queue = threading.Lock()  # the models tell one story at a time

    def shown(id: str, story: Story) -> StoryView:
        return story_view(id, story, shelf.steps(id), storyteller.models.analyser)

    @router.get("/emotions")
    def emotions() -> dict[str, str]:
        """Each emotion's colour."""
        return COLOURS

    @router.get("/stories")
    def stories() -> list[Listing]:
        told = {id: shelf.read(id) for id in shelf.names()}
        return [Listing(id=id, title=title(s), dateline=s.dateline, keys=keys(s)) for id, s in told.items()]

    @router.post("/stories", status_code=201)
    def create() -> StoryView:
        return read(shelf.create(Story((), 0, "we")))

    @router.get("/stories/{id}")
    def read(id: str) -> StoryView:
        with shelf.turn(id):  # so that a reload during a telling gets its result
            return shown(id, shelf.read(id))

    @router.patch("/stories/{id}")
    def change(id: str, body: StoryChange) -> StoryView:
        return shown(id, shelf.change(id, body.applied))

    @router.delete("/stories/{id}", status_code=204)
    def delete(id: str) -> None:
        shelf.delete(id)

    @router.post("/stories/{id}/undo")
    def undo(id: str) -> StoryView:
        return shown(id, shelf.undo(id))

    @router.post("/stories/{id}/redo")
    def redo(id: str) -> StoryView:
        return shown(id, shelf.redo(id))

    @router.delete("/stories/{id}/uploads", status_code=204)
    def discard_uploads(id: str) -> None:
        with shelf.turn(id) as folder:
            discard_waiting(folder)

    @router.post("/stories/{id}/uploads", status_code=204)
    async def upload(id: str, name: str, request: Request) -> None:
        """The body is one photo's file."""

        def store(content: bytes) -> None:
            with shelf.turn(id) as folder:
                receive(folder, name, content)

        await run_in_threadpool(store, await request.body())

    @router.post("/stories/{id}/scenes")
    def add_scenes(id: str, body: Choosing = Choosing()) -> StoryView:
        """Choose among the photos that have been uploaded, and add those."""
        return shown(id, shelf.change(id, lambda story: with_waiting(story, shelf.folder(id), body.max_photos)))

    @router.patch("/stories/{id}/scenes/{key}")
    def change_scene(id: str, key: str, body: SceneChange) -> StoryView:
        return shown(id, shelf.change(id, lambda story: body.applied(story, key)))

    @router.delete("/stories/{id}/scenes/{key}")
    def remove_scene(id: str, key: str) -> StoryView:
        return shown(id, shelf.change(id, lambda story: without(story, key)))

    @router.get("/stories/{id}/scenes/{key}/photo")
    def photo(id: str, key: str) -> Response:
        story = shelf.read(id)
        jpeg = picture(story.path(story.scenes[place_of(story, key)]), PREVIEW).jpeg
        return Response(jpeg, media_type="image/jpeg", headers={"cache-control": "no-store"})

    @router.post("/stories/{id}/scenes/{key}/rewrite")
    def rewrite(id: str, key: str, body: Telling = Telling()) -> StoryView:
        def rewritten(story: Story) -> Story:
            with queue:
                return storyteller.rewrite(story, place_of(story, key), body.seed, candidates=body.candidates)

        return shown(id, shelf.change(id, rewritten, body.amend))

    @router.post("/stories/{id}/tell")
    def tell(id: str, body: Telling = Telling()) -> StreamingResponse:
        """JSON Lines: a `scene` for each photo as it is written, and last the `story` or an `error`."""
        events: SimpleQueue[dict[str, object]] = SimpleQueue()

        def retold(story: Story) -> Story:
            names = iter(keys(story))

            def on_scene(scene: Scene) -> None:
                events.put({"scene": scene_view(next(names), scene, storyteller.models.analyser).model_dump()})

            with queue:
                return storyteller.retell(story, body.seed, candidates=body.candidates, on_scene=on_scene)

        def work() -> None:
            last: dict[str, object] = {"error": "the story could not be told: the studio's terminal says why"}
            try:
                last = {"story": shown(id, shelf.change(id, retold, body.amend)).model_dump()}
            except (PhotaleError, OSError) as error:
                last = {"error": str(error)}
            finally:
                events.put(last)

        def lines() -> Iterator[str]:
            while "scene" in (event := events.get()):
                yield f"{json_text(event)}\n"
            yield f"{json_text(event)}\n"

        shelf.folder(id)
        threading.Thread(target=work, daemon=True).start()  # apart, so that a reload does not lose the story
        return StreamingResponse(lines(), media_type="application/x-ndjson")

    @router.get("/stories/{id}/export/{format}")
    def export(id: str, format: Literal["text", "json", "md", "html", "pdf"]) -> Response:
        story = shelf.read(id)
        headers = {"content-disposition": f'attachment; filename="story.{format.replace("text", "txt")}"'}
        content = render(_pathless(story) if format == "json" else story, format)
        return Response(content, media_type=MEDIA.get(format, "application/pdf"), headers=headers)

    return router


def _pathless(story: Story) -> Story:
    """`render` finds its photos by name and content."""
    scenes = tuple(replace(scene, photo=Path(scene.photo).name) for scene in story.scenes)
    return replace(story, scenes=scenes, folder=None, skipped=tuple(Path(photo).name for photo in story.skipped))
