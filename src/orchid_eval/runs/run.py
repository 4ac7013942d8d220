"""`orchid_eval.run`."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..files.opening import FilePath
from ..models.model import ModelOptions
from ..models.opening import ModelSource, open_model
from ..reports.comparison.compare import Comparison
from ..scoring.core.options import from_fields
from ..scoring.selection import MetricNames
from .evaluation import Evaluation, Scoring
from .method import Method


def run(
    task: str,
    model: ModelSource,
    *,
    output: FilePath,
    endpoint: str | None = None,
    name: str | None = None,
    max_tokens: int | None = None,
    generation: Mapping[str, Any] | None = None,
    context_tokens: int | None = None,
    context_tokenizer: str | None = None,
    concurrency: int | None = None,
    retries: int = ModelOptions.retries,
    timeout: float = ModelOptions.timeout,
    device: str | None = None,
    prompt: FilePath | None = None,
    shots: int = 0,
    strategy: str = "whole",
    stances: FilePath = "none",
    split: str = "test",
    data_dir: FilePath | None = None,
    split_file: FilePath | None = None,
    recipe: str = "default",
    limit: int | None = None,
    metrics: MetricNames = (),
    groups: str | bool = True,
    by: str | Sequence[str] = (),
    baselines: bool = True,
    **options: Any,
) -> Comparison:
    """Ask a model for a task's answers, and score them. The same call again asks only what is missing.

    Args:
        task: Such as "orchid-stance" or "orangesum-abstract".
        model: Its name at `endpoint`; without one, a transformers model's Hub name or folder; or a function
            from a list of {"role", "content"} messages to a text.
        output: The run's folder: settings, the log of answers, predictions, the result and a report.
        endpoint: An OpenAI-compatible server. A key is read from OPENAI_API_KEY.
        name: What results call the model.
        max_tokens: Of an answer. By default a quarter of the window, up to 4,096, if the window is known.
        generation: Passed to the server or to `generate`. Decoding is otherwise greedy.
        context_tokens: The window, for prompt and answer together. By default a local model's own.
        context_tokenizer: A Hub name or a folder, to count a server's or a function's tokens. Without one,
            a character counts as a token.
        concurrency: Requests at once, or a local batch's size. By default 8, and 1 for a function.
        retries: Of a request to a server.
        timeout: Of a request to a server, in seconds.
        device: Of a local model. By default a GPU, if there is one.
        prompt: A template file, instead of ours.
        shots: How many solved examples of the train split come first. The option `seed` draws them.
        strategy: For a text that does not fit: "whole" (an error), "truncate", "iterative" or "hierarchical".
        stances: Whose turns "orchid-summary-stance" shows: "none" (all), the side's by "gold" stances, by
            those "predicted" by the model, or by those in a run folder of "orchid-stance".
        split, data_dir, split_file, recipe, limit, metrics, groups, by, baselines, **options: As in
            `score_task`, but `clean` and `parse_text` are on by default.

    Returns:
        What `compare` returns.

    Raises:
        OSError: If some examples have no answer. Nothing is scored, and the log keeps the others.

    Example:
        run("orchid-stance", "Qwen/Qwen3-8B", endpoint="http://localhost:8000/v1", output="runs/qwen")
    """
    # Each argument is a field of one of the three groups of settings.
    arguments = locals() | {"seed": options.get("seed")}
    model_options = from_fields(ModelOptions, arguments)
    evaluation = Evaluation(from_fields(Scoring, arguments), from_fields(Method, arguments), output)
    with open_model(model, model_options) as opened:
        return evaluation.finish(opened)
