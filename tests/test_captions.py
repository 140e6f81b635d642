import pytest

from photale.captioning.captioner import surest
from photale.captioning.events import shown_occasion
from photale.captioning.things import question, things
from photale.captioning.tidy import tidy


@pytest.mark.parametrize(
    ("raw", "whole", "caption"),
    [
        ("A dog sits on a man's lap", True, "A dog sits on a man's lap."),
        ('A crowd under a tent that says "Class Parks"', True, "A crowd under a tent."),
        ("A cake with the words Happy Birthday on it", True, "A cake."),
        ("A crowd with banners that say Go Home", True, "A crowd with banners."),
        ("A nurse with a name tag pours tea", True, "A nurse with a name tag pours tea."),
        ('A shelf of toys including "Rex"', True, "A shelf of toys."),
        ("A woman reading a book", True, "A woman reading a book."),
        ("A woman reads a book", True, "A woman reads a book."),
        ("A shop with a sign that reads Open", True, "A shop with a sign."),
        ("A table with cups, plates, forks, forks, forks, and a", False, "A table with cups, plates, forks."),
        ("A man on a boat with a red and", False, "A man on a boat."),
    ],
)
def test_tidy(raw, whole, caption):
    assert tidy(raw, whole) == caption


@pytest.mark.parametrize(
    ("caption", "asked"),
    [
        ("A red bus is going down the road.", "Is there a red bus? Is there a road?"),
        ("A group of people posing in front of a building.", "Are there people? Is there a building?"),
        (
            "Two men with cups, rice, and their dogs.",
            "Are there two men? Are there cups? Is there rice? Are there dogs?",
        ),
        (".", ""),
    ],
)
def test_each_thing_is_asked_after(caption, asked):
    assert " ".join(map(question, things(caption))) == asked


def test_a_doubtful_thing_passes_the_turn_to_the_next_caption():
    sureness = {"a mountain": 8, "a skier": -1, "a hut": 2, "snow": 4}.__getitem__
    doubtful = ["A skier on a mountain.", "A hut on a mountain."]
    assert (
        surest([*doubtful, "A mountain with snow.", "A thing never asked after."], sureness) == "A mountain with snow."
    )
    assert surest(doubtful, sureness) == "A hut on a mountain."


def test_an_occasion_needs_enough_photos_to_show_it():
    wedding, doubtful = {"a wedding": 0.9}, {"a wedding": 0.2, "a parade": 0.3}
    assert shown_occasion([wedding, wedding, doubtful, {}, {}]) == "a wedding"
    assert shown_occasion([wedding, doubtful, {}, {}, {}]) is None
    assert shown_occasion([doubtful]) is None
