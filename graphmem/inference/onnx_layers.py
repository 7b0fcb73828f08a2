"""The torch modules that are exported. Importing this loads torch."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import torch

_COMMON_WORDS = 1000, 6000


class OneText(torch.nn.Module):  # type: ignore[misc]
    """A BERT-like model for one text at a time, so that a result never depends on the rest of a batch."""

    def __init__(self, model: Any, forward: Callable[[dict[str, Any]], Any]) -> None:
        super().__init__()
        for block in list(model.modules()):
            if hasattr(getattr(block, "self", None), "query"):
                block.self = _Attention(block.self)
        self.model, self._forward = model, forward

    def forward(self, ids: Any, types: Any) -> Any:
        return self._forward(
            {"input_ids": ids, "token_type_ids": types, "attention_mask": torch.ones_like(ids)}
        )


class _Attention(torch.nn.Module):  # type: ignore[misc]
    """The same arithmetic with no batch and no mask, and one matrix product in place of three."""

    def __init__(self, original: Any) -> None:
        super().__init__()
        self._heads, self._head_size = original.num_attention_heads, original.attention_head_size
        width = self._heads * self._head_size
        parts = [(original.query, self._head_size**-0.5), (original.key, 1), (original.value, 1)]
        self.joined = torch.nn.Linear(width, 3 * width)
        self.joined.weight.data = torch.cat([part.weight * scale for part, scale in parts])
        self.joined.bias.data = torch.cat([part.bias * scale for part, scale in parts])

    def forward(self, hidden_states: Any, *_masks: Any, **_options: Any) -> tuple[Any, None]:
        by_head = self.joined(hidden_states).reshape(-1, 3 * self._heads, self._head_size).transpose(0, 1)
        query, key, value = by_head.split(self._heads)
        mixed = (query @ key.transpose(1, 2)).softmax(-1) @ value
        return mixed.transpose(0, 1).reshape(1, -1, self._heads * self._head_size), None


def tame_outliers(model: OneText, ids: Any) -> None:
    """Moves the size of each layer's largest inputs into its weights, which leaves the result as it was.

    int8 has one scale for a whole input, and a few of BERT's channels are many times the rest, whatever
    the text. So the text `ids`, with random words put in, is enough to find them.
    """
    names = {layer: name for name, layer in model.named_modules() if isinstance(layer, torch.nn.Linear)}
    inputs: dict[Any, list[Any]] = defaultdict(list)
    hooks = [each.register_forward_pre_hook(lambda layer, x: inputs[layer].append(x[0][0])) for each in names]
    with torch.no_grad():
        for words in torch.randint(*_COMMON_WORDS, (16, 1, 30), generator=torch.Generator().manual_seed(0)):
            text = torch.cat([ids[:, :1], words, ids[:, 1:]], dim=1)
            model(text, torch.zeros_like(text))
    for hook in hooks:
        hook.remove()
    for layer, seen in inputs.items():
        # Square layers and the classifier lose next to nothing.
        if layer.in_features != layer.out_features and seen[0].dim() == 2:
            model.set_submodule(names[layer], _Tamed(layer, torch.cat(seen).abs().amax(0)))


class _Tamed(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, layer: Any, peaks: Any) -> None:
        super().__init__()
        # After the activation most channels are seldom lit, so a sample tells only of the very largest.
        usual, share = (0.99, 0.5) if layer.in_features > layer.out_features else (0.5, 0.7)
        scale = (peaks / peaks.quantile(usual)).clamp(min=1) ** share
        layer.weight.data = layer.weight * scale
        self.layer, self._shrink = layer, 1 / scale

    def forward(self, hidden_states: Any) -> Any:
        return self.layer(hidden_states * self._shrink)
