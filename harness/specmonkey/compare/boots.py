"""Turns runs from different boots of one machine into the cumulative table."""

import math
from collections.abc import Hashable, Iterator, Sequence

from specmonkey.analysis import wording
from specmonkey.analysis.boots import Boot, Level, levels, overhead
from specmonkey.compare import platforms
from specmonkey.compare.comparison import BOOT, BootTable, Configuration, Cost
from specmonkey.compare.entries import Entry
from specmonkey.compare.platforms import boot_state, cpu_title, machine_of
from specmonkey.grouping import grouped
from specmonkey.host import command_line


def ladders(entries: Sequence[Entry]) -> Iterator[list[Entry]]:
    """Entries that did the same work on one machine, which was booted in more than one way."""
    usable = (
        e for e in entries if e.baseline and e.host.command_line is not None and not e.copy_of
    )
    for members in grouped(usable, _same_work_and_machine).values():
        if len({boot_state(entry.host) for entry in members}) > 1:
            yield members


def _same_work_and_machine(entry: Entry) -> Hashable:
    return machine_of(entry.host), entry.workload, entry.job.engine.digest, *entry.work.values()


def _configuration_of(entry: Entry) -> Hashable:
    host = entry.host
    others = platforms.surroundings(host).values()
    return boot_state(host), host.cores, tuple(host.always_restricted), *others


def boot_table(ladder: Sequence[Entry], fleet: int) -> BootTable:
    rows = sorted(
        grouped(ladder, _configuration_of).values(),
        key=lambda members: platforms.protection(members[0].host),
    )
    hosts = [members[0].host for members in rows]
    boots = [_boots(members) for members in rows]
    times = levels(boots)
    shared = set.intersection(*(set(platforms.boot_settings(host)) for host in hosts))
    found = []
    for place, host in enumerate(hosts):
        title = platforms.change_title(host, hosts[place - 1] if place else None)
        cost = _overhead(title, times[place], times[0], fleet, emulated=host.emulated)
        found.append(
            Configuration(
                title=title,
                command_line=_telling_words(host.command_line or "", shared),
                runs=[entry.run for entry in rows[place]],
                boots=len(boots[place]),
                time_ms=math.exp(times[place].mean),
                overhead=cost if place else None,
            )
        )
    return BootTable(
        workload=ladder[0].workload,
        cpu=cpu_title(hosts[0]),
        emulated=hosts[0].emulated,
        covers_boot_variance=times[0].between_boots,
        configurations=found,
    )


def _boots(members: Sequence[Entry]) -> list[Boot]:
    """Two runs in one boot are more rounds of it, and no second boot."""
    by_boot = grouped(members, lambda entry: entry.host.boot_id)
    return [[log for entry in runs for log in entry.baseline] for runs in by_boot.values()]


def _telling_words(line: str, shared: set[str]) -> str:
    own = set(command_line.settings(line)) - shared
    return " ".join(sorted(own.union(command_line.mitigation_settings(line))))


def _overhead(title: str, level: Level, reference: Level, fleet: int, *, emulated: bool) -> Cost:
    cost = Cost(name=BOOT, title=title, kind="boot")
    if emulated:
        return cost.lacking(wording.EMULATED)
    if extra_time := overhead(level, reference):
        return cost.of(extra_time, fleet)
    return cost.lacking("too few rounds to tell a cost from noise")
