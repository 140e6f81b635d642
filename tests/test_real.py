"""End to end with the real models, which the first run downloads."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import photale
from photale.emotion.emotions import EMOTIONS, blend
from photale.engine.hub import TEXT_ENCODER, VISION_LANGUAGE
from photale.engine.store import prepared
from photale.narration.occasion import GENERAL
from photale.narration.prompt import Brief

PHOTOS = Path(__file__).parents[1] / "examples/photos"

# The command, in a process that may neither open a socket nor import PyTorch.
SEALED = """
import sys
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo") or (event == "import" and arguments[0] == "torch"):
        sys.exit(f"{event} {arguments[0]}")
sys.addaudithook(refuse)
from photale.cli import main
main()
"""


@pytest.fixture(scope="module")
def storyteller():
    return photale.Storyteller()


def arcs(storyteller, captions, about=None):
    rngs = map(np.random.default_rng, range(20))
    drawn = [storyteller.models.generator.arc(captions, about, [None] * len(captions), rng) for rng in rngs]
    return [tuple(EMOTIONS[index] for index in arc.argmax(1)) for arc in drawn]


def told(storyteller, brief, seed):
    return [choice[0].text for choice in storyteller.models.narrator.narrate(brief, np.random.default_rng(seed))]


def test_the_example_through_the_api_and_the_sealed_command(storyteller, tmp_path):
    story = storyteller.tell(PHOTOS, about="Florida with Siobhán", voice="they", seed=3)
    for scene, seen in zip(story.scenes, ["coffee", "cat", "woman", "rocket", "galax|star"], strict=True):
        assert re.search(seen, scene.caption)
        assert re.fullmatch(r"[A-Z][^.]{20,}\.", scene.sentence)
    assert "Florida" in story.text and "Siobhán" in story.text
    assert not re.search(r"\b(I|[Ww]e|[Mm]y|[Oo]ur)\b", story.text)

    arguments = ["tell", PHOTOS, "--about", story.about, "--voice", "they", "--seed", "3", "--format", "json"]
    for folder in map(prepared, [VISION_LANGUAGE, TEXT_ENCODER]):  # but not the user's captions, made who knows how
        (tmp_path / folder.name).symlink_to(folder)
    env = os.environ | {"PHOTALE_CACHE": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", SEALED, *arguments], env=env, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert json.loads(done.stdout) == json.loads(story.to_json())
    assert (tmp_path / "captions.sqlite").exists()


def test_the_runtime_s_telemetry_is_off_before_it_loads():
    watch = """
import os, sys
os.environ.pop("ORT_DISABLE_TELEMETRY", None)
sys.addaudithook(lambda e, a: e == "import" and a[0] == "onnxruntime" and sys.exit(os.getenv("ORT_DISABLE_TELEMETRY")))
import photale.storyteller
"""
    assert subprocess.run([sys.executable, "-c", watch], capture_output=True).stderr.strip() == b"1"


def test_a_long_album_of_one_scene_keeps_its_emotions_and_never_repeats(storyteller):
    emotions = ["joy", "sadness", "fear"] * 4
    brief = Brief(["A dog runs on a beach."] * 12, np.stack([blend(e) for e in emotions]), None, "i")
    sentences = told(storyteller, brief, 0)
    read = [EMOTIONS[index] for index in storyteller.models.analyser.read(sentences).argmax(1)]
    assert len(set(sentences)) == 12
    assert np.mean(np.equal(read, emotions)) >= 0.75


def test_a_description_lends_its_names_to_its_own_photo_only(storyteller):
    captions = ["A lake with trees.", "An older woman is cutting a cake.", "A group of people at a table."]
    brief = Brief(captions, np.stack([blend("joy")] * 3), None, "we", [None, "Grandma Odile turns ninety", None])
    stories = [told(storyteller, brief, seed) for seed in range(3)]
    assert sum("Odile" in story[1] for story in stories) >= 2
    assert not any(re.search("Odile|[Gg]randma", story[0] + story[2]) for story in stories)


def test_an_empty_scene_has_nobody_in_it(storyteller, tmp_path):
    rng, (y, x) = np.random.default_rng(0), np.mgrid[:480, :640]
    ridge = 90 + 0.7 * abs(x - 300) + np.cumsum(rng.normal(0, 2, 640))
    snow = 235 - 45 * (x > 300 + 0.3 * (y - 90))[..., None] * np.array([1, 0.8, 0.3]) + rng.normal(0, 6, (480, 640, 1))
    pixels = np.where((y > ridge)[..., None], snow, [70, 120, 200] + y[..., None] / 6)
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(tmp_path / "snow.png")
    ((_, (caption, _)),) = storyteller.models.captioner.captions([tmp_path / "snow.png"])
    assert re.fullmatch(r"[A-Z][^.]+\.", caption) and not re.search("ski|board|person|man|people", caption)


def test_a_blend_shows_both_emotions(storyteller):
    both = 0
    for seed, caption in enumerate(
        ["A bride waves from a car.", "A boy gets on a school bus.", "A beach at sunset."] * 2
    ):
        brief = Brief([caption], blend("joy", "sadness")[None], None, "we")
        (sentence,) = told(storyteller, brief, seed)
        both += {"joy", "sadness"} <= {
            EMOTIONS[i] for i in storyteller.models.analyser.read(sentence.split(", ")).argmax(1)
        }
    assert both >= 2  # of 6: which sentence is drawn differs between processors


def test_an_occasion_is_named_only_as_far_as_the_captions_show_it(storyteller):
    def occasion(*captions):
        return storyteller.models.narrator.occasion(Brief(captions, None, None, "we"))

    assert "wedding" in occasion("A bride and groom at an altar.", "A tall white cake.", "People dancing.")
    assert occasion("A man at a podium.", "A car.", "Two women eating.", "A box.") in GENERAL


def test_arcs_fit_and_vary(storyteller):
    party = arcs(storyteller, ["A room with balloons.", "A girl blows out candles.", "People dance.", "A cake."])
    graves = arcs(storyteller, ["A cemetery gate.", "A row of graves.", "A tree.", "Flowers by a headstone."])
    assert not {"anger", "fear"} & set().union(*party)
    assert not {"joy", "amusement", "excitement"} & set().union(*graves)
    assert len(set(party)) >= 4 and len(set(graves)) >= 2  # few emotions suit a grave


def test_a_general_occasion_does_not_cheer_up_graves(storyteller, monkeypatch):
    monkeypatch.setattr(storyteller.models.narrator, "occasion", lambda brief: "a day out")
    scenes = tuple(photale.Scene("", caption) for caption in ("A cemetery gate.", "A row of graves.", "A headstone."))
    briefs = [storyteller._plan(photale.Story(scenes, 0, "we"), np.random.default_rng(seed)) for seed in range(20)]
    assert not any(brief.arc[:, EMOTIONS.index("joy")].any() for brief in briefs)


def test_the_note_can_make_ordinary_photos_grave(storyteller):
    drawn = arcs(storyteller, ["People sit at a table.", "A garden."], "After Uncle Joe's funeral")
    assert not {"joy", "amusement", "excitement"} & set().union(*drawn)
