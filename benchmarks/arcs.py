"""Fit and variety of the emotion generator on held-out albums, beside a plain classifier.

python benchmarks/arcs.py DATA [MODEL_FOLDER]
"""

import re
import sys
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from photale.emotion.emotions import EMOTIONS
from photale.models import Models
from photale.training.generator import arc_examples
from photale.training.materials import Materials, gather_stories
from photale.training.recipe import read_recipe

SEEDS = 10
PARTY = re.compile(r"\b(party|birthday|wedding|bride)")
GRAVE = re.compile(r"cemetery|graves?\b|gravestone|graveyard|tomb|headstone|funeral|casket|coffin")
OUT_OF_PLACE = {"party": ("anger", "sadness", "fear"), "cemetery": ("joy", "amusement", "excitement")}


def kind_of(story):
    graves = np.mean([bool(GRAVE.search(caption.lower())) for caption in story.captions])
    if graves >= 0.5:
        return "cemetery"
    return "party" if not graves and PARTY.search(" ".join([*story.captions, story.about or ""]).lower()) else None


def report(name, draw, stories, examples):
    arcs = [
        np.array([draw(e, np.random.default_rng([seed, i])) for seed in range(SEEDS)]) for i, e in enumerate(examples)
    ]
    agreed = [(arc == example.arc.argmax(1)).mean() for arc, example in zip(arcs, examples, strict=True)]
    long = [arc for arc in arcs if arc.shape[1] >= 4]
    cells = [f"{100 * np.mean(agreed):.0f}% ± {196 * np.std(agreed) / len(agreed) ** 0.5:.0f}"]
    for kind, wrong in OUT_OF_PLACE.items():
        of_kind = [arc for arc, story in zip(arcs, stories, strict=True) if kind_of(story) == kind]
        drawn = np.array(EMOTIONS)[np.concatenate([arc.ravel() for arc in of_kind])]
        cells.append(f"{100 * np.isin(drawn, wrong).mean():.1f}% ({len(of_kind)} stories)")
    cells.append(f"{np.mean([len(np.unique(arc, axis=0)) for arc in long]):.1f}")
    cells.append(f"{100 * np.mean([(arc[:, 1:] == arc[:, :-1]).mean() for arc in long]):.0f}%")
    print("|", " | ".join([name, *cells]), "|")


def main(data, folder=None):
    recipes = Path(__file__).parents[1] / "recipes"
    sides = gather_stories(Materials(read_recipe(recipes / "generator.toml"), recipes, data, recipes))
    models = Models(folder)
    learnt, held_out = (arc_examples(stories, models.encoder) for stories in sides)
    classifier = LogisticRegression(max_iter=300)
    classifier.fit(np.vstack([e.scenes for e in learnt]), np.vstack([e.arc for e in learnt]).argmax(1))
    systems = {
        "Generator": lambda e, rng: models.generator.draw(e.scenes, [None] * len(e.arc), rng).argmax(1),
        "Classifier, likeliest": lambda e, rng: classifier.predict(e.scenes),
        "Classifier, sampled": lambda e, rng: [
            rng.choice(len(p), p=p / p.sum()) for p in classifier.predict_proba(e.scenes)
        ],
        "The labels themselves": lambda e, rng: e.arc.argmax(1),
    }
    print(f"{len(held_out)} stories, {SEEDS} seeds each")
    print("| System | Agrees with the label | Party gone dark | Cemetery gone merry | Distinct arcs | Repeats |")
    for name, draw in systems.items():
        report(name, draw, sides[1], held_out)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
