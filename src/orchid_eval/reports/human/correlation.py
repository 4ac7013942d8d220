"""Tables and charts of correlations."""

from ...analysis.correlation.coefficients import COEFFICIENTS
from ...files.messages import counted
from ...scoring.core.columns import grouped
from ...scoring.core.metric import Result
from ..charts import Estimate
from ..page import cards
from ..table_formats import MISSING
from ..tables import ReportTable
from .charts import diverging_bars
from .output import Output, bounds, with_interval

# The caption of each level, and what its n counts.
_LEVELS = {
    "system": ("System level: between the systems' means", "systems"),
    "summary": ("Summary level: across systems within each document, then averaged", "documents"),
    "pooled": ("Pooled: across all summaries", "summaries"),
}


def correlation_output(result: Result, subject: str = "metric") -> Output:
    found = result["correlations"]
    tables, charts = [], []
    for level, records in grouped((record["level"] for record in found), found).items():
        caption, unit = _LEVELS[level]
        rows = [
            [record["aspect"], record["metric"], f"{record['n']:,}"]
            + [with_interval(record[name], record["intervals"].get(name)) for name in COEFFICIENTS]
            for record in records
        ]
        tables.append(ReportTable(caption, ["aspect", subject, unit, *map(str.title, COEFFICIENTS)], rows, 2))
        bars: dict[str, list[Estimate]] = {}
        for record in records:
            if record["kendall"] is not None:
                estimate = Estimate(record["metric"], record["kendall"], record["intervals"].get("kendall"))
                bars.setdefault(record["aspect"], []).append(estimate)
        plots = (diverging_bars(aspect, estimates, reach=1) for aspect, estimates in bars.items())
        charts.append((f"{caption} (Kendall's τ)", cards(plots)))
    flat = [
        {key: record[key] for key in ("level", "aspect", "metric", "n")}
        | {"coefficient": name, "value": record[name], **bounds(record["intervals"].get(name))}
        for record in found
        for name in COEFFICIENTS
    ]
    return Output("Agreement with human scores", tables, _notes(result), result["signature"], flat, charts)


def _notes(result: Result) -> list[str]:
    documents = f" on {counted(result['documents'], 'document')}" if result["documents"] else ""
    lines = [f"{counted(len(result['systems']), 'system')}{documents}."]
    if result["resampled"]:
        lines[0] += f" In brackets: 95 % intervals from resampling {' and '.join(result['resampled'])}."
        if "systems" not in result["resampled"]:
            lines[0] += " They hold for these systems only."
    if any(one["level"] == "summary" and one["n"] < result["documents"] for one in result["correlations"]):
        lines.append(
            "The summary level leaves out a document in which either side gives all systems one score."
        )
    if any(record["kendall"] is None for record in result["correlations"]):
        lines.append(f"{MISSING}: one side does not vary.")
    return lines
