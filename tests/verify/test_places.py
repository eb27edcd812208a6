"""Every line of the engine that asks for the policy is reached by a case of the corpus."""

import re
import subprocess
from pathlib import PurePath

import pytest

from specmonkey.verify.results import Verification

# Functions with a place that no case can reach, each with the reason.
EXEMPT = {
    "MacroAssembler::branchTestObjClass": "nothing calls it with the class in a register",
    "MacroAssembler::loadInlineStringChars": "nothing calls it",
    "JitRuntime::generateBaselineInterpreterEntryTrampoline": "only a flag for profilers emits it",
    "CodeGenerator::visitInlineArgumentsSlice": "a slice's start is constant only if its count is",
}

ASKS = r"SPECTRE_(POLICY|POISON\w*|FENCE(_\w+)?)\(|spectrePolicy\(\)|^ +(FENCE|POISON\w*)\("
# Comments, macros' definitions, and assertions, which a release build leaves out.
NEVER_RUNS = re.compile(r"\s*(//|/?\*\s|#|MOZ_ASSERT)")
DEFINITION = re.compile(r"\w[^(;]*?([\w:~]+)\(")


def function_around(file, number):
    above = file.read_text().splitlines()[:number]
    return next((found[1] for line in reversed(above) if (found := DEFINITION.match(line))), "")


@pytest.fixture(scope="module")
def unreached(source_tree, corpus_run, verify):
    """The function and the text of each such line that no case reaches."""
    command = ["grep", "-rnE", "--include=*.cpp", "--include=*.h", ASKS, "js/src"]
    found = subprocess.run(command, cwd=source_tree, capture_output=True, text=True).stdout
    assert found, f"{source_tree} is not a patched tree"
    unboxing = verify("--json", "--kinds", "unbox-object", "--preset", "hardened+unbox_masking")
    runs = [*corpus_run.results, *Verification.model_validate_json(unboxing.stdout).results]
    reached = {place for run in runs if run.summary for place in run.summary.places}
    return [
        (function_around(source_tree / file, int(number)), text.strip())
        for file, number, text in (line.split(":", 2) for line in found.splitlines())
        if not NEVER_RUNS.match(text) and place_of(file, int(number), text) not in reached
    ]


def place_of(file, number, text):
    """A macro's call that goes on in the next line is recorded there."""
    goes_on = "SPECTRE_POISON" in text and text.endswith(",")
    return f"{PurePath(file).name}:{number + goes_on}"


def test_every_place_is_reached_but_for_one_in_each_exempt_function(unreached):
    assert sorted(function for function, _ in unreached) == sorted(EXEMPT), unreached
