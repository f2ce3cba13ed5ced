"""The pipe's encoding, and the judge's view of whatever comes through it."""

import contextlib
import json
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from grader.engine import replies
from grader.student import wire
from grader.student.judges.choice import judge_choice
from grader.student.judges.formula import judge_formula
from grader.student.judges.function import judge_function
from grader.student.judges.number import judge_number

seeded = settings(derandomize=True, deadline=None, max_examples=300)
blocks = arrays(st.sampled_from([float, np.int64, bool]), array_shapes(min_dims=0, min_side=0))
words = st.sampled_from(
    [
        "$",
        "array",
        "dtype",
        "shape",
        "data",
        "<f8",
        "axes",
        "curves",
        "contours",
        "points",
        "levels",
        "value",
        "type",
    ]
)
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | words | blocks,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(words, inner, max_size=4),
    max_leaves=10,
)


@seeded
@given(blocks)
def test_arrays_survive(array):
    np.testing.assert_array_equal(wire.loads(wire.dumps(array.T)), array.T, strict=True)


@seeded
@given(st.binary() | anything.map(wire.dumps))
def test_any_bytes_are_decoded_or_refused(data):
    with contextlib.suppress(wire.Malformed):
        assert wire.dumps(wire.loads(data))


@pytest.mark.parametrize(
    "data",
    [
        b"[" * 1_000_000,
        b"9" * 1_000_000,
        pickle.dumps(np.ones(2)),
        b'{"$": "Portable", "name": "f", "source": "", "fixed": {}}',
        json.dumps({"$": "array", "dtype": "O", "shape": [1], "data": "AAAAAAAAAAA="}).encode(),
        json.dumps({"$": "array", "dtype": "<f8", "shape": [10**12, 0], "data": ""}).encode(),
    ],
    ids=range(6),
)
def test_dangerous_messages_are_refused(data):
    with pytest.raises(wire.Malformed):
        wire.loads(data)


@seeded
@given(anything)
def test_no_reply_upsets_a_judge_or_earns_marks(plan, received):
    value, keys = replies.value(received), plan.keys
    number = keys["variance_by_hand"]
    for verdict in (
        judge_number(number, number.variants[0], value),
        judge_choice(keys["shift_effect"], value),
        judge_formula(keys["distance_formula"], value),
    ):
        assert verdict.message
    for key in (keys["variance"], keys["plot_deviations"]):
        outcome = replies.outcome({"kind": "value", "value": received}, draws=key.draws)
        assert judge_function(key, [outcome] * len(key.calls)).fraction == 0
