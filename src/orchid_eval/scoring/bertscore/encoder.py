"""Run the model: windows of like length together, under a token budget."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.errors import InputError, shown
from .tokens import Ids, Tokenizer

if TYPE_CHECKING:
    from torch import device as Device

Vectors = NDArray[np.float32]

# (Tokens in a batch, of which padding). A CPU pays for each padded token, a GPU for each batch.
_CPU_BUDGET = (2048, 24)
_GPU_BUDGET = (16384, 2048)
# Matrix precision is a setting of the whole process, so one batch runs at a time.
_RUNNING = threading.Lock()


class Embedding(NamedTuple):
    """A text's joined windows: their ids, and a unit vector for each, in main memory."""

    ids: Ids
    vectors: Vectors


class Encoder:
    def __init__(self, model: Any, tokenizer: Tokenizer, revision: str, layers: int) -> None:
        self.model = model
        self.tokenizer = tokenizer
        self.revision = revision
        self.layers = layers

    def embed(
        self, texts: Sequence[Ids], device: "Device", advance: Callable[[int], object] = int
    ) -> list[Embedding]:
        """`advance` hears how many of the texts' tokens each batch held."""
        windows: list[Ids] = []
        places = []
        joined = []
        for number, ids in enumerate(texts):
            start = 0
            pieces = self.tokenizer.windows(ids)
            for position, piece in enumerate(pieces):
                own_tokens = min(self.tokenizer.room, len(ids) - position * self.tokenizer.room)
                places.append((number, start, own_tokens))
                start += len(piece)
            windows += pieces
            joined.append(np.concatenate(pieces))

        vectors: dict[int, Vectors] = {}
        budget = _CPU_BUDGET if device.type == "cpu" else _GPU_BUDGET
        for batch in batches(list(map(len, windows)), *budget):
            states = self._run([windows[window] for window in batch], device)
            for window, state in zip(batch, states, strict=True):
                (number, start, _), length = places[window], len(windows[window])
                if number not in vectors:
                    vectors[number] = np.empty((len(joined[number]), state.shape[-1]), dtype=np.float32)
                vectors[number][start : start + length] = state[:length]
            advance(sum(places[window][2] for window in batch))
        return [Embedding(ids, vectors[number]) for number, ids in enumerate(joined)]

    def _run(self, windows: list[Ids], device: "Device") -> Vectors:
        import torch

        lengths = np.array(list(map(len, windows)))
        mask = np.arange(lengths.max()) < lengths[:, None]
        ids = np.full(mask.shape, self.tokenizer.padding_id, dtype=np.int64)
        ids[mask] = np.concatenate(windows)
        with full_precision(device):
            if self.model.device != device:
                self.model.to(device)
            states = self.model(
                input_ids=torch.from_numpy(ids).to(device),
                attention_mask=torch.from_numpy(mask).long().to(device),
            )[0]
            return torch.nn.functional.normalize(states, dim=-1).cpu().numpy()


def batches(lengths: Sequence[int], tokens: int, padding: int) -> Iterator[list[int]]:
    """Positions in `lengths`, longest first, so that a lack of memory shows at once."""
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


def check_device(name: Any) -> None:
    """Leaves "this process's GPU" untouched, since a launcher may not have said yet which that is."""
    import torch

    if name is not None and not (str(name) == "cuda" and torch.cuda.is_available()):
        find_device(name)


def find_device(name: Any) -> "Device":
    """By default this process's GPU, if it has one."""
    import torch

    if name is None:
        name = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        # A tensor's device has its index filled in, and making one shows that the device works.
        probe = torch.zeros(1, device=name)
        probe.item()
    except (RuntimeError, AssertionError, ImportError, TypeError) as error:
        reason = str(error).partition("\n")[0]
        raise InputError(f'device {shown(name)} cannot be used ({reason}). Try device="cpu".') from None
    return probe.device


@contextmanager
def full_precision(device: "Device") -> Iterator[None]:
    """float32 throughout, whatever a training run has chosen for itself (autocast, TF32)."""
    import torch

    backend: Any = torch.backends.cuda if device.type == "cuda" else torch.backends.mkldnn
    matmul = backend.matmul
    with _RUNNING, torch.no_grad(), torch.autocast(device.type, enabled=False):
        chosen = matmul.fp32_precision
        is_reduced = chosen not in ("ieee", "none")
        if is_reduced:
            matmul.fp32_precision = "ieee"
        try:
            yield
        finally:
            if is_reduced:
                # "none" inherits torch's general setting; where that was the source, it stays the source.
                matmul.fp32_precision = "none"
                if matmul.fp32_precision != chosen:
                    matmul.fp32_precision = chosen
