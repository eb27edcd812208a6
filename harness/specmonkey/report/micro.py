"""What the report of `specmonkey micro` says."""

from collections.abc import Callable, Iterator, Sequence

from specmonkey.analysis import wording
from specmonkey.analysis.wording import ratio_with_bounds
from specmonkey.grouping import collected
from specmonkey.micro.costs import Price, UnitCosts, UseCost
from specmonkey.micro.explanation import Explanation, Prediction
from specmonkey.micro.findings import Agreement, Findings
from specmonkey.plan.model import CONTROL
from specmonkey.printable import counted
from specmonkey.records import Interval
from specmonkey.records.micro import MODES, MicroRun
from specmonkey.report import host
from specmonkey.report.document import (
    Alert,
    Bar,
    Bullets,
    Chapter,
    Facts,
    Figure,
    Panel,
    Paragraph,
    Report,
    Row,
    Section,
    Sheet,
    SheetRow,
    Table,
)

_COLUMNS = ("use", "mode", "value", "low", "high", "unit", "note")
_MODE_TITLES = [mode.title() for mode in MODES]
_MODES_MEAN = (
    "Latency is what a use adds to a chain of steps that wait for one another. Throughput is "
    "what it adds among steps that do not. In parentheses: 95% intervals."
)
_VERDICTS = {"within": "meets it", "above": "above it", "below": "below it"}


def compose(run: MicroRun, findings: Findings) -> Report:
    costs, agreement = findings.costs, findings.agreement
    return Report(
        title="The cost of one use of each mitigation",
        answers=[
            f"The cost of one use of each mitigation on {run.host.cpu}, in {_unit(costs)}.",
            *map(_explained, findings.explanations),
            *([_agreed(agreement)] if agreement else []),
        ],
        byline=host.byline(run),
        alerts=[Alert(warning) for warning in findings.warnings],
        headline=_masks(costs),
        caption=_MODES_MEAN,
        chapters=[
            _unit_costs(run, costs),
            *map(_explanation, findings.explanations),
            *([_agreement(agreement, costs)] if agreement else []),
            host.chapter(run),
        ],
        sheet=Sheet(_COLUMNS, list(_sheet_rows(costs))),
        command="micro DIR",
    )


def _unit(costs: UnitCosts) -> str:
    return f"cycles by {'the counter' if costs.cycles_from == 'counter' else 'a calibrated clock'}"


def _label(use: UseCost) -> str:
    return f"{use.title}: {use.codegen}" if use.codegen else use.title


def _masks(costs: UnitCosts) -> Figure:
    groups = collected(
        (use.title, use) for use in costs.uses.values() if use.codegen and use.prices
    )

    def bar(use: UseCost, cycles: Interval) -> Bar:
        label = _label(use).replace("Shape guard", "Guard")
        return Bar(label, ratio_with_bounds(cycles), {use.codegen or "": cycles.value}, cycles)

    return Figure(
        description="The cycles that one use of each mask adds in Ion",
        axis=f"Extra {_unit(costs)}",
        panels=[
            Panel(
                [[bar(use, use.prices[mode].cycles) for use in uses] for uses in groups.values()],
                mode.title(),
            )
            for mode in MODES
        ],
    )


def _by_use(uses: Sequence[UseCost], cell: Callable[[Price], str]) -> Table:
    rows = [
        Row(_label(use), remark=wording.not_measurable(use.unmeasurable))
        if use.unmeasurable
        else Row(_label(use), [cell(use.prices[mode]) for mode in MODES])
        for use in uses
    ]
    return Table(["One use", *_MODE_TITLES], rows)


def _poisons(price: Price) -> str:
    found = (f"{p.per_step:g} {p.instruction} in {p.op}" for p in price.poisons or ())
    return ", ".join(found) or "no poison"


