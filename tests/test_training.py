import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import PARTS
from safetensors import safe_open
from safetensors.numpy import save_file

from photale.errors import InputError, ModelError
from photale.models import Models
from photale.parts import SHIPPED, load_part
from photale.training import loop
from photale.training.corpus import read_corpus
from photale.training.materials import split
from photale.training.recipe import read_recipe
from photale.training.run import train

ROOT = Path(__file__).parents[1]


def train_until_killed(recipe, data, output, monkeypatch):
    descend, steps = loop._descend, iter(range(3))

    def mortal(*arguments):
        if next(steps, None) is None:
            raise KeyboardInterrupt
        return descend(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop, "CHECKPOINT_SECONDS", 0)
        patch.setattr(loop, "_descend", mortal)
        train(recipe, data, output)


@pytest.mark.parametrize("part", PARTS)
def test_a_resumed_run_equals_an_unbroken_one(part, tiny, trained, tmp_path, monkeypatch, cli):
    shutil.copy(trained / "analyser.safetensors", tmp_path)
    train_until_killed(tiny / f"{part}.toml", tiny, tmp_path, monkeypatch)
    status, out, err = cli("train", tiny / f"{part}.toml", "--data", tiny, "-o", tmp_path)
    assert status == 0 and "Resuming" in err and json.loads(out)
    resumed, unbroken = load_part(part, tmp_path), load_part(part, trained)
    assert resumed.keys() == unbroken.keys()
    assert all(np.array_equal(resumed[name], unbroken[name]) for name in unbroken)


def test_another_recipe_does_not_resume(tiny, tmp_path, monkeypatch):
    train_until_killed(tiny / "generator.toml", tiny, tmp_path, monkeypatch)
    (tiny / "other.toml").write_text((tiny / "generator.toml").read_text() + "seed = 1\n")
    with pytest.raises(InputError, match="another recipe"):
        train(tiny / "other.toml", tiny, tmp_path)


def test_training_lowers_the_held_out_loss(tiny, trained, tmp_path):
    shutil.copy(trained / "analyser.safetensors", tmp_path)
    (tiny / "idle.toml").write_text((tiny / "narrator.toml").read_text().replace("0.01", "1e-9"))
    idle, learnt = (train(tiny / name, tiny, tmp_path)["loss_per_token"] for name in ("idle.toml", "narrator.toml"))
    assert learnt < idle - 0.05


def test_wishes_pass_through_the_generator(trained):
    wish = np.linspace(0, 1, 13, dtype=np.float32) / 6.5
    arc = Models(trained).generator.arc(["A dog."] * 3, None, [None, wish, None], np.random.default_rng(0))
    assert np.array_equal(arc[1], wish)
    assert arc[0].max() >= 0.6 and arc[0, -1] >= 0.4  # one emotion, to be told gently


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("epochs", "epoch"), "epochs: Field required; epoch: Extra"),
        (("= 8", "= 0"), "batch_size"),
        (("= 8", "8"), "not TOML"),
        (("stories.jsonl", "absent.jsonl"), "cannot read .*absent.jsonl"),
        (("first_layer = 1", "first_layer = 40"), "no layer 40"),
    ],
)
def test_a_bad_recipe_is_explained(tiny, tmp_path, change, message):
    (tiny / "bad.toml").write_text((tiny / "analyser.toml").read_text().replace(*change))
    with pytest.raises(InputError, match=message):
        train(tiny / "bad.toml", tiny, tmp_path)


def test_a_corpus_saved_on_windows_reads_the_same(workshop, tmp_path):
    clean = workshop / "stories.jsonl"
    (tmp_path / "s").write_bytes(
        b"\xef\xbb\xbf" + clean.read_bytes().replace(b"\n", b"\r\n\r\n").replace(b"We ", b"We\xc2\xa0")
    )
    assert read_corpus([tmp_path / "s"], tmp_path) == read_corpus([clean], tmp_path)


def test_a_bad_story_is_found_by_line(tmp_path):
    (tmp_path / "s").write_text('\n{"album": "a", "captions": ["A cat"], "emotions": ["joy", "awe"]}')
    with pytest.raises(InputError, match=r"line 2: .*differ in number"):
        read_corpus([tmp_path / "s"], tmp_path)


def test_captions_join_from_the_official_vist_file(tmp_path):
    (tmp_path / "vist").mkdir()
    annotations = [[{"photo_flickr_id": "7", "text": text}] for text in ("a cat .", "the cat 's bowl .")]
    (tmp_path / "vist/val.description-in-isolation.json").write_text(json.dumps({"annotations": annotations}))
    (tmp_path / "s").write_text('{"album": "a", "photo_ids": ["7"], "caption_index": [1], "emotions": ["joy"]}')
    assert read_corpus([tmp_path / "s"], tmp_path)[0].captions == ["The cat's bowl."]


def test_the_corpus_joins_and_splits_by_album(shared):
    stories = read_corpus([ROOT / "corpus/stories.jsonl", ROOT / "corpus/arcs.jsonl"], shared)
    learnt, held_out = (
        {photo for story in side for photo in story.photo_ids}
        for side in split(stories, lambda story: story.album, 0.1)
    )
    assert held_out and not learnt & held_out


@pytest.mark.parametrize("file", sorted(SHIPPED.iterdir()), ids=lambda file: file.stem)
def test_shipped_weights_come_from_a_committed_recipe(file):
    with safe_open(file, "numpy") as weights:
        stored = json.loads(weights.metadata()["recipe"])
    recipes = [read_recipe(path).model_dump() for path in (ROOT / "recipes").glob(f"{file.stem}*.toml")]
    assert any(recipe | stored == recipe for recipe in recipes)
    assert file.stat().st_size < 25e6


@pytest.mark.parametrize(("metadata", "message"), [({"part": "narrator", "format": "99"}, "upgrade"), (None, "not a")])
def test_a_foreign_part_is_refused(tmp_path, metadata, message):
    save_file({"x": np.zeros(1)}, tmp_path / "narrator.safetensors", metadata)
    with pytest.raises(ModelError, match=message):
        load_part("narrator", tmp_path)
