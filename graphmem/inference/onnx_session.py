"""Opening an ONNX file."""

from pathlib import Path
from typing import Any


def open_session(file: Path) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # Texts differ in length, so no run can reuse the memory plan of another.
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(
        file,
        options,
        ["CPUExecutionProvider"],
        # On a processor the fused operator is five times slower than its two parts.
        disabled_optimizers=["SkipLayerNormFusion"],
    )
