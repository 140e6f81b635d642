import json
from collections import Counter

import numpy as np
import pytest
from tokenizers import Tokenizer
from transformers import SiglipConfig, SiglipModel

from photale.emotion.emotions import EMOTIONS
from photale.engine.hub import TEXT_ENCODER
from photale.evaluation import overlap
from photale.evaluation.control import control, even_arcs
from photale.evaluation.grounding import SIGLIP
from photale.evaluation.intervals import bootstrap
from photale.evaluation.tokens import tokenised
from photale.evaluation.wording import non_redundancy, novelty, stock_phrase
from photale.models import Models
from photale.narration.ranker import Candidate

REFERENCES = {
    "1": ["A dog runs on the beach.", "A dog by the sea."],
    "2": ["Two men ski down a hill."],
    "3": ["A cake."],
}


@pytest.fixture
def score(cli, tmp_path):
    def run(predictions, references, *options):
        for name, content in ("p", predictions), ("r", references):
            (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8-sig")
        return cli("score", tmp_path / "p", tmp_path / "r", *options)

    return run


@pytest.fixture
def no_java(monkeypatch):
    monkeypatch.setenv("PATH", "")


def test_arel_s_published_scores_are_reproduced(cli, shared, no_java):
    folder = shared / "vist/arel_check"
    ours = json.loads(cli("score", folder / "predictions.json", folder / "references.json", "--format", "json")[1])
    published = json.loads((folder / "published_scores.json").read_bytes())
    for name, theirs in ("bleu1", "Bleu_1"), ("bleu4", "Bleu_4"), ("cider", "CIDEr"):
        assert ours[name] == pytest.approx(100 * published[theirs])
        assert ours["intervals"][name]["low"] < ours[name] < ours["intervals"][name]["high"]
    assert ours["rouge_l"] == pytest.approx(29.95, abs=0.01)


@pytest.mark.skipif(not overlap._has_java(), reason="Java is not installed")
def test_meteor_of_the_references_themselves(score):
    figures = json.loads(score({key: own[0] for key, own in REFERENCES.items()}, REFERENCES, "--format", "json")[1])
    assert figures["meteor"] == pytest.approx(100)


def test_both_layouts_score_alike_without_java(score, no_java):
    texts = {"1": "a dog on the beach", "2": "Two men ski!"}
    status, out, err = score(texts, REFERENCES, "--no-punctuation")
    assert status == 0 and "meteor" not in out and "n = 2" in out
    assert "needs Java" in err and "1 of the 3" in err
    results = [{"image_id": int(key), "caption": text} for key, text in texts.items()]
    annotations = [{"image_id": int(key), "caption": text} for key, own in REFERENCES.items() for text in own]
    assert score(results, {"annotations": annotations})[1] == out


@pytest.mark.parametrize(
    ("predictions", "message"),
    [
        ({}, "no predictions"),
        ({"9": "A"}, "no reference for '9'"),
        (REFERENCES, "2 texts"),
        ([1], "neither"),
        ("{", "not JSON"),
    ],
)
def test_bad_predictions_get_one_line(score, predictions, message):
    status, out, err = score(predictions, REFERENCES)
    assert (status, out, len(err.splitlines())) == (2, "", 1) and message in err


def test_an_empty_prediction_scores_nothing(score, no_java):
    figures = json.loads(score(dict.fromkeys(REFERENCES, ""), REFERENCES, "--format", "json")[1])
    assert [figures[name] for name in ("bleu4", "rouge_l", "cider")] == [0, 0, 0]


def test_raw_and_split_text_give_the_same_tokens():
    split = "we did n't see [male] 's old-fashioned car , sadly ."
    assert tokenised("We didn’t see [male]'s old-fashioned car, sadly.", True) == tokenised(split, True) == split


def test_wording():
    assert non_redundancy(["We swam.", "They ate."]) == 1
    assert non_redundancy(["We swam.", "We ate."]) == pytest.approx(1 - 1 / 6)
    training = ["we had"] * 3 + [f"a {word}" for word in "b c d e f g h i j".split()]
    assert novelty([["We had a b."]], training, 2).value == pytest.approx(100 / 3)
    phrase, share = stock_phrase([["We had fun.", "We had fun."], ["So we had fun."], ["It rained hard."], ["No."]])
    assert (phrase, share.value) == ("we had fun", 50)


def test_even_arcs_and_their_control():
    arcs = even_arcs([5] * 12, np.random.default_rng(0))
    assert list(map(len, arcs)) == [5] * 12 and set(Counter(np.concatenate(arcs)).values()) == {5}
    figures = control(["joy", "joy", "awe", "awe"], ["joy", "joy", "awe", "neutral"])
    assert {name: f.value for name, f in figures.items()} == {"control": 75, "control_joy": 100, "control_awe": 50}


def test_an_interval_is_two_standard_errors_wide():
    figure = bootstrap([0, 100] * 200)
    assert (figure.value, figure.n) == (50, 400) and figure.high - figure.low == pytest.approx(10, abs=1)


def test_evaluate_end_to_end(cli, tiny, trained, photo, tmp_path, monkeypatch, no_java):
    class Echo:
        def occasion(self, brief):
            return None

        def narrate(self, brief, *_):
            return ([Candidate(f"We felt {EMOTIONS[wanted.argmax()]} there.", 0, {})] for wanted in brief.arc)

    monkeypatch.setattr(Models, "narrator", Echo())
    monkeypatch.setattr("photale.parts.SHIPPED", trained)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = SiglipConfig(text_config=sizes, vision_config=sizes | {"image_size": 32})
    SiglipModel(config).save_pretrained(tiny / SIGLIP.name)
    Tokenizer.from_file(str(tiny / TEXT_ENCODER.name / "tokenizer.json")).save(
        str(tiny / SIGLIP.name / "tokenizer.json")
    )
    for index in range(12):
        photo(f"vist/photos/{index}.jpg", colour=(20 * index, 0, 0))
    human, published = [["We met."] * 6], {"other": "it was fun . we left .", "silent": None}
    files = {
        "vist/photo_sequences.jsonl": [
            {"photo_ids": list(map(str, range(at, at + 6))), "human": human, "published": published} for at in (0, 6)
        ],
        "vist/train_text.jsonl": [{"text": ["we felt joy there ."]}],
        "empathetic/situations.jsonl": [{"emotion": "joyful", "text": "joy"}, {"emotion": "proud", "text": "pride"}]
        * 20,
    }
    (tmp_path / "empathetic").mkdir()
    (tmp_path / "goemotions").symlink_to(tiny / "goemotions")
    for name, records in files.items():
        (tmp_path / name).write_text("".join(json.dumps(record) + "\n" for record in records))

    status, out, _ = cli("evaluate", "--data", tmp_path, "-o", tmp_path / "out", "--format", "json")
    report = json.loads(out)
    assert status == 0 and list(report) == ["photale", "other", "human", "judge"]
    assert (report["photale"]["control_awe"], report["photale"]["intervals"]["control"]["n"]) == (0, 12)
    assert report["human"]["grounding"] == pytest.approx(500 / 12)  # one sentence for all 12 photos finds 5
    assert "grounding" not in report["other"]
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"stories.jsonl", "steered.jsonl", "confusion.png"}
