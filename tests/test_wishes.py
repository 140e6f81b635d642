from itertools import groupby

import pytest
from hypothesis import given
from hypothesis import strategies as st

from photale.emotion.emotions import shares
from photale.emotion.wishes import read_wishes, stretch
from photale.emotion.words import WORDS
from photale.errors import InputError


def read(emotions):
    return " ".join("auto" if wish is None else "+".join(shares(wish)) for wish in read_wishes(emotions))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (None, "auto"),
        (" ", "auto"),
        ("JOY", "joy"),
        ("happy,Sad, funny ;excited scared", "joy sadness amusement excitement fear"),
        ("calm,AUTO,joy + sadness,", "calm auto joy+sadness"),
        ("calm -> awe → joy", "calm awe joy"),
        ("calm->awe", "calm awe"),
        ("calm-awe-joy", "calm awe joy"),
        ("sad to happy", "sadness joy"),
        ("nervous and then proud", "fear pride"),
        ("joy, love, and calm.", "joy love calm"),
        ("joy, love and calm", "joy love calm"),
        ("['joy', “fear”]", "joy fear"),
        ("ｊｏｙ，\u00a0awe\r\n", "joy awe"),
        ("😢❤️👍🏽", "sadness love joy"),
        ("😊+😢", "joy+sadness"),
        ("bittersweet", "joy+sadness"),
        (["joy", None, {"Sad": 3, "calm": 1}], "joy auto sadness+calm"),
    ],
)
def test_emotions_as_people_type_them(typed, meant):
    assert read(typed) == meant


def test_every_listed_word_can_be_typed():
    assert {word: read(word) for word in WORDS} == {word: "+".join(meant) for word, meant in WORDS.items()}


def test_shares_of_a_blend():
    assert shares(read_wishes("joy+joy+fear")[0]) == {"joy": 0.667, "fear": 0.333}


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("hapy", "did you mean happy"),
        ("nostalga", "did you mean nostalgia"),
        ("🦊", "choose from joy, love"),
        ("not happy", "unknown emotion 'not'"),
        ("happy and sad", "blend or a change"),
        ("joy,,fear", "missing"),
        ("joy+", "each side"),
        ("+joy", "each side"),
        ("joy+,fear", "each side"),
        ("auto+joy", "cannot be part"),
        ("joy," * 20_000, "limit"),
        ({"joy": -1}, "negative"),
        ([3], "not 3"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_mistakes_are_explained(typed, message):
    with pytest.raises(InputError, match=message):
        read_wishes(typed)


@given(st.lists(st.sampled_from(["joy", "auto", "+", ",", " ", "and", "😢", "-"]) | st.text(max_size=2)).map("".join))
def test_any_text_gives_distributions_or_one_line(text):
    try:
        assert all(wish is None or wish.sum() == pytest.approx(1) for wish in read_wishes(text))
    except InputError as error:
        assert "\n" not in str(error)


@given(st.integers(1, 20), st.integers(0, 60))
def test_a_stretched_arc_keeps_every_step_in_order_and_in_like_shares(steps, extra):
    runs = [(step, len(list(run))) for step, run in groupby(stretch(list(range(steps)), steps + extra))]
    order, lengths = zip(*runs, strict=True)
    assert order == tuple(range(steps))
    assert sum(lengths) == steps + extra and max(lengths) - min(lengths) <= 1
