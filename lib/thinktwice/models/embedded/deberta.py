"""DeBERTa-v3 (He et al., arXiv 2111.09543) in numpy, so that reading a pair of texts needs no PyTorch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from .tensors import read_tensors

LONGEST = 512  # tokens


class Deberta:
    """Call it with two texts to get each label's probability."""

    def __init__(self, folder: Path) -> None:
        self.config = json.loads((folder / "config.json").read_bytes())
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.enable_truncation(LONGEST)
        tensors = read_tensors(folder / "model.safetensors")
        self.words = tensors.pop("deberta.embeddings.word_embeddings.weight")  # half of the file; it stays on disk
        self.weights = {name: tensor.astype(np.float32) for name, tensor in tensors.items()}
        self.layers = [f"deberta.encoder.layer.{n}" for n in range(self.config["num_hidden_layers"])]
        distances = self.norm("deberta.encoder.LayerNorm", self.weights["deberta.encoder.rel_embeddings.weight"])
        self.distances = {
            layer: [self.heads(layer, part, distances) for part in ("query", "key")] for layer in self.layers
        }

    def __call__(self, first: str, second: str) -> dict[str, float]:
        tokens = self.tokenizer.encode(first, second).ids
        x = self.norm("deberta.embeddings.LayerNorm", self.words[tokens].astype(np.float32))
        buckets = _buckets(len(tokens), self.config["position_buckets"])
        for layer in self.layers:
            attended = self.linear(f"{layer}.attention.output.dense", self.attend(layer, x, buckets))
            x = self.norm(f"{layer}.attention.output.LayerNorm", x + attended)
            wide = _gelu(self.linear(f"{layer}.intermediate.dense", x))
            x = self.norm(f"{layer}.output.LayerNorm", x + self.linear(f"{layer}.output.dense", wide))
        odds = _softmax(self.linear("classifier", _gelu(self.linear("pooler.dense", x[0]))))
        return {label: float(odds[int(place)]) for place, label in self.config["id2label"].items()}

    def attend(self, layer: str, x: Any, buckets: Any) -> Any:
        """A pair of tokens is scored three ways: by both contents, and by each content with their distance."""
        query, key, value = (self.heads(layer, part, x) for part in ("query", "key", "value"))
        used = slice(buckets.min(), buckets.max() + 1)
        far_query, far_key = (table[:, used].mT for table in self.distances[layer])
        rows, buckets = np.arange(len(x))[:, None], buckets - used.start
        scores = query @ key.mT + (query @ far_key)[:, rows, buckets] + (key @ far_query)[:, rows.T, buckets]
        return (_softmax(scores / (3 * key.shape[-1]) ** 0.5) @ value).swapaxes(0, 1).reshape(x.shape)

    def heads(self, layer: str, part: str, x: Any) -> Any:
        projected = self.linear(f"{layer}.attention.self.{part}_proj", x)
        return projected.reshape(len(x), self.config["num_attention_heads"], -1).swapaxes(0, 1)

    def linear(self, name: str, x: Any) -> Any:
        return x @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def norm(self, name: str, x: Any) -> Any:
        spread = np.sqrt(x.var(-1, keepdims=True) + self.config["layer_norm_eps"])
        return (x - x.mean(-1, keepdims=True)) / spread * self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"]


def _buckets(length: int, count: int) -> Any:
    """For each pair of tokens, its row in the table of distances. Near ones are exact, and far ones share a row."""
    distance, near = np.arange(length)[:, None] - np.arange(length), count // 2
    far = np.ceil(np.log(np.maximum(abs(distance), near) / near) / np.log((LONGEST - 1) / near) * (near - 1)) + near
    return np.where(abs(distance) <= near, distance, far * np.sign(distance)).astype(int) + count


def _gelu(x: Any) -> Any:
    return 0.5 * x * (1 + np.tanh(0.79788456 * (x + 0.044715 * x * x * x)))


def _softmax(x: Any) -> Any:
    odds = np.exp(x - x.max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)
