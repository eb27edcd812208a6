"""The checker has no finding on a state that no script can bring about."""

# Ion enters the spread's loop in its middle, and gets the array as it would a script's value.
SPREAD = """
const holey = [13];
holey.length = 30;
function callee(first) { with ({}) {} return first & 1; }
function spread() { return callee(...holey); }
with ({}) {}
for (let n = 0; n < 100; n++) assertEq(spread(), 1);
"""


def test_the_array_that_a_spread_fills_is_not_swapped(check):
    done = check(SPREAD)
    assert done.returncode == 0, done.stdout
