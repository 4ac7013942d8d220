"""On PYTHONPATH, this folder makes a new interpreter run as if torch and transformers were not installed."""

from importlib.machinery import PathFinder

find, hidden = PathFinder.find_spec, {"torch", "transformers", "bert_score"}
PathFinder.find_spec = lambda name, path=None, target=None: None if name in hidden else find(name, path)
