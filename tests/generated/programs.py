"""Makes a small deterministic program from a seed.

Its hot function is warmed until Ion has it, then meets operands that fail its guards and bounds
checks. To write one out, from `tests/`: `python -m generated.programs SEED > program.js`.
"""

import argparse
import json
import os
import random
import re
import string
from pathlib import Path
from typing import NamedTuple

from generated import grammar

RUNTIME = Path(__file__).with_name("runtime.js")
TOPICS = [
    *["objects"] * 5,
    *["arrays", "typed", "strings", "calls", "allocation", "regexps", "wasm"] * 2,
    *["views", "arguments", "collections"],
]
# These throw at a bad index or cast, which would hide all that the call has computed.
THROWING_TOPICS = ("views", "wasm")
WARM_UP_CALLS = 34


def standalone(seed):
    return f"{RUNTIME.read_text()}\n{program(seed)}"


def program(seed):
    """Needs runtime.js. Programs of different seeds can share a global."""
    return Writer(seed).program()


def batch(texts):
    """One script that runs many programs, given by seed. Each is a script named for its seed."""
    scripts = (
        f'evaluate({json.dumps(text)}, {{ fileName: "seed-{seed}.js" }});\n'
        for seed, text in texts.items()
    )
    return RUNTIME.read_text() + "".join(scripts)


class Place(NamedTuple):
    """Where a statement stands: how deep, how it can leave its function, and where else to go."""

    depth: int
    leave: str
    jumps: tuple[str, ...] = ()

    def allowing(self, *jumps):
        return self._replace(jumps=self.jumps + jumps)


