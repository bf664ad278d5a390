"""Turn a Whisper checkpoint in the Transformers format into int8 for CTranslate2, without PyTorch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors import safe_open


class _Checkpoint:
    """Copies named tensors into the parts of a spec."""

    def __init__(self, folder: Path) -> None:
        files = [safe_open(path, framework="numpy") for path in sorted(folder.glob("model*.safetensors"))]
        self._file_of = {name: file for file in files for name in file.keys()}  # noqa: SIM118 - not a dict

    def tensor(self, name: str) -> np.ndarray:
        return self._file_of[f"model.{name}"].get_tensor(f"model.{name}").astype(np.float32)

    def norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")

    def linear(self, spec: Any, *names: str) -> None:
        """Several names are fused into one matrix. Whisper's key projections have no bias."""
        weights = [self.tensor(f"{name}.weight") for name in names]
        biases = [
            np.zeros(len(weight), np.float32) if name.endswith("k_proj") else self.tensor(f"{name}.bias")
            for name, weight in zip(names, weights, strict=True)
        ]
        spec.weight, spec.bias = np.concatenate(weights), np.concatenate(biases)

    def stack(self, spec: Any, name: str) -> None:
        spec.position_encodings.encodings = self.tensor(f"{name}.embed_positions.weight")
        self.norm(spec.layer_norm, f"{name}.layer_norm")
        for index, layer in enumerate(spec.layer):
            at = f"{name}.layers.{index}"
            self.norm(layer.self_attention.layer_norm, f"{at}.self_attn_layer_norm")
            self.linear(layer.self_attention.linear[0], *(f"{at}.self_attn.{part}_proj" for part in "qkv"))
            self.linear(layer.self_attention.linear[1], f"{at}.self_attn.out_proj")
            if name == "decoder":
                self.norm(layer.attention.layer_norm, f"{at}.encoder_attn_layer_norm")
                self.linear(layer.attention.linear[0], f"{at}.encoder_attn.q_proj")
                self.linear(layer.attention.linear[1], f"{at}.encoder_attn.k_proj", f"{at}.encoder_attn.v_proj")
                self.linear(layer.attention.linear[2], f"{at}.encoder_attn.out_proj")
            self.norm(layer.ffn.layer_norm, f"{at}.final_layer_norm")
            self.linear(layer.ffn.linear_0, f"{at}.fc1")
            self.linear(layer.ffn.linear_1, f"{at}.fc2")


def _vocabulary(tokenizer: dict[str, Any], size: int) -> list[str]:
    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.__getitem__)
    return tokens + [f"<|{step * 0.02:.2f}|>" for step in range(size - len(tokens))]


def convert(folder: Path) -> None:
    """Replace the safetensors weights in `folder` with `model.bin`."""
    config, generation, tokenizer = (
        json.loads((folder / f"{name}.json").read_bytes()) for name in ("config", "generation_config", "tokenizer")
    )
    layers, heads = config["decoder_layers"], config["decoder_attention_heads"]
    spec = WhisperSpec(config["encoder_layers"], config["encoder_attention_heads"], layers, heads)
    checkpoint = _Checkpoint(folder)
    checkpoint.linear(spec.encoder.conv1, "encoder.conv1")
    checkpoint.linear(spec.encoder.conv2, "encoder.conv2")
    checkpoint.stack(spec.encoder, "encoder")
    checkpoint.stack(spec.decoder, "decoder")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = checkpoint.tensor("decoder.embed_tokens.weight")
    del checkpoint  # Windows can't delete a file that is still mapped

    spec.register_vocabulary(_vocabulary(tokenizer, config["vocab_size"]))
    spec.config.suppress_ids = generation.get("suppress_tokens") or []
    spec.config.suppress_ids_begin = generation.get("begin_suppress_tokens") or []
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    upper_half = [(layer, head) for layer in range(layers // 2, layers) for head in range(heads)]
    listed = generation.get("alignment_heads") or []
    is_own = all(layer < layers and head < heads for layer, head in listed)  # a distilled model may list its teacher's
    spec.config.alignment_heads = listed if listed and is_own else upper_half
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))
    for path in folder.glob("model*.safetensors"):
        path.unlink()
