"""The torch modules that are exported. Importing this loads torch."""

from collections.abc import Callable
from typing import Any

import torch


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
