import pytest

from server.process import metrics


def test_the_totals_count_moves_their_time_and_only_the_servers_own_faults():
    before = metrics.totals()
    metrics.MOVES.inc(5)
    for seconds in (0.001, 0.25, 30):  # the last is beyond every bucket
        metrics.MOVE_SECONDS.observe(seconds)
    for code in ("store_down", "too_slow", "not_your_turn"):
        metrics.REFUSALS.labels(code).inc()
    grown = [now - then for now, then in zip(metrics.totals(), before, strict=True)]
    assert grown == pytest.approx([5, 3, 30.251, 2])
