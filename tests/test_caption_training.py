import shutil

import numpy as np
import pytest
import torch
from test_engine import relative_error, shake_adapter

from photale.captioning.captioner import VisionLanguageCaptioner
from photale.engine.decoder import Batch, Decoder
from photale.engine.hub import VISION_LANGUAGE
from photale.engine.store import prepared
from photale.engine.vision import VisionTower, squeezed
from photale.errors import InputError
from photale.evaluation.cider import Cider
from photale.evaluation.tokens import tokenised
from photale.parts import load_part, save_part
from photale.photos.reading import read_photo
from photale.training.caption_targets import best_by_consensus, targets
from photale.training.captioner import CaptionerTask
from photale.training.materials import Materials
from photale.training.photo_sets import CaptionedPhoto, rarest, read_coco, read_flickr8k
from photale.training.recipe import read_recipe
from photale.training.run import train
from photale.training.vision import VisionTask

DOGS = ["A dog runs on a beach", "A brown dog on a beach", "The dog is running by the sea"]
CORPUS = [DOGS, ["A cake on a table", "A cake with candles"], ["Two men ski down a hill", "Men on skis"]]


def shaken(kind, part, tiny, output):
    torch.manual_seed(0)
    task = kind(Materials(read_recipe(tiny / f"{part}.toml"), tiny, tiny, output))
    shake_adapter(task.model)
    return task


def test_captions_in_one_row_equal_each_alone_and_the_engine(tiny, tmp_path, monkeypatch):
    task = shaken(CaptionerTask, "captioner", tiny, tmp_path)
    model, photos = task._captioner, task.examples[:2]
    captions = [[[5, 6, 7], [8, 9]], [[10, 11, 12, 13, 14, 15, 16]]]
    together = model.forecast(task._memories(photos), captions).log_probabilities
    alone = [model.forecast(task._memories([p]), [[c]]) for p, own in zip(photos, captions, strict=True) for c in own]
    assert torch.allclose(together, torch.cat([forecast.log_probabilities for forecast in alone]), atol=1e-4)

    seen, run = [], Batch.run
    monkeypatch.setattr(Batch, "run", lambda *arguments: seen.append(run(*arguments)) or seen[-1])
    VisionLanguageCaptioner(VisionTower(), Decoder(prepared(VISION_LANGUAGE)), task.export()).captions([photos[0].path])
    assert relative_error(seen[1][0] - seen[1].mean(), together[0] - together[0].mean()) < 0.05


def test_written_captions_are_what_the_model_expects(tiny, tmp_path):
    task = shaken(CaptionerTask, "captioner", tiny, tmp_path)
    model, memories = task._captioner, task._memories(task.examples[:3])
    model._ends = set(range(0, 1500, 5))  # so that they end at different times
    written = model.write(memories, 2, 0)
    forecast = model.forecast(memories, written)
    assert len(set(forecast.lengths)) > 1
    assert torch.equal(forecast.log_probabilities.argmax(1), forecast.tokens)


def test_a_smaller_tower_in_the_engine(tiny, tmp_path):
    task = shaken(VisionTask, "vision", tiny, tmp_path)
    tower = VisionTower(save_part("vision", tmp_path, task.export(), ""), exact=True)
    assert tower.size == 24
    pixels = squeezed(read_photo(task.examples[0], 24), 24)
    assert relative_error(tower.embed(pixels), task.views(task.examples[:1])[0]) < 0.01


@pytest.mark.parametrize(
    ("part", "measure", "best"), [("captioner", "coco_loss_per_token", 0), ("vision", "likeness_to_teacher", 1)]
)
def test_training_helps_on_held_out_photos(tiny, tmp_path, part, measure, best):
    (tmp_path / "idle.toml").write_text((tiny / f"{part}.toml").read_text().replace("0.01", "1e-9"))
    idle, learnt = (train(file, tiny, tmp_path)[measure] for file in (tmp_path / "idle.toml", tiny / f"{part}.toml"))
    assert abs(learnt - best) < 0.99 * abs(idle - best)


def test_self_critical_training_favours_the_better_sample(tiny, tmp_path, monkeypatch):
    task = shaken(CaptionerTask, "captioner", tiny, tmp_path)
    photo, model = task.examples[0], task._captioner
    samples = [[model.spell(f"{photo.captions[0]}.")] + [model.spell("We laughed.")] * 4]
    monkeypatch.setattr(model, "write", lambda *_: samples)

    def gap():
        forecast = model.forecast(task._memories([photo]), samples)
        good, bad, *_ = forecast.losses().split(forecast.lengths)
        return (bad.sum() - good.sum()).item()

    before = gap()
    task._self_critical([photo]).backward()
    torch.optim.SGD(task.objectives[0].parameters, 0.01).step()
    assert gap() > before


def test_tuning_starts_from_the_trained_adapter(tiny, trained, tmp_path):
    shutil.copy(trained / "captioner.safetensors", tmp_path)
    recipe = (tiny / "captioner.toml").read_text().replace(
        "0.01", "1e-9"
    ) + 'tune = true\nobjective = "self-critical"\n'
    (tmp_path / "tune.toml").write_text(recipe.replace("epochs = 2", "epochs = 0.2"))
    train(tmp_path / "tune.toml", tiny, tmp_path)
    before, after = load_part("captioner", trained), load_part("captioner", tmp_path)
    assert all(np.allclose(before[name], after[name], atol=1e-5) for name in before)
    (tmp_path / "tune.toml").write_text(recipe.replace("rank = 2", "rank = 3"))
    with pytest.raises(InputError, match="rank and first_layer"):
        train(tmp_path / "tune.toml", tiny, tmp_path)


def test_targets_are_plain_sentences():
    raw = [
        "a man in a red shirt rows a boat .",
        "THE DOG 'S BOWL",
        'A sign that says "Stop"',
        "A cat. It sleeps.",
        "A boy in shorts",
    ]
    assert targets(raw) == ["A man rows a boat.", "The dog's bowl."]


def test_an_own_caption_is_kept_only_if_people_agree():
    cider = Cider(CORPUS)
    assert best_by_consensus(["A cat on a bed", "A dog on a beach"], DOGS, cider) == ["A dog on a beach."]
    assert best_by_consensus(["A cat on a bed"], DOGS, cider) == []


def test_the_rarest_subjects_are_chosen():
    photos = [CaptionedPhoto(index, tuple(captions), "") for index, captions in enumerate([DOGS, *CORPUS])]
    assert {photo.path for photo in rarest(photos, 2)} == {2, 3}


def test_cider_is_the_library_s_for_any_batch():
    from pycocoevalcap.cider.cider import Cider as Library

    texts = ["A dog on the beach.", "A cake, and it's lit!", "Men ski."]
    _, wanted = Library().compute_score(
        dict(enumerate([list(map(tokenised, own)) for own in CORPUS])), dict(enumerate([[tokenised(t)] for t in texts]))
    )
    cider = Cider(CORPUS)
    assert np.allclose(cider.scores(texts, CORPUS), 100 * wanted)
    assert np.allclose(cider.scores(texts[:1], CORPUS[:1]), 100 * wanted[0])
    assert np.allclose(cider.scores(texts * 3, CORPUS * 3), 100 * np.tile(wanted, 3))


def test_the_published_sets_load(shared):
    assert [len(read_flickr8k(shared, split)) for split in ("train", "test")] == [6000, 1000]
    assert all(len(photo.captions) >= 5 for photo in read_coco(shared, "train"))
