"""Taking from a caption what is true but no part of a story, since the narrator would tell it."""

import re
from dataclasses import replace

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
        ]
    )
)
_FRAMING = re.compile(r"^A (?:black and white |blurry )?(?:close[- ]up|picture|photo|photograph|image) of (?=\w)")


def declutter(caption: str) -> str:
    text = _FRAMING.sub("", _CLUTTER.sub("", caption))
    return text[:1].upper() + text[1:]


def decluttered(brief: Brief) -> Brief:
    return replace(brief, captions=[declutter(caption) for caption in brief.captions])
