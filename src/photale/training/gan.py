"""The sequential conditional GAN of Li et al. 2019: a generator of arcs and its two discriminators."""

import torch
from torch import nn
from torch.nn.functional import gumbel_softmax

from photale.emotion.emotions import EMOTIONS
from photale.emotion.generator import NOISE

HIDDEN = 128
DROPOUT = 0.2


class Generator(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(DROPOUT)
        self.mlp = nn.Linear(features + NOISE, HIDDEN)
        self.gru = nn.GRUCell(HIDDEN + len(EMOTIONS), HIDDEN)
        self.head = nn.Linear(2 * HIDDEN, len(EMOTIONS))

    def forward(
        self, scenes: torch.Tensor, noise: torch.Tensor, given: torch.Tensor | None = None
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Logits and an arc, each [albums, photos, 13]. The arc is `given`, or drawn with a gradient."""
        hidden = self.mlp(torch.cat([self.dropout(scenes), noise], -1)).relu()
        state, previous = None, scenes.new_zeros(len(scenes), len(EMOTIONS))
        logits, arc = [], []
        for index, scene in enumerate(self.dropout(hidden).unbind(1)):
            state = self.gru(torch.cat([scene, previous], -1), state)
            logits.append(self.head(torch.cat([state, scene], -1)))
            # One-hot like the real arcs, or softness alone would give a drawn arc away.
            previous = gumbel_softmax(logits[-1], hard=True) if given is None else given[:, index]
            arc.append(previous)
        return torch.stack(logits, 1), torch.stack(arc, 1)


class PhotoDiscriminator(nn.Module):
    """Does this emotion fit this photo? One logit a photo."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.fit = nn.Sequential(
            nn.Dropout(DROPOUT), nn.Linear(features, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, len(EMOTIONS))
        )

    def forward(self, scenes: torch.Tensor, arc: torch.Tensor) -> torch.Tensor:
        return (self.fit(scenes) * arc).sum(-1)


class ArcDiscriminator(nn.Module):
    """Is this arc consistent? One logit an album."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.scene = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(features, 16), nn.ReLU())
        self.gru = nn.GRU(16 + len(EMOTIONS), 64, batch_first=True)
        self.head = nn.Linear(64, 1)

    def forward(self, scenes: torch.Tensor, arc: torch.Tensor, lengths: torch.Tensor) -> torch.Tensor:
        states, _ = self.gru(torch.cat([self.scene(scenes), arc], -1))
        return self.head(states[torch.arange(len(states)), lengths - 1])[:, 0]