def _unit_costs(run: MicroRun, costs: UnitCosts) -> Chapter:
    uses = list(costs.uses.values())
    cycles = _by_use(uses, lambda price: ratio_with_bounds(price.cycles))
    poisons = _by_use([use for use in uses if use.codegen], _poisons)
    priced = Paragraph("What a step of each mask's kernels executes, by the shell's counter:")
    source = "Cycles are from the CPU's counter"
    if run.no_counter:
        source = (
            f"There is no cycle counter here ({run.no_counter}), so cycles are CPU time over that "
            "of an addition"
        )
    clock = Paragraph(
        f"{source}. The CPU ran at {costs.gigahertz.value:.2f} GHz, and a multiplication took "
        f"{ratio_with_bounds(costs.multiply_cycles)} cycles."
    )
    bases = _by_use(
        [use for name, use in costs.uses.items() if name != CONTROL],
        lambda price: ratio_with_bounds(price.base_cycles) if price.base_cycles else "none",
    )
    method = {
        "Engine": run.engine.title,
        "Binary's SHA-256": run.engine.digest,
        "Size": f"{costs.rounds} rounds in {run.seconds:.0f} s, with seed {run.seed}",
    }
    steps = Bullets(list(dict.fromkeys(f"{use.title}. {use.description}." for use in uses)))
    return Chapter(
        f"One use, in {_unit(costs)}",
        [
            Section("Cycles", [cycles, clock]),
            Section("What was priced", [steps, priced, poisons]),
            Section("Cycles for a step of the base", [bases]),
            Section(
                "Nanoseconds", [_by_use(uses, lambda price: ratio_with_bounds(price.nanoseconds))]
            ),
            Section("How it was measured", [Facts(method)]),
        ],
        digest=[cycles, Paragraph(_MODES_MEAN), clock, priced, poisons],
    )


def _explained(explanation: Explanation) -> str:
    whole = explanation.whole
    within = sum(prediction.verdict == "within" for prediction in explanation.tests.values())
    latency, throughput = (wording.signed(whole.predicted[mode].value) for mode in MODES)
    return (
        f"{explanation.title}, {explanation.preset}: count times unit cost gives {throughput}% at "
        f"throughput and {latency}% at latency. Measured: {wording.estimate(whole.measured)}. "
        f"The measured interval meets the range in {within} of "
        f"{counted(len(explanation.tests), 'test')}."
    )


def _prediction(label: str, prediction: Prediction, *, strong: bool = False) -> Row:
    figures = (*(prediction.predicted[mode] for mode in MODES), prediction.measured)
    cells = [
        f"{prediction.poisons:,}",
        *map(wording.percent_with_bounds, figures),
        _VERDICTS[prediction.verdict],
    ]
    return Row(label, cells, strong=strong)


def _explanation(explanation: Explanation) -> Chapter:
    tests = Table(
        ["Test", "Poisons", *(f"At {mode}" for mode in MODES), "Measured", "The range"],
        [
            *(_prediction(test, prediction) for test, prediction in explanation.tests.items()),
            _prediction("All", explanation.whole, strong=True),
        ],
    )
    kinds = Table(
        ["Op", "Poisons", *(f"{title}, ns" for title in _MODE_TITLES)],
        [
            Row(
                kind.op or "All others, at the masks' mean",
                [
                    f"{kind.poisons:,}",
                    *(ratio_with_bounds(kind.nanoseconds[mode]) for mode in MODES),
                ],
            )
            for kind in explanation.kinds
        ],
    )
    meaning = Paragraph(
        "Extra time over off if every poison in the timed work cost its latency, or its "
        "throughput. Neither is a bound: code size, spilled registers and lost speculation are "
        "in no unit cost, and a CPU that waits for memory may run a poison for nothing."
    )
    return Chapter(
        f"Count times unit cost: {explanation.title}, {explanation.preset}",
        [Section("By test", [tests, meaning]), Section("By kind of poison", [kinds])],
        digest=[tests, kinds],
    )


def _agreed(agreement: Agreement) -> str:
    differing = sum(pair.verdict == "differ" for pair in agreement.pairs)
    if differing:
        return f"The two runs differ on {differing} of {len(agreement.pairs)} figures."
    return f"The two runs agree on all {len(agreement.pairs)} figures."


def _agreement(agreement: Agreement, costs: UnitCosts) -> Chapter:
    rows = [
        Row(
            f"{_label(costs.uses[pair.use])}, {pair.mode}",
            [ratio_with_bounds(pair.this), ratio_with_bounds(pair.other), pair.verdict],
            strong=pair.verdict == "differ",
        )
        for pair in agreement.pairs
    ]
    table = Table(["Cycles", "This run", "The other", "Verdict"], rows)
    return Chapter("Against another run", [Section("Each figure", [table])], digest=[table])


def _sheet_rows(costs: UnitCosts) -> Iterator[SheetRow]:
    for name, use in costs.uses.items():
        if use.unmeasurable:
            yield {"use": name, "note": wording.not_measurable(use.unmeasurable)}
        for mode, price in use.prices.items():
            row = {"use": name, "mode": mode}
            yield {**row, **dict(price.cycles), "unit": "cycles", "note": costs.cycles_from}
            yield {**row, **dict(price.nanoseconds), "unit": "ns"}
