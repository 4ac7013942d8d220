"""The words of French and of Chinese, as every metric that counts words sees them by default."""

from functools import cache

from .normalization import Normalizer, fold_and_join_han, fold_french
from .segmentation import cut, jieba_roles
from .splitting import Splitter, word_roles


@cache
def word_splitter(language: str) -> Splitter:
    """`language` is "zh" or "fr"."""
    if language == "zh":
        return Splitter(Normalizer(fold_and_join_han), jieba_roles, segment=cut)
    return Splitter(Normalizer(fold_french), word_roles)
