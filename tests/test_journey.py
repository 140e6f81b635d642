"""A person's whole journey through the studio: real models, real Chromium."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

import photale.photos.reading  # noqa: F401  (teaches Pillow HEIC)

PHOTOS = Path(__file__).parents[1] / "examples/photos"
WORDS = """<script>document.title="broken"</script> Zoë's "café\""""
NAME = "1 <img src=x onerror=\"document.title='broken'\"><script> Zoë.jpg"

expect.set_options(timeout=120_000)


@contextmanager
def studio(folder, *paths):
    command = [sys.executable, "-m", "photale", "studio", "--port", "0", "--no-browser", *paths]
    env = os.environ | {"PHOTALE_STUDIO": str(folder)}
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(found[0] for line in server.stderr if (found := re.search(r"http://127\.0\.0\.1\S+", line)))
        finally:
            server.kill()


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        page, faults = playwright.chromium.launch(executable_path=chromium).new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: re.match(r"(blob:)?http://127|data:|file:", r.url) or faults.append(r.url))
        yield page
    assert not faults


def saved(page):
    expect(page.locator("body:not(.busy):not(:has([data-unsaved])) #status")).to_have_text("Saved")
    expect(page.get_by_role("alert")).to_be_hidden()
    return [field.input_value() for field in page.locator(".sentence").all()]


def test_from_dropped_photos_to_a_book(page, tmp_path):
    Image.open(PHOTOS / "2-cat.jpg").save(tmp_path / "2.heic")
    files = [(NAME, PHOTOS / "1-coffee.jpg"), ("2.heic", tmp_path / "2.heic"), ("3.jpg", PHOTOS / "4-rocket.jpg")]
    scene = page.locator("#scenes li").nth
    with studio(tmp_path / "studio") as url:
        page.goto(url)
        saved(page)
        page.evaluate(
            """(files) => {
                const dataTransfer = new DataTransfer();
                for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
                dispatchEvent(new DragEvent("drop", { dataTransfer }));
            }""",
            [(name, list(path.read_bytes())) for name, path in files],
        )
        expect(scene(2)).to_be_visible()
        first = saved(page)
        assert all(first) and "cat" in scene(1).get_by_role("img").get_attribute("alt")

        page.get_by_label("Emotion 3").select_option("fear")
        second = saved(page)
        assert second[:2] == first[:2] and second[2] != first[2]
        expect(page.locator("#arc")).to_have_attribute("aria-label", re.compile(r"Asked: \w+, \w+, fear"))

        scene(1).get_by_role("button", name="Alternatives").press("Enter")
        scene(1).locator(".caption").fill(f"A cat. {WORDS}")
        page.keyboard.press("Enter")
        saved(page)
        while not scene(1).locator(".alternatives button").count():
            scene(1).get_by_role("button", name="Rewrite").click()
            saved(page)
        picked = scene(1).locator(".alternatives button").first.text_content()
        scene(1).locator(".alternatives button").first.click()
        saved(page)

        with page.expect_request("**/tell"):
            page.get_by_label("Mood").select_option("calm")
        page.get_by_label("Sentence 1").fill(WORDS)  # while the story is being told
        page.keyboard.press("Tab")
        told = saved(page)
        assert told[:2] == [WORDS, picked] and told[2] != second[2]

        scene(0).get_by_label("Move later").press("Enter")
        assert saved(page) == [told[1], told[0], told[2]]
        expect(scene(1).get_by_label("Move later")).to_be_focused()
        scene(2).get_by_label("Remove this photo").press("Enter")
        assert len(saved(page)) == 2
        for _ in range(2):
            page.keyboard.press("Control+z")
        assert saved(page) == told
        page.get_by_role("button", name="Redo").click()
        assert saved(page) == [told[1], told[0], told[2]]
        page.get_by_role("button", name="Undo").click()
        saved(page)
        page.get_by_label("Title", exact=True).fill("Unsaved at the reload")
        page.reload()
        assert saved(page) == told
        place = page.url.partition("#")[2]

    with studio(tmp_path / "studio") as url:
        page.set_viewport_size({"width": 360, "height": 700})
        page.goto(url)
        page.get_by_role("link", name="Unsaved at the reload").click()
        expect(scene(2)).to_be_visible()
        assert saved(page) == told and page.url.endswith(place)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        for name, file in ("Photo book", "book.pdf"), ("Web page", "page.html"):
            page.get_by_role("button", name="Export").click()
            with page.expect_download() as download:
                page.get_by_role("button", name=name).click()
            download.value.save_as(tmp_path / file)
    assert (tmp_path / "book.pdf").read_bytes().startswith(b"%PDF")
    page.goto((tmp_path / "page.html").as_uri())
    assert page.locator("figcaption").all_text_contents() == told
    assert page.get_by_role("img").nth(1).get_attribute("alt") == f"A cat. {WORDS}"
    assert (page.title(), page.evaluate("document.documentElement.scrollWidth")) == ("Unsaved at the reload", 360)


def test_a_folder_from_the_command_line_and_one_from_the_page(page, tmp_path):
    for folder, name, source in ("day", NAME, "3-astronaut.jpg"), ("night", "stars.jpg", "5-deep-field.jpg"):
        (tmp_path / folder).mkdir()
        shutil.copy(PHOTOS / source, tmp_path / folder / name)
    (tmp_path / "night/notes.txt").write_text("not a photo")
    with studio(tmp_path / "studio", tmp_path / "day") as url:
        page.goto(url)
        (sentence,) = saved(page)
        assert page.locator(".name").text_content() == NAME and page.title().endswith("Photale")
        page.locator("#folder").set_input_files(tmp_path / "night")
        expect(page.get_by_label("Sentence 2")).not_to_have_value("")
        assert sentence and saved(page)[0] == sentence
