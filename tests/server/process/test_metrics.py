from hypothesis import given
from hypothesis import strategies as st
from prometheus_client import CollectorRegistry, Histogram, generate_latest

from server.process import metrics


@given(st.lists(st.floats(0, 3) | st.sampled_from(metrics._BUCKETS)))
def test_timings_read_as_the_librarys_histogram_does(values):
    ours, theirs = CollectorRegistry(), CollectorRegistry()
    timings = metrics.Timings("move", "Moves", ours)
    histogram = Histogram(
        "four_colors_move_seconds", "Moves", buckets=metrics._BUCKETS, registry=theirs
    )
    for value in values:
        timings.observe(value)
        histogram.observe(value)
    expected = [line for line in generate_latest(theirs).splitlines() if b"_created" not in line]
    assert generate_latest(ours).splitlines() == expected
