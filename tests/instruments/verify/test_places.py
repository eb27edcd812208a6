"""Every site of the engine, a line that hardens code, is reached by a case of the corpus.

The lines are found in the tree that the shell was built from, so none is written down here.
"""

import itertools
import re
import subprocess

import pytest

from instruments.examples import verified

# Functions with a place that no case can reach, each with the reason.
EXEMPT = {
    "MacroAssembler::branchTestObjClass": "nothing calls it with the class in a register",
    "MacroAssembler::loadInlineStringChars": "nothing calls it",
    "JitRuntime::generateBaselineInterpreterEntryTrampoline": "only a flag for profilers emits it",
    "CodeGenerator::visitInlineArgumentsSlice": "a slice's start is constant only if its count is",
}

ASKS = r"SPECTRE_(POLICY|POISON\w*|FENCE(_\w+)?)\(|(Begin|Note)Site\(|^ +(FENCE|POISON\w*)\("
# Comments, macros' definitions, and assertions, which a release build leaves out.
NEVER_RUNS = re.compile(r"\s*(//|/?\*\s|#|MOZ_ASSERT)")
# It is given its caller's line.
PASSES_PLACE_ON = re.compile(r"\bplace\)")
DEFINITION = re.compile(r"\w[^(;]*?([\w:~]+)\(")


def function_of(lines_above):
    return next(
        (found[1] for line in reversed(lines_above) if (found := DEFINITION.match(line))), ""
    )


def asks_in(file):
    """The place, the function and the text of each. A call is recorded where it ends."""
    lines = file.read_text().split("\n")
    for index, line in enumerate(lines):
        if (ask := re.search(ASKS, line)) and not NEVER_RUNS.match(line):
            rest = "\n".join(lines[index:])[ask.start() :].partition("(")[2]
            depths = itertools.accumulate((c == "(") - (c == ")") for c in rest)
            end = next(at for at, depth in enumerate(depths) if depth < 0)
            number = index + 1 + rest.count("\n", 0, end)
            if not PASSES_PLACE_ON.search(rest[: end + 1]):
                yield f"{file.name}:{number}", function_of(lines[: index + 1]), line.strip()


@pytest.fixture(scope="module")
def unreached(source_tree, corpus_run, verify):
    """The function and the text of each such line that no case reaches."""
    command = ["grep", "-rlE", "--include=*.cpp", "--include=*.h", ASKS, "js/src"]
    found = subprocess.run(command, cwd=source_tree, capture_output=True, text=True).stdout
    files = [source_tree / name for name in found.splitlines() if "/observer/" not in name]
    assert files, f"{source_tree} is not a patched tree"
    assert len({file.name for file in files}) == len(files), "a place has no folder in the log"
    unboxing = verified(verify, "--kinds=unbox-object", "--preset=hardened+unbox_masking")
    runs = [*corpus_run.results, *unboxing.results]
    reached = {place for run in runs if run.summary for place in run.summary.places}
    asks = (ask for file in files for ask in asks_in(file))
    return [(function, text) for place, function, text in asks if place not in reached]


def test_every_place_is_reached_but_for_one_in_each_exempt_function(unreached):
    assert sorted(function for function, _ in unreached) == sorted(EXEMPT), unreached
