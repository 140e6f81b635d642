"""Splitting text into the tokens that the metrics count."""

import re

_TOKEN = re.compile(r"\[\w+\]|\w+(?=n't\b)|n't\b|'(?:s|re|ve|ll|d|m)\b|\w+(?:[-/.]\w+|,\d+)*|\.{2,}|\S", re.IGNORECASE)


def split(text: str) -> list[str]:
    """Words and marks, split as the Penn Treebank splits them."""
    if re.search(r" [.!?](\s|$)", text) and not re.search("[A-Z]", text):
        return text.split()  # someone has split it already, and published scores depend on how
    return _TOKEN.findall(text.replace("’", "'"))


def tokens(text: str, punctuation: bool = False) -> list[str]:
    """In lower case. Caption scores drop the marks, and VIST's scores keep them."""
    return [token.lower() for token in split(text) if punctuation or re.search(r"\w", token)]


def tokenised(text: str, punctuation: bool = False) -> str:
    return " ".join(tokens(text, punctuation))
