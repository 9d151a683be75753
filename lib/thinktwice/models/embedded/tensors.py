"""Published weights. A safetensors file is the length of a JSON index, the index, then the raw numbers."""

import json
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np

TYPES = {"BF16": ml_dtypes.bfloat16, "F16": np.float16, "F32": np.float32}


def read_tensors(path: Path) -> dict[str, Any]:
    """Each tensor by name. They stay on disk until they are used, and leave memory once dropped."""
    with path.open("rb") as file:
        index = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        start = file.tell()
    return {
        name: np.asarray(np.memmap(path, TYPES[e["dtype"]], "r", start + e["data_offsets"][0], tuple(e["shape"])))
        for name, e in index.items()
        if e.get("dtype") in TYPES
    }
