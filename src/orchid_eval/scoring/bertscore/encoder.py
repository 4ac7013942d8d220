"""Load a model with only the layers that are needed, and embed each window of a text with it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.errors import InputError
from ..encoders.batches import batches, pad
from ..encoders.devices import Device, full_precision
from ..encoders.loading import load_model, window_size
from .tokens import TokenIds, WindowTokenizer
from .unpadded import BUDGET, can_run_unpadded, unpadded_states

Vectors = NDArray[np.float32]


class Embedding(NamedTuple):
    """A text's joined windows: their ids, and a unit vector for each, in main memory."""

    ids: TokenIds
    vectors: Vectors


@dataclass(frozen=True)
class Encoder:
    model: Any
    tokenizer: WindowTokenizer
    revision: str
    layers: int

    def embed(
        self, texts: Sequence[TokenIds], device: Device, advance: Callable[[int], object] = int
    ) -> list[Embedding]:
        """Embed each text. `advance` is called with the number of the texts' tokens that each batch held."""
        windows: list[TokenIds] = []
        places = []  # For each window, the number of its text and where it starts in that text.
        joined = []
        for number, ids in enumerate(texts):
            pieces = self.tokenizer.windows(ids)
            windows += pieces
            places += [(number, position * len(pieces[0])) for position in range(len(pieces))]
            joined.append(np.concatenate(pieces))

        vectors: dict[int, Vectors] = {}
        budget = BUDGET if can_run_unpadded(self.model, device) else None
        for batch in batches(list(map(len, windows)), device, budget):
            states = self._run([windows[window] for window in batch], device)
            for window, state in zip(batch, states, strict=True):
                number, start = places[window]
                if number not in vectors:
                    vectors[number] = np.empty((len(joined[number]), state.shape[-1]), dtype=np.float32)
                vectors[number][start : start + len(state)] = state
            advance(sum(len(state) - self.tokenizer.special_count for state in states))
        return [Embedding(ids, vectors[number]) for number, ids in enumerate(joined)]

    def _run(self, windows: list[TokenIds], device: Device) -> list[Vectors]:
        import torch

        ids, mask = pad(windows, self.tokenizer.padding_id, device)
        with full_precision(device):
            if self.model.device != device:
                self.model.to(device)
            if can_run_unpadded(self.model, device):
                states = unpadded_states(self.model, ids, mask)
            else:
                states = self.model(input_ids=ids, attention_mask=mask)[0][mask.bool()]
            vectors = torch.nn.functional.normalize(states.float(), dim=-1).cpu().numpy()
        return np.split(vectors, np.cumsum(list(map(len, windows[:-1])), dtype=np.intp))


def load_encoder(source: str, revision: str | None, layers: int, dtype: str) -> Encoder:
    loaded = load_model(source, lambda config: "AutoModel", revision, dtype)
    whole = loaded.model
    model = whole.get_encoder() if hasattr(whole, "encoder") and hasattr(whole, "decoder") else whole
    _keep_layers(model, layers, source)
    # The pooler's output is not read, and many checkpoints lack its weights.
    needed = frozenset(name for name in loaded.missing_weights if "pooler" not in name)
    loaded = replace(loaded, missing_weights=needed)
    loaded.check_weights(model, "Give a model that transformers.AutoModel loads whole.")
    model.config.use_cache = False
    tokenizer = WindowTokenizer(loaded.tokenizer, window_size(model, loaded.tokenizer))
    return Encoder(model, tokenizer, loaded.revision, layers)


def _keep_layers(model: Any, layers: int, source: str) -> None:
    import torch

    depth = model.config.num_hidden_layers
    if not 0 <= layers <= depth:
        raise InputError(f"num_layers must be from 0 to {depth} for {source!r}, not {layers}.")
    lists = [module for module in model.modules() if isinstance(module, torch.nn.ModuleList)]
    stacks = [modules for modules in lists if len(modules) == depth]
    if model.config.model_type == "albert":  # One layer, run many times.
        model.config.num_hidden_layers = layers
    elif hasattr(model, "n_layers"):  # XLM
        model.n_layers = layers
    elif stacks:
        del stacks[0][layers:]
    elif layers < depth:
        raise InputError(f"The layers of {source!r} cannot be cut. Use all of them: num_layers={depth}.")