class Writer:
    def __init__(self, seed):
        self.seed = seed
        self.random = random.Random(seed)
        # The first goes by turns, so that a few seeds in a row have every topic.
        others = self.random.choices(TOPICS, k=self.random.randint(0, 2))
        self.topics = list(dict.fromkeys([TOPICS[seed % len(TOPICS)], *others]))
        self.operands = {
            name: rule for topic in self.topics for name, rule in grammar.OPERANDS[topic].items()
        }
        self.parameters = ", ".join([*self.operands, "i", "j", "n"])
        self.parts = []

    def program(self):
        top = Place(depth=0, leave="return [began, inIon(), h, x, y];")
        body = [self.statement(top) for _ in range(self.random.randint(3, 5))]
        usual = {name: self.usual_operand(name) for name in self.operands}
        usual |= {"i": self.usual_index(), "j": self.usual_index(), "n": ["2", "3"]}
        steps = [f"{{ times: {WARM_UP_CALLS} }}"]
        for _ in range(2):
            steps += [self.surprise() for _ in range(3)]
            steps += ["{ times: 12 }"]
        steps += [self.surprise() for _ in range(3)]
        text = "\n".join(
            [
                *self.parts,
                f"function hot$({self.parameters}) {{",
                "  const began = inIon();",
                "  let h = 1, k = 0, x = 0, y = 0;",
                *(f"  {statement}" for statement in body),
                f"  return [began, inIon(), h, x, y, {self.parameters}];",
                "}",
                f"exercise({self.seed}, hot$, {table(usual)}, [",
                *(f"  {step}," for step in steps),
                "]);\n",
            ]
        )
        text = self.expand(text)
        used = [self.expand(line) for name, line in grammar.GLOBALS.items() if name in text]
        return re.sub(
            r"(?<=[A-Za-z])\$(?![{\d])",
            f"_{self.seed}",
            "\n".join(["newPrototypes();", *used, text]),
        )

    def expand(self, text):
        return re.sub(
            r"(?<!\?)<(\w+)>", lambda m: self.expand(self.pick(grammar.RULES[m[1]])), text
        )

    def pick(self, choices):
        return self.random.choice(choices)

    def chance(self, probability):
        return self.random.random() < probability

    def statement(self, place):
        if place.depth < 3 and self.chance(0.45 / (1 + 2 * place.depth)):
            return self.compound(place._replace(depth=place.depth + 1))
        if place.depth and self.chance(0.2):
            return f"if (<test>) {{ {self.pick([*place.jumps * 3, place.leave])} }}"
        return self.simple()

    def compound(self, place):
        kind = self.pick(["loop"] * 4 + ["branch"] * 4 + ["block", "call", "call", "closure"])
        label = f"label{place.depth}"
        if kind == "loop":
            form = self.pick(grammar.LOOPS)
            start = "" if form.startswith("for") else "let k = 0; "
            jumps = ("break;", "continue;", f"break {label};", f"continue {label};")
            return f"{{ {start}{label}: {self.filled(form, place.allowing(*jumps))} }}"
        if kind == "branch":
            return self.filled(self.pick(grammar.BRANCHES), place)
        if kind == "block":
            inside = place.allowing(f"break {label};")
            return f"{label}: " + self.filled("{{ {0} {1} {2} }}", inside)
        if kind == "closure":
            return self.filled("(() => {{ {0} {1} }})();", Place(place.depth, "return;"))
        # One statement, so that the function is often small enough for Ion to inline.
        body = self.statement(Place(place.depth, "return h;"))
        call = f"part{string.ascii_uppercase[len(self.parts) % 26] * (1 + len(self.parts) // 26)}$"
        call += f"({self.parameters}, h, k, x, y)"
        self.parts.append(f"function {call} {{ {body} return h ^ (x === y); }}")
        return f"h = {call};"

    def filled(self, form, place):
        return form.format(*(self.statement(place) for n in range(3) if f"{{{n}}}" in form))

    def simple(self):
        topic = self.pick(self.topics)
        if self.chance(0.45):
            text = self.pick(grammar.STATEMENTS[topic])
        else:
            read = self.pick(grammar.READS[topic])
            text = self.pick([f"h = h * 31 + (({read}) | 0) | 0;", f"<out> = {read};"])
        return f"try {{ {text} }} catch {{ h ^= 9; }}" if topic in THROWING_TOPICS else text

    def usual_operand(self, name):
        if name == "p" and self.chance(0.3):
            return self.pick([["SAME"], ["SAME", "objects.literal"]])
        makers = grammar.RULES[self.operands[name]]
        variety = self.pick([1, 1, 1, 1, 2, 3, 8])
        chosen = self.random.choices(
            makers[:4] if variety < 3 and self.chance(0.7) else makers, k=variety
        )
        # Called here, a maker gives one operand that lives through all the calls.
        return [f"{maker}(0)" if self.chance(0.25) else maker for maker in chosen]

    def usual_index(self):
        indices = [str(self.random.randint(1, 4)) for _ in range(self.random.randint(1, 3))]
        return [*indices, self.pick(["-1", "8", "60"])] if self.chance(0.2) else indices

    def surprise(self):
        kind = self.pick(["index", "index", "trips", "operand", "operand", "change"])
        if kind == "change":
            change = self.pick(grammar.CHANGES[self.pick(self.topics)])
            return f"{{ times: 1, change({self.parameters}) {{ {change} }} }}"
        if kind == "operand" and self.operands:
            name = self.pick(list(self.operands))
            alias = name == "p" and self.chance(0.3)
            use = {name: ["SAME" if alias else f"<{self.operands[name]}>"]}
        elif kind == "trips":
            use = {"n": self.random.sample(["0", "5", "9", "12"], 2)}
        else:
            use = {self.pick("iij"): self.random.sample(grammar.WILD_INDICES, 2)}
        return f"{{ times: 2, use: {table(use)} }}"


def table(choices):
    return "{ " + ", ".join(f"{name}: [{', '.join(of)}]" for name, of in choices.items()) + " }"


def seed_range(text):
    match = re.fullmatch(r"(?:(\d+):)?(\d+)", text.strip())
    if not match or int(match[1] or 0) >= int(match[2]):
        raise argparse.ArgumentTypeError(f"{text!r} is neither a count nor seeds as FIRST:END")
    return range(int(match[1] or 0), int(match[2]))


def asked_seeds(default_count):
    try:
        return seed_range(os.environ.get("SPECMONKEY_TEST_PROGRAMS") or str(default_count))
    except argparse.ArgumentTypeError as error:
        raise ValueError(f"SPECMONKEY_TEST_PROGRAMS: {error}") from None


def seed_number(text):
    if not text.isdecimal():
        raise argparse.ArgumentTypeError("a seed is a whole number, 0 or more")
    return int(text)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Prints a program that runs alone in the shell.")
    parser.add_argument("seed", type=seed_number)
    print(standalone(parser.parse_args().seed), end="")
