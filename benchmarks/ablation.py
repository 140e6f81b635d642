"""What policy gradient adds: the narrator before it, and after it with each set of critics.

for x in discriminators emotion all; do photale train recipes/narrator-reward-$x.toml --data DATA -o OUT/$x; done
python benchmarks/ablation.py DATA OUT

It measures each as `photale evaluate` does, but for the overlap scores, and draws OUT/rewards.png. The stories are
left in each folder for a blind reading.
"""

import json
import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from photale.critics.scores import WEIGHTS
from photale.evaluation.run import Bench

NAMES = ("discriminators", "emotion", "all")
SMOOTH = 9  # steps


def plot_rewards(folder):
    plot = Figure((11, 2.9), layout="constrained")
    for axes, measure in zip(plot.subplots(1, 4), ["reward", *WEIGHTS], strict=True):
        for name in NAMES:
            lines = (folder / name / f"narrator-reward-{name}.curves.jsonl").read_text().splitlines()
            curve = np.convolve([json.loads(line)[measure] for line in lines], np.ones(SMOOTH) / SMOOTH, "valid")
            axes.plot(np.arange(len(curve)) + SMOOTH, curve, label=name)
        axes.set(title=measure.replace("_", " "), xlabel="step")
    plot.legend(plot.axes[0].lines, NAMES, frameon=False, loc="outside lower center", ncols=len(NAMES))
    plot.savefig(folder / "rewards.png", dpi=90)


def main(data, folder):
    plot_rewards(folder)
    bench = Bench(data)
    for name in "none", *NAMES:
        print(name, flush=True)
        for measure, figure in bench.ours(folder / name, None if name == "none" else folder / name, 0)[1].items():
            print(f"  {measure}: {figure}", flush=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
