"""Intervals and paired tests, against values worked out apart from this code."""

import pytest

import thinktwice as tt
from thinktwice.measure import Mean, Paired, Rate, wilson


@pytest.mark.parametrize(
    ("hits", "n", "interval"),
    [
        (81, 263, (0.2553, 0.3662)),
        (0, 20, (0, 0.1611)),
        (20, 20, (0.8389, 1)),
        (1, 29, (0.0061, 0.1718)),
        (0, 0, (0, 1)),
    ],
)
def test_wilson(hits, n, interval):
    assert wilson(hits, n) == pytest.approx(interval, abs=1e-4)


def test_more_hits_than_items_is_refused():
    with pytest.raises(tt.ThinkTwiceError):
        wilson(3, 2)


def test_unscored_items_are_counted_apart():
    assert repr(Rate.of([True, False, "blocked", True, "blocked"])) == "2/3 = 67% (21% to 94%); unscored: 2 blocked"
    assert repr(Rate.of(["truncated"])) == "no score; unscored: 1 truncated"
    assert Rate.of([]).value is None


def test_a_means_interval_is_near_two_standard_errors_and_ignores_order():
    mean = Mean.of([0, 10] * 50 + ["truncated"])
    assert (mean.value, mean.n, mean.unscored) == (5, 100, {"truncated": 1})
    assert mean.interval == pytest.approx((4.02, 5.98), abs=0.15)
    assert mean.interval == Mean.of([0] * 50 + [10] * 50).interval
    assert Mean.of([3]).interval is None
    assert (Mean.of([9, 9, 9]).interval, repr(Mean.of([9, 9, 9]))) == (None, "9.0 (n = 3)")


def test_pairs_leave_out_what_either_side_could_not_score():
    assert Paired.of([True, True, False, "blocked", 2.5], [False, True, True, True, "truncated"]) == Paired(1, 1, 1)


@pytest.mark.parametrize(("a", "b", "p"), [(6, 0, 2 / 64), (1, 9, 22 / 1024), (4, 4, 1), (0, 0, 1), (2000, 0, 0)])
def test_the_exact_sign_test(a, b, p):
    assert Paired(a, b, 50).p_value == pytest.approx(p)
