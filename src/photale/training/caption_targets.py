"""The captions that the captioner learns to write."""

import re
from collections.abc import Sequence

from photale.evaluation.cider import Cider
from photale.narration.clutter import declutter

# Lettering, which the captioner cannot read; a second sentence; talk of the picture; and clothes.
_UNWANTED = re.compile(
    r"""["“.!?]|\b(says?|reads|saying|(this|the) (image|picture|photo)"""
    r"""|(t-)?shirts?|shorts|pants|jeans|jackets?|sweaters?|sweatshirts?)\b""",
    re.IGNORECASE,
)


def targets(captions: Sequence[str]) -> list[str]:
    """Human captions as whole sentences without clutter. Those that cannot be made so are left out."""
    sentences = []
    for caption in captions:
        text = re.sub(r" (?=[,;:]|'[sS]\b)", "", " ".join(caption.split())).rstrip(" .")
        text = text.lower() if text.isupper() else text
        sentences.append(declutter(f"{text[:1].upper()}{text[1:]}."))
    return [sentence for sentence in sentences if " " in sentence and not _UNWANTED.search(sentence[:-1])]


def best_by_consensus(samples: Sequence[str], references: Sequence[str], cider: Cider) -> list[str]:
    """The sample that agrees best with the human captions, if it does so as well as they agree with each other."""
    others = [[*references[:index], *references[index + 1 :]] for index in range(len(references))]
    if not (samples := targets(samples)) or len(references) < 2:
        return []
    scores = cider.scores(samples, [references] * len(samples))
    return [samples[scores.argmax()]] if scores.max() >= cider.scores(references, others).mean() else []
