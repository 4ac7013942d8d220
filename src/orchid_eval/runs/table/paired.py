"""A section's paired tests: made from the results' statistics, or else taken from a result's own tests."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

from ...analysis.comparison.estimates import tests_of
from ...analysis.comparison.scored import Scored
from ...scoring.core.errors import InputError, MissingExtraError, option_text, warn
from ...scoring.core.row_metric import total
from ...scoring.stats.paired import PairedTest, adjusted, pairs_of, reference_of
from ..statistics import Statistics
from .sections import Section
from .stored import Loader, StoredResult

# A model's scores move by about this much from one device to another.
_SAME_SCORE = 1e-5


def add_tests(section: Section, against: str | None, power: bool) -> None:
    rows, single = section.rows, set(section.row_names.values())
    with_rows = [result for result, name in section.row_names if name in result.systems]
    loaders = {result: result.load_statistics for result in with_rows if result.load_statistics}
    # One result has the tests that it needs, unless others are asked for.
    is_needed = len(loaders) > 1 or against is not None or power
    statistics = dict(_checked_statistics(section, loaders)) if is_needed else {}
    against = against or _usual_reference(section, statistics)
    # A mean of runs cannot be tested, so it comes last, where it is not taken for the reference.
    systems = sorted(section.systems, key=lambda row: row not in single)
    try:
        section.reference = reference_of(systems, against, list(section.baselines))
    except InputError:
        section.add_note(f"Nothing is tested, since no row is called {against}.")
        return
    section.pairs = pairs_of(systems, against, list(section.baselines))
    tests = [*_stored_tests(section), *_new_tests(section, statistics)]
    found = {(test.system, test.against, test.key): test for test in tests if test.key in rows[test.against]}
    pairs = [pair for pair in section.pairs if single.issuperset(pair)]
    wanted = [(*pair, key) for pair in pairs for key in rows[pair.system]]
    section.tests = adjusted((found[test] for test in wanted if test in found), power)
    if untested := ", ".join(dict.fromkeys(test[0] for test in wanted if test not in found)):
        section.add_note(f"Not tested in every score: {untested}.")
    if (untested or power) and not all(result.load_statistics for result in section.results):
        section.notes.append(
            "A JSON result brings its own tests alone, and no power. Score systems together to test them all."
        )


def _usual_reference(section: Section, statistics: Mapping[StoredResult, Statistics]) -> str | None:
    """Return the first system that has statistics, if another has too; else whom a result tested against."""
    rows = [section.row_names[result, name] for result in statistics for name in result.systems]
    if len(set(rows)) > 1:
        return rows[0]
    chosen = [section.row_names.get((result, result.reference)) for result in section.results if result.tests]
    return min(filter(None, chosen), key=section.baselines.__contains__, default=None)


def _stored_tests(section: Section) -> Iterator[PairedTest]:
    """Yield each result's own tests under the section's names, both ways round."""
    keys = {heading: key for key, heading in section.headings.items()}
    for result in reversed(section.results):
        for test in result.tests:
            system, against = (section.row_names.get((result, name)) for name in (test.system, test.against))
            if system and against and (key := keys.get(result.headings[test.key])):
                # Subtracting from 0 gives no negative zero.
                turned = [0 - end for end in reversed(test.interval)]
                yield replace(test, system=system, against=against, key=key)
                yield PairedTest(against, system, key, 0 - test.difference, turned, test.p, test.p)


def _checked_statistics(
    section: Section, loaders: Mapping[StoredResult, Loader]
) -> Iterator[tuple[StoredResult, Statistics]]:
    """Yield statistics under the section's keys. A result whose statistics cannot be had stays untested."""
    metrics, first_ids = {heading.metric.name for heading in section.headings.values()}, None
    for result, load in loaders.items():
        try:
            loaded, sample, ids = load(metrics)
            scored = [replace(one, headings=section.headings) for one in loaded if one.metric.name in metrics]
            first_ids = first_ids or ids
            if ids != first_ids:
                raise InputError("Its examples' ids differ from those of the results before it.")
            if not all(_gives_its_scores(result, one) for one in scored):
                raise InputError("Its files no longer give the scores in its result. Run its command again.")
            yield result, Statistics(scored, sample, ids)
        except (InputError, MissingExtraError) as error:
            skip = option_text("tests", False)
            warn(f"{result.path} has no paired tests. {error} To do without tests, give {skip}.")


def _gives_its_scores(result: StoredResult, scored: Scored) -> bool:
    try:
        return all(
            math.isclose(stored[scored.headings[key]].value, score, abs_tol=_SAME_SCORE)
            for name, stored in result.systems.items()
            for key, score in scored.scores(total(scored.rows[name]), len(scored.rows[name])).items()
            if scored.headings[key] in stored
        )
    except (LookupError, ValueError):
        return False


def _new_tests(section: Section, statistics: Mapping[StoredResult, Statistics]) -> Iterator[PairedTest]:
    """Whichever result comes first, all are tested with the same groups, resamples and seed."""
    metrics = [scored.metric for own in statistics.values() for scored in own.scored]
    if not metrics:
        return
    resamples, seed = max(metric.resamples for metric in metrics), min(metric.seed for metric in metrics)
    samples = [own.sample for own in statistics.values()]
    sample = min(samples, key=lambda own: own.draws)
    if len({None if own.groups is None else own.groups.tobytes() for own in samples}) > 1:
        section.add_note(
            "The results differ in their groups, as their signatures show. Each score keeps the interval of "
            "its own result, and the tests take the fewest groups."
        )
    if resamples and sample.caution:
        section.add_note(sample.caution)
    # Rows can be paired if they have the same columns, which a metric's name and its own scores tell.
    by_columns: dict[tuple[str, ...], Scored] = {}
    for (result, name), row in section.row_names.items():
        for one in statistics[result].scored if result in statistics else ():
            if name in one.rows:
                metric = replace(one.metric, resamples=resamples, seed=seed, details=True)
                columns = (metric.name, *metric.scores(total(one.rows[name]), sample.size))
                together = by_columns.setdefault(columns, Scored(metric, {}, section.headings))
                together.rows.setdefault(row, one.rows[name])
    yield from tests_of(list(by_columns.values()), sample, section.pairs)
