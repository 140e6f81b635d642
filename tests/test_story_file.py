"""Reopening, editing and exporting a story."""

import base64
import io
import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pikepdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from PIL import Image

import photale
from photale.editing import with_caption, with_sentence
from photale.export.formats import _escaped
from photale.models import Models

MARKUP = '<script>alert("Zoë")</script> *a* #read("x") $b$ [c](d) & \\'


@pytest.fixture
def told(tell, photo, tmp_path, monkeypatch):
    photo("trip/photos/a.jpg", "2024:05:04 09:00:00", position=(38.7, -9.1))
    photo("trip/photos/b.jpg", colour="red")
    (tmp_path / "trip/out").mkdir()
    with monkeypatch.context() as patch:
        patch.chdir(tmp_path / "trip")
        assert tell("photos", "-e", "auto,awe", "-o", "out/story.json")[0] == 0
    return tmp_path / "trip/out/story.json"


def test_a_story_file_opens_whole(told):
    assert json.loads(photale.read_story(told).to_json()) == json.loads(told.read_bytes())


def test_a_story_of_the_first_release_opens(photo, tmp_path, storyteller):
    scene = {"photo": "a.jpg", "caption": "A sea.", "emotion": "joy", "sentence": "Hi.", "distribution": {"joy": 1}}
    fields = {"format": 1, "scenes": [scene], "seed": 4, "voice": "we", "about": None, "skipped": []}
    (tmp_path / "old.json").write_text(json.dumps(fields))
    photo("a.jpg")
    story = photale.read_story(tmp_path / "old.json")
    assert b"Hi." in photale.render(story, "html")
    assert storyteller.rewrite(story, 0).scenes[0].emotion == "joy"


def test_photos_are_found_after_a_move_and_never_mistaken(told, cli, photo, tmp_path):
    page = cli("render", told, "--format", "html")
    moved = shutil.move(tmp_path / "trip", tmp_path / "moved") / "out/story.json"
    assert cli("render", moved, "--format", "html") == page
    shutil.move(tmp_path / "moved/photos", tmp_path / "elsewhere")
    photo("moved/photos/a.jpg", colour="black")
    status, _, err = cli("render", moved, "--format", "html")
    assert status == 2 and "--photos" in err
    (tmp_path / "elsewhere/b.jpg").rename(tmp_path / "elsewhere/renamed.jpg")
    assert cli("render", moved, "--format", "html", "--photos", tmp_path) == page
    photo("elsewhere/a.jpg", colour="pink")
    status, _, err = cli("render", moved, "--format", "html", "--photos", tmp_path / "elsewhere")
    assert status == 0 and "a.jpg may have changed" in err


def test_a_retouched_photo_is_still_used(told, cli, photo):
    photo("trip/photos/b.jpg", colour="pink")
    status, _, err = cli("render", told, "--format", "md")
    assert status == 0 and "b.jpg may have changed" in err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "not JSON"),
        ("[]", "not a story file"),
        ('{"format": 2}', "upgrade"),
        ('{"format": 1, "seed": 0, "voice": "we", "scenes": [{"photo": 3}]}', "scenes: 0: photo"),
        ('{"format": 1, "seed": 0, "voice": "we", "scenes": []}', "no photos"),
    ],
)
def test_a_bad_story_file_gets_one_line(cli, tmp_path, content, message):
    (tmp_path / "story.json").write_text(content)
    status, out, err = cli("render", tmp_path / "story.json", "-o", tmp_path / "book.pdf")
    assert (status, out, len(err.splitlines())) == (2, "", 1) and message in err


def test_a_book_may_be_made_again_but_not_over_its_story(told, cli, tmp_path):
    assert [cli("render", told, "-o", tmp_path / "book.pdf")[0] for _ in range(2)] == [0, 0]
    assert cli("render", told, "--format", "text", "-o", told)[0] == 2


def test_a_person_s_words_survive_every_telling(told, storyteller):
    story = photale.read_story(told)
    story = replace(story, scenes=(with_sentence(story.scenes[0], MARKUP), with_caption(story.scenes[1], "A kite.")))
    again = storyteller.rewrite(storyteller.retell(story), 0)
    assert (again.scenes[0].sentence, again.scenes[1].caption, again.scenes[1].emotion) == (MARKUP, "A kite.", "awe")
    assert Models.narrator.brief.descriptions == [None, "A kite."]  # so that its names may be told
    assert again.scenes[0].alternatives != story.scenes[0].alternatives
    assert again.scenes[1].sentence != story.scenes[1].sentence
    assert storyteller.rewrite(again, 1).scenes[0] == again.scenes[0]


def test_an_emotion_changed_in_the_file_counts(told, storyteller):
    story = photale.read_story(told)
    story = replace(story, scenes=(replace(story.scenes[1], emotion="fear"),))
    assert storyteller.retell(story).scenes[0].distribution == {"fear": 1}


@pytest.mark.parametrize("kind", ["md", "html", "pdf"])
def test_exports_hold_text_as_text_and_nothing_private(told, tmp_path, kind):
    story = photale.read_story(told)
    with Image.open(path := story.path(story.scenes[0])) as original:
        original.copy().save(path, exif=original.getexif(), comment=b"secret", xmp=b"secret")
    scenes = tuple(replace(scene, sentence=MARKUP, caption=MARKUP, chapter=MARKUP) for scene in story.scenes)
    content = photale.render(replace(story, scenes=scenes, title=MARKUP), kind)
    if kind == "pdf":
        with pikepdf.open(io.BytesIO(content)) as book:
            assert (len(book.pages), str(book.docinfo["/Title"])) == (3, MARKUP)
            streams = [item for item in book.objects if isinstance(item, pikepdf.Stream)]
            jpegs = [stream.read_raw_bytes() for stream in streams if stream.get("/Subtype") == "/Image"]
    else:
        page = MarkdownIt().render(content.decode()) if kind == "md" else content.decode()
        assert "<script" not in page and "<em>a" not in page and page.count("&lt;/script&gt; *a*") >= 4
        jpegs = list(map(base64.b64decode, re.findall(r'src="data:image/jpeg;base64,([^"]+)"', page)))
    assert [[name for name, _ in Image.open(io.BytesIO(jpeg)).applist] for jpeg in jpegs] == [["APP0"]] * 2
    assert not any(word.encode() in content for word in (tmp_path.name, "a.jpg", "trip/", str(Path.home()) + "/"))


@given(st.text("ab1.) \\`*_[]()<>#+-=|~!&;:", min_size=1))
def test_markdown_reads_back_as_the_same_words(text):
    text = " ".join(text.split()) or "a"
    _, inline, _ = MarkdownIt().enable(["strikethrough", "table"]).parse(_escaped(text))
    assert "".join(token.content for token in inline.children if token.type == "text") == text
