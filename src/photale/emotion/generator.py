"""The emotion generator draws an arc that fits the photos. `training/gan.py` holds its trainable twin."""

from collections.abc import Sequence

import numpy as np

from photale.emotion.emotions import EMOTIONS, blend, gentle
from photale.emotion.wishes import Wish
from photale.engine.encoder import TextEncoder
from photale.engine.sampling import sample, sigmoid
from photale.parts import Tensors

NOISE = 16
NOISE_SCALE = 0.1  # near the size of one number in a unit meaning vector
MIN_P = 0.35  # an emotion less likely than this, beside the likeliest, is never drawn


def album_note(about: str | None, occasion: str | None) -> str:
    """All that is known of the album beyond its captions."""
    return ": ".join(filter(None, [occasion, about]))


def scene_features(captions: np.ndarray, about: np.ndarray | None) -> np.ndarray:
    """For each photo: the meanings of its caption, its album and the note, and whether it is first or last."""
    album = captions.mean(0) / np.linalg.norm(captions.mean(0))
    context = np.concatenate([album, np.zeros_like(album) if about is None else about])
    ends = np.zeros((len(captions), 2), np.float32)
    ends[0, 0] = ends[-1, 1] = 1
    return np.hstack([captions, np.tile(context, (len(captions), 1)), ends])


class EmotionGenerator:
    def __init__(self, encoder: TextEncoder, weights: Tensors) -> None:
        self._encoder, self._weights = encoder, weights

    def arc(self, captions: Sequence[str], note: str, wishes: Sequence[Wish], rng: np.random.Generator) -> np.ndarray:
        """[photos, 13]: each wish as it is, and wherever there is none a drawn emotion, to be told gently."""
        if all(wish is not None for wish in wishes):
            return np.array(wishes)
        meaning = self._encoder.meanings([note])[0] if note else None
        arc = self.draw(scene_features(self._encoder.meanings(captions), meaning), wishes, rng)
        return np.stack([gentle(drawn) if wish is None else wish for drawn, wish in zip(arc, wishes, strict=True)])

    def draw(self, features: np.ndarray, wishes: Sequence[Wish], rng: np.random.Generator) -> np.ndarray:
        state = np.zeros(self._weights["gru.weight_hh"].shape[1], np.float32)
        arc = [np.zeros(len(EMOTIONS), np.float32)]
        for scene, wish in zip(features, wishes, strict=True):
            logits, state = self.step(scene, NOISE_SCALE * rng.standard_normal(NOISE, np.float32), arc[-1], state)
            arc.append(blend(EMOTIONS[sample(logits, 1.0, MIN_P, rng)]) if wish is None else wish)
        return np.stack(arc[1:])

    def step(
        self, scene: np.ndarray, noise: np.ndarray, previous: np.ndarray, state: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """One photo's logits and the next state: an MLP, then a GRU that also sees the previous emotion."""
        hidden = np.maximum(self._linear("mlp", np.concatenate([scene, noise])), 0)
        given = np.split(self._linear("gru", np.concatenate([hidden, previous]), "_ih"), 3)
        carried = np.split(self._linear("gru", state, "_hh"), 3)
        reset, keep = (sigmoid(given[gate] + carried[gate]) for gate in (0, 1))
        state = keep * state + (1 - keep) * np.tanh(given[2] + reset * carried[2])
        return self._linear("head", np.concatenate([state, hidden])), state

    def _linear(self, name: str, x: np.ndarray, suffix: str = "") -> np.ndarray:
        return self._weights[f"{name}.weight{suffix}"] @ x + self._weights[f"{name}.bias{suffix}"]
