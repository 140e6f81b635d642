"""The critics, and the training that learns from them and from ratings."""

import json
import random
import shutil

import numpy as np
import pytest
import torch
from test_engine import relative_error, shake_adapter

from photale.critics.scores import reward
from photale.emotion.emotions import blend, gentle
from photale.engine.context import Context
from photale.engine.sampling import sample
from photale.errors import InputError
from photale.models import Models
from photale.narration.prompt import NAMES_OCCASIONS, Brief
from photale.narration.ranker import Candidate, ranked
from photale.narration.rules import Rules
from photale.parts import load_part
from photale.training.corpus import read_corpus
from photale.training.materials import Materials
from photale.training.narrator_model import NarratorModel
from photale.training.negatives import contrasts
from photale.training.recipe import read_recipe
from photale.training.run import train

ARC = np.stack([gentle(blend("joy")), blend("fear", "awe")])
BRIEF = Brief(["A dog on a beach.", "A cake on a table."], ARC, None, "we", occasion="a party")


@pytest.fixture
def model(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr("photale.training.narrator_model.fast_bfloat16", lambda: False)
    monkeypatch.setattr("photale.training.loop.fast_bfloat16", lambda: False)
    torch.manual_seed(0)
    model = NarratorModel(Materials(read_recipe(tiny / "narrator.toml"), tiny, tiny, tmp_path))
    shake_adapter(model.model)
    return model


@pytest.fixture
def tune(tiny, trained, tmp_path):
    def run(keys, stories=tiny / "stories.jsonl"):
        shutil.copytree(trained, tmp_path, dirs_exist_ok=True)
        (tmp_path / "tune.toml").write_text(
            f'part = "narrator"\ntune = true\nstories = "{stories.as_posix()}"\n'
            f"batch_size = 4\nlearning_rate = 0.03\nrank = 2\nfirst_layer = 1\nheld_out = 0.25\n{keys}"
        )
        measures = train(tmp_path / "tune.toml", tiny, tmp_path)
        return measures, list(map(json.loads, (tmp_path / "tune.curves.jsonl").read_text().splitlines()))

    return run


def test_the_reward_has_the_paper_s_weights():
    scores = {"relevance": 1.0, "story_likeness": 0.5, "emotion_consistency": -0.5}
    assert reward(scores) == pytest.approx(0.72 + 0.09 - 0.05)
    assert reward(scores, ["emotion_consistency"]) == pytest.approx(-0.05)


@pytest.mark.parametrize("critic", ["relevance", "story_likeness", "emotion_consistency"])
def test_each_critic_has_a_say_in_the_order(critic):
    worse, better = (Candidate(text, -1, {critic: score}) for text, score in (("We ran.", 0.1), ("We sat.", 0.9)))
    assert ranked([worse, better], BRIEF, [], []) == [better, worse]


@pytest.mark.parametrize(
    ("worse", "better"),
    [
        ("The tall cake made us glad.", "The tall cake left us nervous and amazed."),
        ("We stopped to look at the cake.", "We all admired that tall cake."),
        ("The dog ran to the cake.", "Then came a tall cake."),
    ],
)
def test_a_missing_feeling_a_habit_and_an_echo_cost(worse, better):
    assert ranked([Candidate(text, -1, {}) for text in (worse, better)], BRIEF, ["The dog ran."], [])[0].text == better


def test_a_negative_is_never_the_real_sentence(tiny):
    cases = list(contrasts(read_corpus([tiny / "stories.jsonl"], tiny), 5, random.Random(0)))
    assert {case.kind for case in cases} == {"real", "foreign", "unpaired", "shuffled"}
    assert not {case.text for case in cases if case.truth} & {case.text for case in cases if not case.truth}


def test_branches_score_as_stories_of_their_own(model):
    firsts, seconds = ["We ran.", "The dog dug a hole."], ["We ate.", "It was a tall cake."]
    together = model.forecast([model.choices(BRIEF, [firsts, seconds], [firsts[1], seconds[0]])]).per_span()
    stories = [model.story(BRIEF, told) for told in ([firsts[0]], [firsts[1], seconds[0]], [firsts[1], seconds[1]])]
    alone = [model.forecast([story]).per_span() for story in stories]
    assert torch.allclose(together, torch.stack([alone[0][0], *alone[1][:2], alone[2][1]]), atol=1e-3)


def test_training_and_the_engine_read_one_prompt(model, trained):
    forecast = model.forecast([model.choices(BRIEF, [[], ["We ate."]], ["We ran.", "We ate."])])
    narrator = Models(trained).narrator_of(model.export())
    prompt = narrator._embedded(narrator._prompt.header(BRIEF), BRIEF, ["We ran."], 0)
    ours, theirs = Context(narrator._decoder, narrator._factors).read(prompt), forecast.distributions[0]
    assert relative_error(ours - ours.mean(), theirs - theirs.mean()) < 0.05


def test_the_reference_is_the_narrator_before_training(model):
    trees = [model.story(BRIEF, ["We ran.", "We ate."])]
    before = model.forecast(trees)
    assert before.divergence(model.reference(trees)) > 0.01
    assert torch.equal(model.forecast(trees).per_token(), before.per_token())


def test_a_narrator_that_never_learnt_occasions_is_told_none(trained):
    adapter, models = load_part("narrator", trained), Models(trained)
    assert models.narrator_of(adapter)._names_occasions
    del adapter[NAMES_OCCASIONS]
    assert models.narrator_of(adapter).occasion(BRIEF) is None


def test_policy_gradient_raises_the_reward(tune, monkeypatch):
    def score(_, sentences, *__):
        return [{"relevance": text.count("e"), "story_likeness": 0, "emotion_consistency": 0} for text in sentences]

    def chooser(steering, *arguments):
        end = steering._lexicon.pieces.index("\n")
        return lambda tokens, logits: end if len(tokens) == 4 else sample(logits, 1, 1e-9, arguments[-1])

    monkeypatch.setattr("photale.critics.panel.Critics.score", score)
    monkeypatch.setattr(Rules, "fault", lambda *_, **__: None)  # a tiny model writes no sound sentence
    monkeypatch.setattr("photale.narration.steering.Steering.chooser", chooser)
    _, curves = tune('objective = "reward"\nepochs = 3\nleash = 0.01')
    assert curves[0]["divergence"] == pytest.approx(0, abs=1e-4) and curves[-1]["divergence"] > 0.01
    rewards = [step["reward"] for step in curves]
    assert np.mean(rewards[-5:]) > 1.1 * np.mean(rewards[:5])


def test_ratings_teach_a_preference(tune, tiny, tmp_path):
    with pytest.raises(InputError, match="rated"):
        tune('objective = "preference"\nepochs = 1')
    stories = list(map(json.loads, (tiny / "stories.jsonl").read_text().splitlines()))
    pair = [{"text": "We were at the party.", "rating": 1}, {"text": "Umbrellas glowed.", "rating": 5}]
    rated = [story | {"rated": [pair] * len(story["sentences"])} for story in stories]
    (tmp_path / "rated.jsonl").write_text("\n".join(map(json.dumps, rated)))
    measures, _ = tune('objective = "preference"\nepochs = 2', tmp_path / "rated.jsonl")
    assert measures["agreement_before"] < 0.3 < 0.7 < measures["agreement"]
