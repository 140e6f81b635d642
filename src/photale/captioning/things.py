"""The things that a caption says are in its photo, and how to ask after each."""

import re

_COUNTS = "a|an|the|its|his|her|their|some|many|several|another|other|two|three|four|five|six"
_LINKS = frozenset(
    """and or with without of in on at to for from by into onto over under underneath near next behind beside above
    below around through across along up down out off outside inside between against towards toward past while as that
    which who is are was has have each together full""".split()
)
_VERBS = re.compile(
    r"(?!building|ceiling|painting|railing|living|dining|parking|swimming|cutting|clothing|wedding|swing|string)\w{2,}ing"
    r"|\w{3,}ed|(sit|stand|hold|play|ride|walk|run|jump|look|pose|lie|lay|eat|perform|wear|hit|throw|catche?)s?"
)
# Ways of placing or counting things, which are not things.
_NO_THING = frozenset(
    """front top side middle back background foreground center group bunch couple lot lots pair piece variety it them
    one air picture photo camera close view day""".split()
)


def things(caption: str) -> list[str]:
    """Its noun phrases, each with its article: `a red bus`, `flowers`. Found by their neighbours, so not all are."""
    found = []
    for clause in caption.lower().rstrip(".").split(","):
        phrase: list[str] = []
        for word in [*clause.split(), "and"]:
            opens = bool(re.fullmatch(_COUNTS, word))
            bare = all(re.fullmatch(_COUNTS, earlier) for earlier in phrase)
            if opens or word in _LINKS or (_VERBS.fullmatch(word) and not (phrase and bare)):
                if not bare and phrase[-1] not in _NO_THING:
                    found.append(" ".join(phrase))
                phrase = [word] if opens else []
            else:
                phrase.append(word)
    return list(dict.fromkeys(found))


def question(thing: str) -> str:
    words = thing.split()
    if re.fullmatch("the|its|his|her|their|another|other|some|many|several", words[0]):
        words = words[1:] if thing.endswith("s") else ["a", *words[1:]]
    plural = words[0] not in ("a", "an") and re.search(r"(s|\bpeople|\bmen|\bwomen|\bchildren)$", thing)
    return f"{'Are' if plural else 'Is'} there {' '.join(words)}?"
