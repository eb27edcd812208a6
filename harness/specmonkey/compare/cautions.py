"""Warns where runs are not comparable, or a figure is less than it seems."""

from collections.abc import Callable, Hashable, Iterator, Sequence

from specmonkey.analysis import wording
from specmonkey.analysis.wording import NAMED_AT_MOST, some
from specmonkey.compare.comparison import BootTable
from specmonkey.compare.entries import Entry
from specmonkey.compare.platforms import boot_state, cpu_title, machine_of, surroundings
from specmonkey.grouping import collected, grouped

_FLAWS: dict[str, Callable[[Entry], object]] = {
    f"No cost is given, since {wording.EMULATED}": lambda entry: entry.host.emulated,
    "Unfinished, so the figures rest on the rounds so far": lambda entry: not entry.finished,
    "Tests failed, and no figure includes them": lambda entry: entry.estimates.failed,
    "Tests can show no cost, and no figure includes them": lambda entry: (
        entry.estimates.doubtful and entry.estimates.tests
    ),
    "There are outliers among the samples": lambda entry: entry.estimates.outliers,
    "The control failed, as by chance it does in one run of twenty": lambda entry: (
        (control := entry.estimates.control) and control.excludes_zero and not entry.host.emulated
    ),
    "A copy of another run, which adds no evidence": lambda entry: entry.copy_of,
}


def about_runs(entries: Sequence[Entry], left_out: Sequence[str]) -> Iterator[str]:
    if left_out:
        yield f"Left out, as holding no run: {some(left_out)}."
    for flaw, has_it in _FLAWS.items():
        if runs := [entry.run for entry in entries if has_it(entry)]:
            yield f"{flaw}: {some(runs)}."
    unknown = [entry for entry in entries if entry.inconclusive]
    for entry in unknown[:NAMED_AT_MOST]:
        yield f"The cost of {entry.workload} in {entry.run} is unknown: {entry.inconclusive}."
    if rest := unknown[NAMED_AT_MOST:]:
        yield f"Unknown too, for the reasons in the tables: {some(entry.run for entry in rest)}."
    by_workload = grouped(entries, lambda entry: entry.workload)
    for workload, members in by_workload.items():
        yield from _about_workload(workload, members)
    if len({entry.run for entry in entries}) > 1 and len(by_workload) == len(entries):
        if any(entry.job.group for entry in entries):
            yield "Engines that took turns are matched by name, and no two runs have a match."
        else:
            yield "No two runs share a workload, so none of their figures are of the same work."


def _about_workload(workload: str, members: Sequence[Entry]) -> Iterator[str]:
    measured = [entry for entry in members if entry.baseline]
    several_cpus = len({cpu_title(entry.host) for entry in measured}) > 1
    traits = [_traits(entry, with_engine=several_cpus) for entry in measured]
    differences = []
    for name in dict.fromkeys(name for own in traits for name in own):
        known = [(own[name], e.run) for e, own in zip(measured, traits, strict=True) if name in own]
        usual, *others = sorted(collected(known).values(), key=len, reverse=True)
        if others:
            odd = some(run for group in others for run in group)
            differences.append(f"{name} ({odd} against {some(usual)})")
    if differences:
        yield f"The runs of {workload} are not comparable. They differ in {'; '.join(differences)}."


def _traits(entry: Entry, *, with_engine: bool) -> dict[str, Hashable]:
    """On one CPU, two engines are the subject. On two, neither can be told from the other."""
    job, plan = entry.job, entry.job.plan
    traits = {**entry.work, "what is on in the baseline": tuple(entry.host.always_restricted)}
    if job.venue == "command":
        traits["the program"] = job.engine.digest
    elif with_engine:
        traits["the engine, as well as the CPU"] = job.engine.digest
    if plan.factors:
        traits["the mitigations in the total"] = frozenset(map(wording.without_tier, plan.factors))
        traits["the design"] = plan.design
        traits["the instruction sequences"] = plan.codegen
    for arm in plan.featured:
        traits[f"the prefs of {arm}"] = frozenset(plan.arm(arm).prefs.items())
    return traits


def about_boots(
    entries: Sequence[Entry], tables: Sequence[tuple[Sequence[Entry], BootTable]]
) -> Iterator[str]:
    if tables:
        yield (
            "Runs from different boots were not interleaved. An overhead between boots is one of "
            "absolute times, and includes whatever else changed between them."
        )
    for ladder, table in tables:
        yield from (f"{table.workload} on {table.cpu}: {t}" for t in _about_table(ladder, table))
    placed = {id(entry) for ladder, _ in tables for entry in ladder}
    recorded = [e for e in entries if e.host.command_line is not None and not e.copy_of]
    for members in grouped(recorded, lambda entry: machine_of(entry.host)).values():
        unplaced = [entry.run for entry in members if id(entry) not in placed]
        if unplaced and len({boot_state(entry.host) for entry in members}) > 1:
            yield (
                "In no table of boots, since no other configuration of the machine has times for "
                f"the same workload, tests, engine and schedule: {some(unplaced)}."
            )


def _about_table(ladder: Sequence[Entry], table: BootTable) -> Iterator[str]:
    if not table.covers_boot_variance and not table.emulated:
        yield (
            "each configuration was booted once, so the intervals leave out how much one boot "
            "differs from the next, and may be far too narrow. Boot each three times, in turn."
        )
    hosts = [entry.host for entry in ladder]
    first = surroundings(hosts[0])
    varying = [name for name in first if any(surroundings(h)[name] != first[name] for h in hosts)]
    if any(len({h.cores for h in alike}) > 1 for alike in grouped(hosts, lambda h: h.smt).values()):
        varying.append("number of CPUs")
    interleaved = (entry.job for entry in ladder if entry.job.schedule == "interleaved")
    if len({len(job.plan.arms) for job in interleaved}) > 1:
        varying.append("number of arms that took turns")
    if varying:
        yield f"the {wording.listed(varying)} changed too, and the overheads include that."
    if hosts[0].machine_id is None:
        yield "the runs name no machine, and are taken for one because CPU and memory agree."
