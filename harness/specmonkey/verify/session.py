"""Joins the stages of one `specmonkey verify`: choose, build, run, sum up."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from specmonkey import build, catalogue, names
from specmonkey.records.matrix import Bounds, Matrix
from specmonkey.runners.shell import Shell
from specmonkey.runners.shell.script import Script
from specmonkey.runners.workspace import open_workspace
from specmonkey.scripts import jit_tests, workloads
from specmonkey.scripts.interruption import Interruption
from specmonkey.suites.lookup import WorkloadSpec
from specmonkey.verify import cells, corpus, coverage, folders, op_scripts
from specmonkey.verify.checker import CHECKER, Checker, options_for
from specmonkey.verify.corpus import Case
from specmonkey.verify.results import Mutation, Verification

# A sample that is larger than the suite takes all of it.
ALL_JIT_TESTS = sys.maxsize

_CORPUS_PRESETS = ("off", "upstream", "hardened")
_AUDIT_PRESET = "hardened+fences+retpoline"


@dataclass(frozen=True)
class Request:
    workloads: Sequence[str]
    tests: Sequence[str]
    # The size of the sample of jit-tests.
    jit_tests: int | None
    kinds: Sequence[str]
    # Empty for the default.
    presets: Sequence[str]
    bounds: Bounds
    mutate: bool
    engine: Path | None
    source: Path | None
    timeout: float
    jobs: int
    audit_only: bool = False
    # Whether the bounds gain non-canonical loads on a CPU that has them.
    models_this_cpu: bool = True

    @property
    def is_corpus(self) -> bool:
        return not (self.workloads or self.jit_tests)

    @property
    def subjects(self) -> list[str]:
        """What is checked, with no path of this machine."""
        if self.is_corpus:
            return list(self.kinds) or ["the corpus"]
        subjects = [Path(word).expanduser().resolve().name for word in self.workloads]
        subjects += [f"--tests {','.join(self.tests)}"] if self.tests else []
        size = "all" if self.jit_tests == ALL_JIT_TESTS else self.jit_tests
        return subjects + ([f"--jit-tests {size}"] if size else [])


def _default_presets(request: Request, has_cases: bool) -> Sequence[str]:
    if request.audit_only:
        return [_AUDIT_PRESET]
    return _CORPUS_PRESETS if has_cases and not request.mutate else ["hardened"]


def _claims_protection(preset: str) -> bool:
    prefs = catalogue.preset_changes(preset)
    is_fenced = bool(prefs.get(catalogue.FENCES)) and not catalogue.is_relaxed(prefs)
    is_hardened = prefs.items() >= catalogue.PRESETS["hardened"].items()
    return is_fenced or (is_hardened and not prefs.get(catalogue.UPSTREAM_CODEGEN))


def _own_scripts(request: Request) -> tuple[list[Case], list[Script]]:
    """The cases of the corpus that are asked for, and the runs of the ops' scripts."""
    if not request.is_corpus:
        return [], []
    op_files = op_scripts.files()
    if request.kinds:
        known = [*corpus.files(), *([op_scripts.ALL] if op_files else []), *op_files]
        named = {names.resolve(kind.removesuffix(".js"), known, "kind") for kind in request.kinds}
        ops = [name for name in op_files if named & {name, op_scripts.ALL}]
        kinds = [kind for kind in corpus.files() if kind in named]
        cases = corpus.load_corpus(kinds) if kinds else []
    else:
        ops = [] if request.mutate or request.audit_only else list(op_files)
        cases = corpus.load_corpus()
    return cases, [run for name in ops for run in op_scripts.scripts_of(name, op_files[name])]


def _others_scripts(
    request: Request, choices: Sequence[WorkloadSpec], shell: Shell
) -> Iterator[Script]:
    for choice in choices:
        folder = choice.path
        if folder and folder.is_dir() and not request.tests and not jit_tests.tree_of(folder):
            entries = [folder / test for test in choice.tests]
            yield from folders.scripts_under(folder, entries, shell)
        else:
            yield from workloads.scripts_of(choice, shell, request.source, quick=True)
    if request.jit_tests:
        tree = build.ensure_source(request.source)
        yield from jit_tests.sample(tree, request.jit_tests, request.bounds.seed, shell.path)


def run(request: Request, interruption: Interruption | None = None) -> Verification:
    """Once scripts run, `interruption` is deferred, and ends them with what they have."""
    interruption = interruption or Interruption()
    # All that can be refused without a build is refused first.
    cases, op_runs = _own_scripts(request)
    choices = workloads.choose_workloads(request.workloads, request.tests)
    presets = list(request.presets or _default_presets(request, bool(cases)))
    # The corpus is meant to have findings under the weaker presets.
    judges_all = len(presets) == 1 or not cases or request.audit_only
    judged = [preset for preset in presets if judges_all or _claims_protection(preset)]
    with_ops = presets if request.kinds else list(filter(_claims_protection, presets))
    audited = [
        preset
        for preset in presets
        if request.audit_only or catalogue.has_heavy_option(catalogue.preset_changes(preset))
    ]

    path = request.engine or build.ensure_shell(request.source).path
    with open_workspace() as workspace:
        bounds = request.bounds
        shell = CHECKER.probe(path, workspace, options_for(bounds))
        if request.models_this_cpu and shell.needs_unbox_masking(workspace.environment):
            bounds = bounds.model_copy(update={"noncanonical_loads": True})
        scripts = [script for case in cases for script in case.scripts()]
        scripts += _others_scripts(request, choices, shell)
        tasks = [(script, preset) for preset in presets for script in scripts]
        tasks += [(script, preset) for preset in with_ops for script in op_runs]
        checker = Checker(
            shell, workspace, bounds, request.mutate, request.timeout, request.jobs, interruption
        )
        interruption.defer()
        results = [] if request.audit_only else checker.check(tasks)
        audits = checker.audit([*scripts, *op_runs], audited) if audited else []
    results = folders.less_those_loaded(results, scripts)
    audits = folders.less_those_loaded(audits, scripts)

    matrix = None
    if cases and not request.audit_only:
        matrix = Matrix(
            specmonkey_version=version("specmonkey"),
            engine=shell.identity,
            bounds=bounds,
            presets=presets,
            rows=[row for case in cases for row in cells.rows_of(case, results, presets, judged)],
        )
    counted = [result for result in results if result.preset in (judged or presets)]
    met = {op for result in counted if result.summary for op in result.summary.ops}
    return Verification(
        engine=shell.identity,
        bounds=bounds,
        presets=presets,
        judged=judged,
        results=results,
        matrix=matrix,
        mutation=Mutation.of(results) if request.mutate else None,
        audits=audits,
        coverage=coverage.by_family(met) if results else {},
        interrupted=interruption.happened,
    )
