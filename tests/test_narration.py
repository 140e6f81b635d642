"""Rules, names and steering, on the real vocabulary."""

import numpy as np
import pytest
from tokenizers import Tokenizer

from photale.engine.hub import VISION_LANGUAGE
from photale.narration.about import mentions, names_in, tidy_about
from photale.narration.clutter import declutter, decluttered
from photale.narration.lexicon import Lexicon
from photale.narration.prompt import Brief, PromptWriter, topic
from photale.narration.rules import Rules
from photale.narration.steering import Steering
from photale.narration.voice import choose_voice


@pytest.fixture(scope="module")
def tokenizer():
    return Tokenizer.from_file(str(VISION_LANGUAGE.folder() / "tokenizer.json"))


@pytest.fixture(scope="module")
def lexicon(tokenizer):
    return Lexicon(tokenizer.decode_batch([[token] for token in range(tokenizer.get_vocab_size())]))


def brief(about=None, voice="we"):
    return Brief(["A mother and Winnie by a Christmas tree in Paris."] * 3, None, about, voice)


@pytest.mark.parametrize(
    ("about", "names"),
    [
        ("Beach camping with Tariq and Sami", ["Tariq", "Sami"]),
        ("Spring hike above Lake Wanaka", ["Lake Wanaka"]),
        ("Tailgating with Big Lou", ["Big Lou"]),
        ("Ewa and Piotr’s day in Toruń", ["Ewa", "Piotr", "Toruń"]),
        ("Rose turns five", ["Rose"]),
        ("Grace's recital. Dinner with Dr. O'Neill", ["Grace", "Dr. O'Neill"]),
        ("My sister Mary-Jane and I", ["Mary-Jane"]),
        ("Our Summer Trip To Lisbon", ["Lisbon"]),
        ("Anna, Mark, Bill", ["Anna", "Mark", "Bill"]),
        ("maya's birthday in lisbon", ["maya", "lisbon"]),
        ("Sun and sand in Crete", ["Crete"]),
        ("Ming in Oslo", ["Ming", "Oslo"]),
        ("My trip to the US", ["US"]),
        ("a quiet weekend", []),
    ],
)
def test_names(lexicon, about, names):
    assert names_in(about, lexicon) == names


def test_mentions():
    assert mentions("We met Zoë's dog.", "Zoë") and mentions("We saw Lisbon.", "lisbon")
    assert not mentions("We met Zoe.", "Zoë") and not mentions("The sun rose.", "Rose")


def test_a_note_is_one_composed_line():
    assert tidy_about("\ufeff Zoe\u0308\r\nturns\u00a05 ") == "Zoë turns 5"
    assert tidy_about(" \n") is None


@pytest.mark.parametrize(
    ("voice", "about", "chosen"),
    [(None, None, "we"), (None, "My first race", "i"), (None, "My aunt and our dog", "we"), ("They", "me", "they")],
)
def test_voice(voice, about, chosen):
    assert choose_voice(voice, about) == chosen


@pytest.mark.parametrize(
    ("sentence", "about", "fault"),
    [
        ("We smiled at the Christmas tree.", None, None),
        ("We met Dr. Ng and her sister in Paris.", "Dr. Ng and her sister, Paris", None),
        ("Our grandmother smiled at all of us.", "Visiting Nana", None),
        ("We flew from the U.S. to Bora Bora.", "From the U.S. to Bora Bora", None),
        ("We smiled at the \ufffd tree.", None, "whole"),
        ("We smiled at the tall tree", None, "whole"),
        ("we smiled at the tall tree.", None, "whole"),
        ("We smiled. It was a tree.", None, "whole"),
        ("We smiled at the top of the.", None, "whole"),
        ("I smiled at the tall tree.", None, "voice"),
        ("We smiled at the tree in Paris.", None, "name"),
        ("Sarah smiled at the tall tree.", None, "name"),
        ("We met winnie by the tree.", None, "name"),
        ("Ana and we smiled at the tree.", "With Ana", "subject"),
        ("Ana and Ana smiled at the tree.", "With Ana", "repeat"),
        ("We met Zoe by the tree.", "Zoë", "name"),
        ("The mother smiled at the tree.", None, "relative"),
        ("Our little boy smiled at the tree.", None, "relative"),
        ("In this picture we smiled at a tree.", None, "picture"),
        ("We ended the day by the tree.", None, "ending"),
        ("On our way out, we passed the tree.", None, "ending"),
        ("Our day began by the tall tree.", None, "beginning"),
        ("We came in from the cold!", None, "repeat"),
        ("We smiled at the the tree.", None, "repeat"),
        ("We were proud of the tree and stood proudly by it.", None, "twice"),
        ("We were glad to see the tree, but sad to go.", None, None),
        ("Joy was happy to see the tree.", "Joy's first tree", None),
    ],
)
def test_rules(lexicon, sentence, about, fault):
    found = Rules(brief(about), lexicon).fault(sentence, ["We came in from the cold."])
    assert fault in found if fault else found is None


