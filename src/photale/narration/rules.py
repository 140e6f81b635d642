"""What no sentence may do. A candidate that breaks a rule is never told."""

import re
from collections.abc import Sequence

from photale.narration.about import name_pattern, names_in
from photale.narration.feelings import FEELINGS
from photale.narration.lexicon import WORD, Lexicon, word_set
from photale.narration.prompt import Brief
from photale.narration.voice import FORBIDDEN

MIN_WORDS = 5

# Words of one line name one relation, so any of them in the note allows them all.
_RELATIONS = [
    {form for word in line.split() for form in (word, f"{word}s")}
    for line in """mother mom mum mommy mummy mama mam
    father dad daddy papa
    parent
    grandmother grandma granny gran nana nan nonna abuela oma
    grandfather grandpa grandad granddad nonno abuelo opa
    grandparent
    grandson
    granddaughter
    grandchild grandchildren grandkid
    son
    daughter
    brother
    sister
    sibling
    twin
    husband hubby
    wife wives
    spouse partner
    boyfriend
    girlfriend
    fiance fiancé fiancee fiancée
    aunt auntie aunty
    uncle
    cousin
    niece
    nephew
    relative
    godmother
    godfather
    stepmother
    stepfather""".splitlines()
]
_NEEDS_A_SOURCE = [{"family", "families"}]  # may come from a caption too
_NOT_NAMES = frozenset("christmas halloween easter santa ferris tv dj".split())
_OWN_CHILD = re.compile(r"\b(my|our) (little |baby |young )?(kids?|child|children|baby|boys?|girls?|little ones?)\b")
_CHILD = re.compile(r"\b(kids?|child|children|baby|boys?|girls?|sons?|daughters?|little ones?)\b")
_ABOUT_THE_PICTURE = re.compile(r"\b(in|this) ((this|the) )?(image|photo|picture|photograph)\b|\bimage\b|\bcaption")
_OUTING = r"(the|our|my|their|his|her) (day|night|evening|trip|visit|walk|tour|outing)"
_OPENS = re.compile(rf"\b({_OUTING} (began|started)|(began|started) {_OUTING})\b")
_LEAVING = r"way (out|home)|(went|head\w*) home|before (leaving|\w+ left)|last stop"
_CLOSES = re.compile(rf"\b(^{_OUTING} ended|(ended|finished|closed) {_OUTING}|{_LEAVING})\b")
_STUTTER = re.compile(r"\b(\w+( \w+)?) \1\b")
_WHOLE = re.compile(r"[^.!?\n\ufffd]*\w[.!]")
_UNFINISHED = re.compile(r"\b(a|an|the|and|but|or|my|our|their)[.!]$")


class Rules:
    def __init__(self, brief: Brief, lexicon: Lexicon) -> None:
        self._voice, self._lexicon = brief.voice, lexicon
        self.names = names_in(brief.about or "", lexicon)
        self._scenes = len(brief.captions)
        self._about = (brief.about or "").lower()
        typed = set(WORD.findall(brief.about or ""))
        given = {word.lower() for word in typed}
        seen = word_set(" ".join(brief.captions))
        ungiven = [words for words in _RELATIONS if not words & given]
        ungiven += [words for words in _NEEDS_A_SOURCE if not words & (given | seen)]
        self._invented = {word for words in ungiven for word in words}
        self._sourced = given | (seen & _NOT_NAMES) | {"i", "ferris"}
        # With its capital masked, the narrator would write a caption's "Mickey" in lower case.
        inner_capitals = re.findall(r"(?<=\w )[A-Z][a-z]+", "\n".join(brief.captions))
        self._guessed = {word.lower() for word in inner_capitals if not lexicon.is_common(word)}
        self.banned_words = self._invented | FORBIDDEN[brief.voice] | {"image"}
        self.capitalised_words = typed | {form for word in self._sourced for form in (word.capitalize(), word.upper())}

    def fault(self, sentence: str, told: Sequence[str], taken: Sequence[str] = ()) -> str | None:
        """The first rule that it breaks, if any. It may repeat neither those `told` before it nor those `taken`."""
        unnamed = sentence  # the user's own names break no rule, not even "Bora Bora" or "the US"
        for name in sorted(self.names, key=len, reverse=True):
            unnamed, count = name_pattern(name).subn("name", unnamed)
            if count > 1:
                return "a repeat"
        lower, words, used = unnamed.lower(), WORD.findall(unnamed), word_set(unnamed)
        if len(words) < MIN_WORDS or not sentence[0].isupper() or not _is_whole(unnamed):
            return "not one whole sentence"
        if FORBIDDEN[self._voice] & used:
            return "another voice"
        if lower.startswith(("name and we ", "name and they ")):
            return "a clumsy subject"
        if any(self._invented_name(word, first=index == 0) for index, word in enumerate(words)):
            return "an invented name"
        if self._invented & used or (_OWN_CHILD.search(lower) and not _CHILD.search(self._about)):
            return "an invented relative"
        if _ABOUT_THE_PICTURE.search(lower):
            return "talk of the picture"
        if (told and _OPENS.search(lower)) or (len(told) + 1 < self._scenes and _CLOSES.search(lower)):
            return "a beginning or an ending in the wrong place"
        if sentence.lower()[:-1] in {other.lower()[:-1] for other in (*told, *taken)} or _STUTTER.search(lower):
            return "a repeat"
        if len(feelings := [FEELINGS[word] for word in WORD.findall(lower) if word in FEELINGS]) > len(set(feelings)):
            return "a feeling named twice"
        return None

    def _invented_name(self, word: str, first: bool) -> bool:
        if word.lower() in self._sourced:
            return False
        if first:  # its capital tells nothing
            return self._lexicon.is_proper(word)
        return not word.islower() or word in self._guessed or self._lexicon.is_proper(word)


def _is_whole(sentence: str) -> bool:
    return bool(_WHOLE.fullmatch(sentence)) and not _UNFINISHED.search(sentence)
