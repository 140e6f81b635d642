"""ONNX Runtime against OpenVINO on the engine's matrix products, with synthetic weights.

pip install --no-deps openvino   # without its telemetry package
python benchmarks/runtimes.py
"""

import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
import openvino as ov
from openvino import opset13 as ops

from photale.engine.networks.graph import Graph
from photale.engine.runtime import open_session

# rows, width, inner width, layers, int8. The inner width makes a layer's two products as large as the real ones.
JOBS = {
    "vision tower, one photo": (1024, 768, 4608, 12, False),
    "decoder, 80-token prompt": (80, 960, 5120, 32, True),
    "decoder step, 1 row": (1, 960, 5120, 32, True),
    "decoder step, 4 rows": (4, 960, 5120, 32, True),
}


def onnx_runtime(weights, int8, path):
    graph = Graph(lambda name: weights[int(name.split(".")[0])])
    x = graph.input("x", ["rows", weights[0].shape[1]])
    for index in range(len(weights)):
        x = graph.linear(x, str(index), bias=False, int8=int8)
    graph.output(x)
    graph.save(path)
    start = time.perf_counter()
    session = open_session(path)
    return lambda x: session.run(None, {"x": x}), time.perf_counter() - start


def open_vino(weights, int8, path):
    x = source = ops.parameter([-1, weights[0].shape[1]], np.float32)
    for weight in weights:
        if int8:
            scale = np.abs(weight).max(1, keepdims=True) / 127
            levels = ops.convert(ops.constant(np.rint(weight / scale + 128).astype(np.uint8)), np.float32)
            zero = ops.convert(ops.constant(np.full(scale.shape, 128, np.uint8)), np.float32)
            weight = ops.multiply(ops.subtract(levels, zero), scale)
        x = ops.matmul(x, weight, False, True)
    ov.save_model(ov.Model([x], [source]), path, compress_to_fp16=False)
    start = time.perf_counter()
    return ov.Core().compile_model(path, "CPU"), time.perf_counter() - start


def seconds(run, x):
    start = time.perf_counter()
    run(x)
    return time.perf_counter() - start


def main():
    rng = np.random.default_rng(0)
    print("job: OpenVINO's time over ONNX Runtime's (run; load and first run)")
    for job, (rows, width, inner, layers, int8) in JOBS.items():
        shapes = [(inner, width), (width, inner)] * layers
        weights = [(rng.random(shape, np.float32) - 0.5) * (12 / shape[1]) ** 0.5 for shape in shapes]
        x = rng.standard_normal((rows, width), np.float32)
        times = []
        with tempfile.TemporaryDirectory() as folder:
            for build, file in (onnx_runtime, "model.onnx"), (open_vino, "model.xml"):
                run, load = build(weights, int8, Path(folder, file))
                load += seconds(run, x)
                times.append((statistics.median(seconds(run, x) for _ in range(5)), load))
        run, load = np.divide(times[1], times[0])
        print(f"{job}: {run:.2f}; {load:.2f}")


if __name__ == "__main__":
    main()
