"""Who tells the story."""

from photale.errors import InputError
from photale.narration.lexicon import word_set

_SINGULAR = frozenset({"i", "me", "my", "mine", "myself"})
_PLURAL = frozenset({"we", "us", "our", "ours", "ourselves"})
_READER = frozenset({"you", "your", "yours", "yourself"})

OWN = {"i": _SINGULAR, "we": _PLURAL, "they": frozenset[str]()}
FORBIDDEN = {voice: (_SINGULAR | _PLURAL | _READER) - own for voice, own in OWN.items()}


def choose_voice(voice: str | None, about: str | None) -> str:
    """The voice asked for; else `i` for a note that speaks of "me" alone; else `we`."""
    if voice is None:
        words = word_set((about or "").replace("the US", ""))
        return "i" if words & (_SINGULAR - {"mine"}) and not words & _PLURAL else "we"
    if (chosen := voice.strip().lower()) not in OWN:
        raise InputError(f"unknown voice {voice!r}: choose i, we or they")
    return chosen
