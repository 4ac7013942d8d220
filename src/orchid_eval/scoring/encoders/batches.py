"""Inputs of like length run together, under a budget of tokens."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from .devices import Device, Tensor

# The most tokens in a batch, and the most padding. A CPU pays for each padded token, a GPU for each batch.
_CPU_BUDGET = (1024, 24)
_GPU_BUDGET = (16384, 2048)


def batches(
    lengths: Sequence[int], device: Device, budget: tuple[int, int] | None = None
) -> Iterator[list[int]]:
    """Yield batches of positions in `lengths`, longest first, so that a lack of memory shows at once."""
    tokens, padding = budget or (_CPU_BUDGET if device.type == "cpu" else _GPU_BUDGET)
    batch: list[int] = []
    padded = 0
    for position in sorted(range(len(lengths)), key=lambda position: -lengths[position]):
        if batch:
            width = lengths[batch[0]]
            padded += width - lengths[position]
            if padded > padding or width * (len(batch) + 1) > tokens:
                yield batch
                batch, padded = [], 0
        batch.append(position)
    if batch:
        yield batch


def can_pad(tokenizer: Any, config: Any) -> bool:
    """Whether padding on the right leaves a classifier's answers alone.

    A decoder classifies from its last token, which it finds by its config's padding id, and XLNet from the
    last position.
    """
    own_id = getattr(config.get_text_config(), "pad_token_id", None)
    return own_id is not None and own_id == tokenizer.pad_token_id and tokenizer.padding_side == "right"


def pad(rows: Sequence[Any], filler: int, device: Device) -> tuple[Tensor, Tensor]:
    """Return the rows of ids as one tensor, filled on the right, and its attention mask."""
    import torch

    lengths = np.array(list(map(len, rows)))
    mask = np.arange(lengths.max()) < lengths[:, None]
    ids = np.full(mask.shape, filler, dtype=np.int64)
    ids[mask] = np.concatenate(rows)
    return torch.from_numpy(ids).to(device), torch.from_numpy(mask).long().to(device)
