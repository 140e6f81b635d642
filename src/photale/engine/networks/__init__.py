"""The base models as ONNX graphs, built from their safetensors files. Only preparation imports this."""
