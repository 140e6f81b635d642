"""The owner's note about an album, and the names in it."""

import re
import textwrap
import unicodedata

from photale.errors import InputError
from photale.narration.lexicon import Lexicon

MAX_CHARACTERS = 600
DESCRIPTION_CHARACTERS = 160  # as much of a description as the narrator is given

_TERM = re.compile(r"(?:Mrs?|Ms|Dr|St|Mt|Jr)\.|(?:[A-Z]\.){2,}|[^\W_]+(?:[-'’][^\W_]+)*|\S")
_POSSESSIVE = re.compile(r"['’][sS]$")
_NEVER_NAMES = frozenset(
    "i i'm i've i'd i'll i’m i’ve i’d i’ll a an the my our me we us and in at on to of with for".split()
)
# What marks a common word as a name where its capital does not: "Rose turns five", "With Mark", "Bill and Anna".
_BEFORE_A_NAME = re.compile(r"(?i)(,|&|\band|\bwith) ?$")
_AFTER_A_NAME = re.compile(
    r"['’]s|(,| and| &) ([A-Z]|(me|my|her|his)\b)| (?i:turns|is|was|gets|got|goes|went|visits|meets|loves)\b| [a-z]+ed "
)


def check_length(text: str | None, name: str) -> None:
    if text and len(text) > MAX_CHARACTERS:
        raise InputError(f"the {name} has {len(text)} characters, and the limit is {MAX_CHARACTERS}")


def tidy_about(about: str | None) -> str | None:
    """One line of text, or None for a blank note."""
    check_length(about, "about note")
    if about and re.search("[\ud800-\udfff]", about):
        raise InputError("the about note is not valid text: check that your terminal uses UTF-8")
    return _one_line(about or "") or None


def gist(description: str | None) -> str | None:
    """The start of a photo's description, without links and markup."""
    text = re.sub(r"<[^<>]*>|https?://\S+|[()|\ud800-\udfff]", " ", (description or "")[: 10 * MAX_CHARACTERS])
    return textwrap.shorten(_one_line(text), DESCRIPTION_CHARACTERS, placeholder="") or None


def _one_line(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).replace("\ufeff", "").split())


def names_in(about: str, lexicon: Lexicon) -> list[str]:
    """The people and places in a note, as spelled there: `Aunt Darla`, `Lake Wanaka`, `Zoë`."""
    long_words = re.findall(r"[^\W\d_]{4,}", about)
    titled = about.isupper() or (len(long_words) > 2 and all(w[0].isupper() or w == "with" for w in long_words))
    runs: list[list[str]] = [[]]
    for match in _TERM.finditer(about):
        term, before = match.group(), about[: match.start()]
        word = _POSSESSIVE.sub("", term)
        if not word[0].isalpha() or (word.lower() in _NEVER_NAMES and (word != "US" or titled)):
            named = False
        elif word.islower():
            named = lexicon.is_proper(word) or (word != term and not lexicon.is_common(word))
        elif titled or before.rstrip()[-1:] in ".!?:":  # it would have a capital anyway
            marked = _BEFORE_A_NAME.search(before) or _AFTER_A_NAME.match(about, match.start() + len(word))
            named = bool(marked) or not (lexicon.is_common(word) or re.fullmatch(r"\w{4,}ing", word.lower()))
        else:
            named = True
        if named:
            runs[-1].append(word)
        if not named or word != term:
            runs.append([])
    return list(dict.fromkeys(" ".join(run) for run in runs if run))


def mentions(text: str, name: str) -> bool:
    return bool(name_pattern(name).search(text))


def name_pattern(name: str) -> re.Pattern[str]:
    """A name typed all in one case may take the usual capitals. Any other, and initials, must stand as typed."""
    loose = name.islower() or (name.isupper() and len(name) > 3)
    return re.compile(rf"(?<!\w){re.escape(name)}(?!\w)", re.IGNORECASE if loose else re.NOFLAG)
