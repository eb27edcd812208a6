"""What a driver may report, and what it is told when it may not."""

import pytest

from specmonkey.runners.protocol import WorkloadFailure, parse_sample


def test_a_part_may_be_too_short_for_the_clock():
    assert parse_sample({"time": 2, "parts": {"a": 2, "b": 0}}).parts == {"a": 2, "b": 0}


@pytest.mark.parametrize(
    ("reported", "reason"),
    [
        (5, "no positive, finite time"),
        ({"score": 1}, "no positive, finite time"),
        ({"time": 1, "score": 0}, "no positive, finite score"),
        ({"time": 1, "parts": {"a": 1, "b": -1}}, r"no usable parts\.b"),
    ],
)
def test_a_failure_names_the_value_at_fault(reported, reason):
    with pytest.raises(WorkloadFailure, match=reason):
        parse_sample(reported)
