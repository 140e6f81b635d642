"""Taking from a caption what is true but no part of a story, since the narrator would tell it."""

import re
from dataclasses import replace

from photale.narration.lexicon import word_set
from photale.narration.prompt import Brief

_COLOUR = (
    r"(?:(?:light|dark) )?(?:white|black|red|blue|green|yellow|brown|orange|pink|purple|gr[ae]y|tan|striped|plaid)"
)
_GARMENT = r"(?:t-shirt|shirt|jacket|sweater|sweatshirt|hoodie|tank top|top|vest|coat|jeans|pants|shorts|tie|cap)s?"
_WORN = rf"(?:an? )?{_COLOUR}(?: and {_COLOUR})?(?: {_COLOUR})? {_GARMENT}\b"
_CLUTTER = re.compile(
    "|".join(
        [
            rf" (?:in|wearing|with) {_WORN}(?: and {_WORN})*",
            r",? (?:with|and) (?:(?!with |and )[\w-]+ ){1,5}in the background",
            r" (?:in|on|to) the (?:left|right|foreground|background)(?: side| corner)?(?! ?(?:hand|of|side))\b",
            r" (?:in|of) (?:this|the) (?:photo|picture|image)\b",
            r" (?:at|for|into) the camera",
            r", including .*(?=\.)",
            r" (?:is|are)(?= \w+(?:ing|ed)\b)",
            r" with an? (?:sign|\w+ wall) (?:on|behind) it",
        ]
    )
)
_FRAMING = re.compile(r"^A (?:black and white |blurry )?(?:close[- ]up|picture|photo|photograph|image) of (?=\w)")
_PHRASE = re.compile(r"(?= (?:in|on|at|around|near|next to|with) )")
KEPT_WORDS = 4


def declutter(caption: str) -> str:
    text = _FRAMING.sub("", _CLUTTER.sub("", caption)).replace(" in front of ", " near ")
    return text[:1].upper() + text[1:]


def decluttered(brief: Brief) -> Brief:
    """Also without a setting that one of the two captions before has given, or every sentence would have the table."""
    captions: list[str] = []
    for caption in map(declutter, brief.captions):
        given, (text, *phrases) = word_set(" ".join(captions[-2:])), _PHRASE.split(caption.rstrip("."))
        for phrase in phrases:
            text += "" if phrase.split()[-1].lower() in given and len(text.split()) >= KEPT_WORDS else phrase
        captions.append(f"{text}.")
    return replace(brief, captions=captions)
