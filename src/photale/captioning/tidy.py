"""Cutting from a caption what the base model makes up or never finishes. Words are only ever removed."""

import re

# It cannot read at this resolution, so what it says a sign says is a guess.
_LETTERING = re.compile(
    r"""\s(says?|saying|(that|which) reads?|titled|entitled|called|named|labell?ed"""
    r"""|the (words?|name|text|initials))\b.*"""
    r"""|\s(reading |reads )?["“'‘].*"""
)
_LAST_CLAUSE = re.compile(r"(?<=\w)(,| and | with | while )(?!.*(,| and | with | while )).*")
_LOOSE_END = re.compile(
    r"([\s,:;]+(a|an|the|and|with|that|which|of|for|has|is|are|in|on|at|to|by|like|includ(es?|ing)|wearing)\b)*[\s,:;.]*$"
)


def tidy(caption: str, whole: bool) -> str:
    """`whole` is false if the model was cut off, and then its last clause is dropped."""
    text, cut = _LETTERING.subn("", " ".join(caption.split()))
    if not whole and not cut:
        text = _LAST_CLAUSE.sub("", text)
    text = ", ".join(dict.fromkeys(text.split(", ")))  # a list that loops
    return (_LOOSE_END.sub("", text) if cut or not whole else text.rstrip(".")) + "."