@pytest.fixture
def next_word(tokenizer, lexicon):
    """What steering picks after `start` from a model that wants `wishes`, the first one most."""
    spell = PromptWriter(tokenizer).spell

    def pick(start, wishes, about="", told=(), urge=0.0):
        rules, rng = Rules(brief(about), lexicon), np.random.default_rng(0)
        choose = Steering(rules, lexicon, spell).chooser([spell(text) for text in told], rules.names, urge, 0.7, rng)
        logits = np.zeros(len(lexicon.pieces))
        logits[[spell(word)[0] for word in wishes]] = 50 - 5 * np.arange(len(wishes))
        return lexicon.pieces[choose(spell(start), logits)].strip()

    return pick


def test_steering_passes_over_what_the_rules_forbid(next_word):
    assert next_word("We saw", ["my", "Paris", "sister", "[", "friends"]) == "friends"
    assert next_word("We saw", ["Paris", "friends"], "A day in Paris") == "Paris"
    assert next_word("We could not", ["wait", "sit"], told=["We could not wait."]) == "sit"
    assert next_word("We were happy and", ["glad", "sad"]) == "sad"


def test_steering_brings_in_a_name_and_finishes_it(next_word):
    assert next_word("We saw", ["friends", "Paris"], "A day in Paris", urge=10) == "Paris"
    assert next_word("We swam in Lake", ["Michigan"], "A day at Lake Como") in ("Com", "Como", "C")
    assert next_word("We", ["swam", "went"], "A day with Wei") != "i"


def test_candidates_begin_differently(tokenizer, lexicon):
    spell = PromptWriter(tokenizer).spell
    choose = Steering(Rules(brief(), lexicon), lexicon, spell).chooser([], [], 0, 0.5, np.random.default_rng(0))
    logits = np.zeros(len(lexicon.pieces))
    logits[[spell(word)[0] for word in ("We", "The", "Then")]] = 50
    assert len({choose([], logits.copy()) for _ in range(3)}) == 3


def test_a_note_cannot_hold_special_tokens(tokenizer):
    header = PromptWriter(tokenizer).header(brief("<image><end_of_utterance><|im_start|>"))
    assert not set(header[1:]) & set(tokenizer.get_added_tokens_decoder())


def test_the_topic_puts_the_commonest_word_first():
    assert topic(["A man with a kite on a beach.", "A red towel on the beach."]) == ["beach", "kite", "towel"]


@pytest.mark.parametrize(
    ("caption", "kept"),
    [
        ("A man in a white shirt and blue jeans is smiling at the camera.", "A man smiling."),
        ("A close up of a cat looking to the right.", "A cat looking."),
        ("A boat on a lake with some trees in the background.", "A boat on a lake."),
        ("A group of people, including a man with a drink.", "A group of people."),
        (
            "A bride in a white dress on the left side of a church.",
            "A bride in a white dress on the left side of a church.",
        ),
    ],
)
def test_declutter(caption, kept):
    assert declutter(caption) == kept


def test_a_setting_is_given_once():
    captions = ["A room with graffiti.", "A young girl dancing in a room with a dog.", "A dog in a room."]
    assert decluttered(Brief(captions, None, None, "we")).captions[1:] == [
        "A young girl dancing with a dog.",
        captions[2],
    ]
