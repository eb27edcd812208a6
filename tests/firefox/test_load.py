"""When a load is over and what it cost, from pulses that are made up."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from specmonkey.runners.firefox.page_load import PATIENCE, Load, Pulse
from specmonkey.runners.protocol import WorkloadFailure

STEP = 250


def pulse(used=0, **changes):
    idle = {"pid": 1, "pids": [1], "elapsed": STEP, "is_loaded": True, "timers": []}
    return Pulse(**idle | {"is_animating": False, "has_workers": False} | changes, used=used)


def follow(pulses, then=None, patience=None):
    load = Load(patience)
    for each in itertools.chain(pulses, itertools.repeat(then or pulse(), 1000)):
        if load.ends_with(each, is_being_served=False):
            return load
    raise AssertionError("the load never ended")


SIGNS = [{"timers": [900]}, {"is_animating": True}, {"has_workers": True}, {"pids": [1, 0]}]


@given(st.sampled_from(SIGNS), st.integers(0, PATIENCE // STEP - 1), st.integers(10, 5000))
def test_the_cost_of_late_work_does_not_depend_on_the_wait(sign, steps, work):
    load = follow([pulse(8, **sign), *[pulse(**sign)] * steps, pulse(work)])
    assert (load.cost, load.doubt) == (8 + work, None)


def test_a_file_on_its_way_is_waited_for():
    load = Load()
    assert not any(load.ends_with(pulse(), is_being_served=True) for _ in range(10))


def test_light_work_that_ends_is_counted_whole():
    assert follow([pulse(8), *[pulse(2, is_animating=True)] * 20]).cost == 48


@pytest.mark.parametrize("sign", SIGNS)
def test_what_goes_on_for_ever_adds_nothing_and_is_waited_for_once(sign):
    pulses = [pulse(8, **sign), *[pulse(**sign)] * 12, pulse(300, **sign)]
    first = follow(pulses, then=pulse(1, **sign))
    assert (first.cost, first.doubt) == (308, None)
    assert first.patience_needed < PATIENCE
    assert follow(pulses, pulse(1, **sign), first.patience_needed).cost == 308


def test_a_shared_workers_process_is_counted_and_waited_for():
    page = pulse(pids=[1, 2])
    guest = {"pid": 2, "is_loaded": None}
    load = follow([page, pulse(5, timers=[3000], **guest), *[page] * 12, pulse(200, **guest), page])
    assert load.cost == 205


@pytest.mark.parametrize("delay", [5000, PATIENCE + 1])
def test_a_slow_timer_that_outlasts_the_wait_leaves_a_doubt(delay):
    assert "not timed" in follow([pulse(100)], then=pulse(timers=[delay])).doubt


def test_a_page_that_never_stops_working_fails():
    with pytest.raises(WorkloadFailure, match="still at work 30 s"):
        follow([], then=pulse(100))
