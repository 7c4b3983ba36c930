"""SigLIP's two towers as OpenVINO graphs, built straight from an open_clip checkpoint."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from safetensors import safe_open

from zice.inference.checkpoint import Tower
from zice.inference.layers import Layers, attention
from zice.inference.runtime import Compiled, Node, compiled, ops, ov
from zice.storage.cache import file_digests

IMAGE_HEAD_WIDTH = 64
TEXT_BATCH = 4


def image_tower(tower: Tower, precision: str, cache: Path) -> Compiled:
    """From (side, side, 3) pixels, normalised, to (1, d)."""
    return _compiled("image", partial(_image_graph, tower.weights), tower, precision, cache)


def text_tower(tower: Tower, precision: str, cache: Path) -> Compiled:
    """From (`TEXT_BATCH`, tokens, width) rows of the table of tokens to (`TEXT_BATCH`, d)."""
    graph = partial(_text_graph, tower.weights, tower.description["heads"])
    return _compiled("text", graph, tower, precision, cache)


def _compiled(
    name: str, graph: Callable[[bool], ov.Model], tower: Tower, precision: str, cache: Path
) -> Compiled:
    code = sorted(Path(__file__).parent.glob("*.py"))
    recipe = [name, precision, tower.description, file_digests([tower.weights, *code], cache)]
    return compiled(partial(graph, precision == "int8"), precision == "float32", cache, recipe)


def _image_graph(weights: Path, int8: bool) -> ov.Model:
    """It computes what timm's vision transformer does."""
    with safe_open(weights, "np") as file:
        heads = len(file.get_tensor("visual.trunk.norm.bias")) // IMAGE_HEAD_WIDTH
        layers = Layers(lambda name: file.get_tensor(f"visual.trunk.{name}"), int8, heads)
        kernel, positions = map(layers.tensor, ("patch_embed.proj.weight", "pos_embed"))
        patch, grid = kernel.shape[-1], round(positions.shape[1] ** 0.5)
        pixels = ops.parameter([grid * patch, grid * patch, 3], np.float32)
        patches = ops.transpose(ops.reshape(pixels, [grid, patch, grid, -1], False), [0, 2, 1, 3])
        kernel = kernel.transpose(0, 2, 3, 1).reshape(len(kernel), -1)
        x = ops.matmul(ops.reshape(patches, [grid**2, -1], False), kernel, False, True)
        x = x + (positions[0] + layers.tensor("patch_embed.proj.bias"))
        for number in range(_count(file.keys(), "visual.trunk.blocks.")):
            block = f"blocks.{number}."
            projected = layers.linear(layers.norm(x, f"{block}norm1."), f"{block}attn.qkv.")
            x = x + layers.linear(attention(*layers.split(projected, 3)), f"{block}attn.proj.")
            normal = layers.norm(x, f"{block}norm2.")
            x = x + layers.mlp(normal, f"{block}mlp.fc1.", f"{block}mlp.fc2.", "erf")
        return ov.Model([_pooled(layers.norm(x, "norm."), layers)], [pixels])


def _text_graph(weights: Path, heads: int, int8: bool) -> ov.Model:
    with safe_open(weights, "np") as file:
        layers = Layers(lambda name: file.get_tensor(f"text.{name}"), int8, heads)
        positions = layers.tensor("positional_embedding")
        tokens = ops.parameter([TEXT_BATCH, *positions.shape], np.float32)
        x = ops.reshape(tokens + positions[None], [-1, positions.shape[1]], False)
        depth = _count(file.keys(), "text.transformer.resblocks.")
        for number in range(depth):
            block = f"transformer.resblocks.{number}."
            projected = layers.linear(layers.norm(x, f"{block}ln_1."), f"{block}attn.in_proj_")
            mixed = attention(*layers.split(projected, 3, TEXT_BATCH))
            if number == depth - 1:  # a text's vector is that of its last token
                last = np.arange(1, TEXT_BATCH + 1) * len(positions) - 1
                x, mixed = ops.gather(x, last, 0), ops.gather(mixed, last, 0)
            x = x + layers.linear(mixed, f"{block}attn.out_proj.")
            normal = layers.norm(x, f"{block}ln_2.")
            x = x + layers.mlp(normal, f"{block}mlp.c_fc.", f"{block}mlp.c_proj.", "tanh")
        head = replace(layers, int8=False)
        return ov.Model([head.linear(head.norm(x, "ln_final."), "text_projection.")], [tokens])


def _pooled(x: Node, layers: Layers) -> Node:
    """One learnt query attends to all patches."""
    head = replace(layers, int8=False)
    query = head.linear(ops.constant(head.tensor("attn_pool.latent")[0]), "attn_pool.q.")
    keys, values = layers.split(layers.linear(x, "attn_pool.kv."), 2)
    x = head.linear(attention(head.split(query, 1)[0], keys, values), "attn_pool.proj.")
    normal = head.norm(x, "attn_pool.norm.")
    return x + head.mlp(normal, "attn_pool.mlp.fc1.", "attn_pool.mlp.fc2.", "erf")


def _count(names: list[str], prefix: str) -> int:
    return len(
        {name.removeprefix(prefix).split(".")[0] for name in names if name.startswith(prefix)}
    )
