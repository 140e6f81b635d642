"""The command and the API around a stand-in narrator, with every other part tiny but real."""

import json
import os
import subprocess
import sys

import pytest
from pikepdf.models.metadata import XmpDocument

import photale
from photale.files import replacing
from photale.models import Models


def test_json_holds_the_story_and_the_seed_that_tells_it_again(tell, photo):
    photos = photo("b.jpg"), photo("a.jpg")
    status, out, _ = tell(*photos, "--emotions", "auto,happy+😢", "--about", "my day", "--format", "json")
    story = json.loads(out)
    assert (status, story["format"], story["voice"], story["about"]) == (0, 1, "i", "my day")
    assert [scene["photo"] for scene in story["scenes"]] == list(map(str, photos))
    assert (story["occasion"], story["scenes"][0]["scores"]) == ("a drawing class", {"relevance": 0.123})
    assert story["scenes"][1]["emotion"] == "joy+sadness"
    assert story["scenes"][1]["distribution"] == {"joy": 0.5, "sadness": 0.5}
    assert tell(*photos, "--seed", story["seed"])[1].splitlines() == [scene["sentence"] for scene in story["scenes"]]
    assert tell(*photos, "--seed", story["seed"] + 1)[1] != tell(*photos, "--seed", story["seed"])[1]


def test_scenes_arrive_as_they_are_written(tell, trained, photo):
    seen = []
    story = photale.Storyteller(trained).tell(
        [photo("a.jpg")] * 3, on_scene=lambda scene: seen.append((Models.narrator.written, scene))
    )
    assert seen == list(enumerate(story.scenes, 1))


def test_tell_shares_the_captions_and_reads_a_description(tell, caption, photo, tmp_path, monkeypatch):
    photos = photo("a.jpg"), photo("b.jpg", colour="red")
    captions = [json.loads(line)["caption"] for line in caption(*photos, "--xmp", "--format", "jsonl")[1].splitlines()]
    sidecar = XmpDocument((tmp_path / "b.xmp").read_bytes())
    sidecar["dc:description"] = words = "<p>Gran (92)\nat https://example.org/ home</p>"
    (tmp_path / "b.xmp").write_bytes(sidecar.to_bytes())
    monkeypatch.delattr(Models, "_captioner")
    scenes = json.loads(tell(*photos, "--format", "json")[1])["scenes"]
    assert [(scene["caption"], scene["description"]) for scene in scenes] == [(captions[0], None), (captions[1], words)]
    assert Models.narrator.brief.descriptions == [None, "Gran 92 at home"]


def test_a_bad_photo_in_a_folder_is_named_and_left_out(tell, photo, tmp_path):
    photo("good.jpg")
    (tmp_path / "empty.jpg").touch()
    cut = photo("cut.jpg")
    os.truncate(cut, cut.stat().st_size - 30)
    status, out, err = tell(tmp_path, "--format", "json")
    assert status == 1
    assert [line.count("left out") for line in err.splitlines()] == [1, 1]
    assert json.loads(out)["skipped"] == [str(tmp_path / "empty.jpg"), str(cut)]
    assert len(json.loads(out)["scenes"]) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.jpg"], "absent.jpg"),
        ([""], "empty path"),
        (["--emotions", "joy,awe"], "2 emotions are too many for 1 photo"),
        (["--voice", "you"], "choose i, we or they"),
        (["--seed", "-1"], "seed"),
        (["--seed", "x"], "seed"),
        (["--candidates", "0"], "from 1 to 32"),
        (["--candidates", "33"], "from 1 to 32"),
        (["--max-photos", "0"], "at least one"),
        (["--about", "x" * 601], "limit"),
        (["--about", "caf\udce9"], "UTF-8"),
        (["--format", "doc"], "format"),
        (["-o", "absent/story.txt"], "folder does not exist"),
        (["-o", "story.docx"], "formats are"),
        (["-o", os.devnull], "not a regular file"),
        (["--model", "absent"], "absent"),
    ],
)
def test_bad_input_gets_one_line(tell, photo, arguments, message):
    status, out, err = tell(photo("a.jpg"), *arguments)
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert message in err


@pytest.mark.parametrize("name", ["other.JPG", "raw.nef"])
def test_a_photo_is_never_overwritten(tell, photo, name):
    target = photo(name)
    before = target.read_bytes()
    assert tell(photo("a.jpg"), "-o", target)[0] == 2
    assert target.read_bytes() == before


def test_the_output_file_takes_its_format_from_its_name(tell, photo, tmp_path):
    assert tell(photo("a.jpg"), "-o", tmp_path / "story.json")[:2] == (0, "")
    assert json.loads((tmp_path / "story.json").read_bytes())["scenes"][0]["sentence"].startswith("Zoë")


def test_any_file_name_survives_json():
    story = photale.Story((photale.Scene("caf\udce9.jpg", "", "", "", {}),), 0, "we")
    assert json.loads(story.to_json().encode())["scenes"][0]["photo"] == "caf\udce9.jpg"


def test_a_failed_write_loses_nothing(tmp_path):
    (file := tmp_path / "story.txt").write_text("mine")
    with pytest.raises(KeyboardInterrupt), replacing(file) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_version(cli):
    assert cli("--version")[:2] == (0, f"photale {photale.__version__}\n")


def test_help_imports_no_model_library():
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "photale", "--help"], capture_output=True)
    assert b"tell" in done.stdout
    assert not any(name in done.stderr for name in (b"numpy", b"onnx", b"torch", b"PIL"))
