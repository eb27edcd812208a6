"""What a report says in each case. Markdown stands for all formats, which share their wording."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from report.examples import HOST, SHARES, around, changed, inconclusive, job, ladder, run
from specmonkey.analysis import wording
from specmonkey.analysis.estimates import BesideUpstream
from specmonkey.records import Interval
from specmonkey.report.formats import markdown
from specmonkey.report.run import compose


def text(*jobs, **fields):
    return markdown.render(compose(*run(*jobs, **fields)), "chart.svg").replace("\\", "")


def alerts(*jobs, **fields):
    return [alert.text for alert in compose(*run(*jobs, **fields)).alerts]


def bars(example):
    (panel,) = compose(*run(example)).headline.panels
    return {bar.label: bar for group in panel.groups for bar in group}


@pytest.mark.parametrize(
    ("example", "claim"),
    [
        (
            job(),
            "the default preset, hardened, adds 6.0% to the run time (95% interval 5.5 to 6.5); "
            "turning on 6 mitigations adds 29.7% to the run time (95% interval 28.5 to 30.9), "
            "and the largest cost is that of SSBD",
        ),
        (
            job(shares={"ssbd": 3.0, "index_masking": 2.5}, arms={}),
            "turning on 2 mitigations adds 5.5% to the run time (95% interval 4.3 to 6.7)",
        ),
        (
            job(shares={"ssbd": 0.25}, arms={"upstream": 5.0, "mine": 0.25}),
            "the upstream preset adds 5.0% to the run time (95% interval 4.5 to 5.5); "
            "turning on SSBD has no detectable cost (under 1.5%); "
            "mine has no detectable cost (under 0.8%)",
        ),
        (
            job(shares={"ssbd": 1.0, "index_masking": -0.25}, arms={}),
            "turning on 2 mitigations has no detectable cost (under 2.0%), "
            "though a cost shows for SSBD",
        ),
        (
            job(shares={}, arms={"mine": -2.0, "strict": 9.0}),
            "mine takes 2.0% off the run time (95% interval 1.5 to 2.5); "
            "the strict preset adds 9.0% to the run time (95% interval 8.5 to 9.5)",
        ),
    ],
)
def test_opens_with_the_answer(example, claim):
    assert text(example).splitlines()[0] == f"On Octane 2 in the patched shell, {claim}."


def test_the_default_preset_leads_the_chart_and_the_tables():
    first = next(iter(bars(job()).values()))
    assert (first.label, first.strong) == ("Preset hardened", True)
    chapter = compose(*run(job())).chapters[0]
    assert chapter.digest[0].rows[0].label == "Preset hardened"
    assert chapter.sections[0].title == "Hardened beside upstream"


def test_tables_hold_the_estimates():
    report = text(job())
    for expected in (
        "| Index masking | +3.1% | 2.6 to 3.6 |",
        "| Value masking | no detectable cost (under 0.2%) | −0.8 to 0.2 |",
        "| **All together** | **+29.7%** | **28.5 to 30.9** |",
        "The interaction is +4.0 points (95% interval 2.5 to 5.5): together they cost more",
        "Hardened costs less than upstream: the difference is −2.0 points",
        "0.75 times upstream's (95% interval 0.69 to 0.81)",
        "| SSBD | +19.0 | +20.0 | +21.0 | +22.0 | +23.0 | +21.2 |",
        "| deltablue | +1.0 | +1.4 | +0.1 | −0.1 | +0.5 | **+7.0** | **+2.7** | +2.0 |",
        "It measured +0.1% (95% interval −0.4 to 0.6). That interval contains 0",
        "Design: factorial",
        "Schedule: interleaved",
        "Sequences: hardened",
        HOST.cpu,
    ):
        assert expected in report
    assert alerts(job()) == []


@given(st.floats(-50, 50), st.floats(0, 10))
def test_a_cost_never_reads_as_zero_and_its_bound_holds(value, half_width):
    interval = around(round(value, 5), round(half_width, 5))
    cost = wording.cost(interval)
    figure = float(re.search(r"[\d.]+(?=%)", cost)[0])
    assert figure > 0
    assert cost.startswith("no detectable cost") != interval.excludes_zero
    if interval.excludes_zero:
        assert figure == pytest.approx(abs(interval.value), abs=0.0501)
        assert cost[0] == ("+" if value > 0 else "−")
    else:
        assert figure >= interval.high - 1e-9


def test_a_bound_near_zero_keeps_its_side():
    assert wording.bounds(Interval(value=0.5, low=-0.004, high=1.0)) == "−0.004 to 1.0"


@pytest.mark.parametrize("design", ["factorial", "ladder"])
def test_shares_that_add_up_are_stacked(design):
    assert bars(job(design=design))["All together"].segments == SHARES


@pytest.mark.parametrize("design", ["solo", "leave-one-out"])
def test_costs_that_do_not_add_up_are_not_stacked(design):
    example = job(design=design, estimates={"total": around(40.0)})
    assert bars(example)["All together"].segments == {"total": 40.0}
    assert "do not add up" in text(example)


def test_tiers_are_summed_in_the_headline_and_split_below():
    tiers = {"baseline.index_masking": 1.0, "ion.index_masking": 2.0, "ssbd": 9.0}
    sums = {"index_masking": around(3.0, 0.7)}
    example = job(shares=tiers, estimates={"tier_sums": sums})
    assert bars(example)["All together"].segments == {"index_masking": 3.0, "ssbd": 9.0}
    assert "| Index masking | +3.0% | 2.3 to 3.7 |" in text(example)
    assert "| Index masking (Ion) | +2.0% | 1.5 to 2.5 |" in text(example)


def test_solo_tiers_are_not_summed():
    tiers = {"baseline.index_masking": 1.0, "ion.index_masking": 2.0}
    sums = {"index_masking": around(3.0)}
    drawn = bars(job(design="solo", shares=tiers, arms={}, estimates={"tier_sums": sums}))
    assert list(drawn) == ["All together", "Index masking (Baseline)", "Index masking (Ion)"]


def test_what_cannot_be_measured_has_a_reason_and_no_bar():
    missing = {"ssbd": "the kernel refuses", "hardened": "no patches", "tiers": "no switch"}
    example = job(shares={"index_masking": 2.0}, arms={"upstream": 3.0}, unmeasurable=missing)
    assert "| SSBD | not measurable here: the kernel refuses |" in text(example)
    assert "| Preset hardened | not measurable here: no patches |" in text(example)
    assert "| Split by tier | not measurable here: no switch |" in text(example)
    assert list(bars(example)) == ["Preset upstream", "Preset hardened", "Index masking", "SSBD"]
    assert (bars(example)["SSBD"].text, bars(example)["SSBD"].segments) == (
        "not measurable here",
        {},
    )


def test_an_undetected_difference_claims_no_winner():
    unclear = BesideUpstream(difference=around(-0.2), ratio=None)
    report = text(job(estimates={"comparison": unclear}))
    assert "Hardened cannot be told from upstream" in report
    assert "There is no ratio" in report


@pytest.mark.parametrize(
    ("venue", "patched", "title"),
    [
        ("firefox", False, "Octane 2 in stock Firefox"),
        ("shell", False, "Octane 2 in the stock shell"),
        ("firefox", True, "Octane 2 in patched Firefox"),
        ("command", False, "Octane 2"),
    ],
)
def test_names_a_stock_engine(venue, patched, title):
    report = text(job(venue=venue, patched=patched))
    assert report.startswith(f"On {title}, ")
    assert ("stock" in report) == ("stock" in title)


@pytest.mark.parametrize(
    ("estimates", "fields", "warning"),
    [
        ({"control": around(-1.0)}, {}, "the control failed"),
        ({"failed": {"zlib": "it hung"}}, {}, "1 test failed, and no figure includes zlib"),
        ({}, {"finished": False}, "unfinished"),
        ({}, {"precision": 0.25}, "±0.25 points was not reached"),
        (
            {},
            {"host": changed(HOST, always_restricted=["store_bypass"])},
            "SSBD was on in every arm, the baseline included",
        ),
    ],
)
def test_warns(estimates, fields, warning):
    (alert,) = alerts(job(estimates=estimates), **fields)
    assert warning in alert


def test_warns_that_one_round_understates_the_interval_of_ssbd():
    (alert,) = alerts(job(estimates={"rounds": 1}))
    assert "may be too narrow" in alert
    assert alerts(job(shares={"index_masking": 2.0}, estimates={"rounds": 1})) == []


def test_only_a_job_that_fell_short_of_the_precision_gets_a_warning():
    (alert,) = alerts(job(), inconclusive(), precision=2.0)
    assert alert.startswith("slow.js in the patched shell: the precision of ±2 points was not")


def test_names_the_tests_left_out():
    report = text(job(workload={"skipped": {"a": "no file"}}, estimates={"failed": {"b": "NaN"}}))
    assert "- a: skipped: no file" in report
    assert "- b: failed: NaN" in report


def test_a_score_is_official_only_with_no_reason_against_it():
    assert "### Official score" in text(job(schedule="official"))
    failed = text(job(schedule="official", estimates={"failed": {"zlib": "it hung"}}))
    assert "### Unofficial score" in failed
    assert "--schedule official" not in failed
    interleaved = text(job(workload={"unofficial": ["the arms took turns"]}))
    assert "- the arms took turns" in interleaved
    assert "--schedule official" in interleaved


def test_an_octane_ladder_stands_beside_the_published_cpus():
    report = text(ladder(unmeasurable={"ssbd": "the kernel refuses"}))
    assert (
        "| **2.4** | **3.3** | **1.1** | **not measured** | **not measured** | **6.8** |" in report
    )
    assert "| AMD Zen 3 | 5.8 | 5.5 | 0.9 | 0.1 | 16.2 | 28.5 |" in report
    assert len(re.findall(r"^\| (?:Intel|AMD) ", report, re.M)) == 8
    for expected in ("Behrens, Belay and Kaashoek", "in the shell", "SSBD is not measurable here"):
        assert expected in report
    assert "Behrens" not in text(job()) + text(ladder("jetstream"))


def test_one_test_has_no_heat_map_or_spread():
    report = text(job(tests=["mine.js"]))
    assert "Cost by test" not in report
    assert "Spread" not in report


def test_an_inconclusive_job_shows_no_figure_and_spoils_no_other():
    report = compose(*run(inconclusive(), job()))
    assert report.answers[0] == (
        "slow.js in the patched shell is inconclusive: only 1 round is complete."
    )
    assert "29.7%" in report.answers[1]
    assert [section.title for section in report.chapters[0].sections] == ["How it was measured"]
