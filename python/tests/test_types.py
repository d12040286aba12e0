"""Each array is int64 if the request allows it, or has the type that dtype asks for."""

import tracemalloc

import numpy as np
import pyarrow as pa
import pytest

import warpsieve as ws

HALF, TOP = 2**63, 2**64

# Each asks about a range, and gives its arrays by name.
QUESTIONS = {
    "primes": lambda *span, **options: {"primes": ws.primes(*span, **options)},
    "twins": lambda *span, **options: {"twins": ws.primes(*span, tuplet=2, **options)},
    "chunks": lambda *span, **options: dict(enumerate(ws.chunks(*span, size=9, **options))),
    "factors": lambda *span, **options: {"values": ws.factors(*span, **options).values},
    "factor": lambda *span, **options: {"values": ws.factor(span, **options).values},
    "count_residues": lambda *span, **options: ws.count_residues(*span, mod=4, **options),
    "count_every": lambda *span, **options: ws.count_every(*span, step=40, **options),
    "count_every_residue": lambda *span, **options: ws.count_every(
        *span, step=40, mod=3, **options
    ),
    "sum_every": lambda *span, **options: ws.sum_every(*span, step=40, **options),
    "sum_residues": lambda *span, **options: ws.sum_residues(*span, mod=4, **options),
    "gaps": ws.gaps,
    "twin_gaps": lambda *span, **options: ws.gaps(*span, tuplet=2, by_first=True, **options),
    "gaps_by_first": lambda *span, **options: ws.gaps(*span, by_first=True, **options),
    "gap_histogram": ws.gap_histogram,
    "race": lambda *span, **options: ws.race(*span, mod=4, between=(1, 3), **options),
    "goldbach": ws.goldbach,
    "goldbach_histogram": ws.goldbach_histogram,
}
each_question = pytest.mark.parametrize("ask", QUESTIONS.values(), ids=QUESTIONS)


def types_of(columns):
    return {name: column.dtype for name, column in columns.items()}


def test_primes_stay_exact_beside_numpys_own_integers():
    digits = ws.primes(10**18, 10**18 + 10) % np.array([10])
    assert digits.dtype == np.int64 and digits.tolist() == [3, 9]


@each_question
def test_every_array_is_int64(ask):
    assert {column.dtype.type for column in ask(0, 1000).values()} == {np.int64}


@each_question
@pytest.mark.parametrize("dtype", [np.uint64, "int32", "u4", ">i8", np.longlong, int, object])
def test_dtype_changes_the_type_and_no_value(ask, dtype):
    usual, found = ask(0, 1000), ask(0, 1000, dtype=dtype)
    assert found.keys() == usual.keys()
    for name, column in found.items():
        assert column.dtype == dtype and column.tolist() == usual[name].tolist()
        assert dtype is not object or {type(value) for value in column.flat} == {int}


@each_question
@pytest.mark.parametrize("dtype", [np.int8, np.uint32, float, bool, str, "m8[s]", "i8,i8"])
def test_a_dtype_that_cannot_serve_is_refused_before_any_work(ask, dtype):
    with pytest.raises(ws.RequestError, match="dtype is"):
        ask(0, 10**18, dtype=dtype)


def test_a_dtype_is_judged_by_the_request_and_not_by_the_values():
    assert ws.primes(120, 127, dtype=np.int8).tolist() == [127]
    assert ws.primes(60, 63, pattern="2n+1", dtype=np.int8).tolist() == [127]
    for ask in (
        lambda: ws.primes(120, 128, dtype=np.int8),
        lambda: ws.primes(60, 64, pattern="2n+1", dtype=np.int8),
        lambda: ws.primes(126, tuplet=2, by_first=True, dtype=np.int8),
        lambda: ws.chunks(HALF, dtype=np.int64),
        lambda: ws.primes(TOP - 9, TOP, dtype=np.uint64),
        lambda: ws.sum_every(100, step=50, dtype=np.int8),
        lambda: ws.count_residues(100, mod=200, dtype=np.int8),
        lambda: ws.gaps(100, mod=1000, residue=3, by_first=True, dtype=np.int8),
    ):
        with pytest.raises(ws.RequestError, match="too small"):
            ask()
    with pytest.raises(TypeError):
        ws.primes(100, dtype="no such type")
    with pytest.raises(ws.RequestError, match="list"):
        ws.factor(12, dtype=np.int32)


@pytest.mark.parametrize(
    ("stop", "matches", "dtype"),
    [
        (HALF - 1, {}, np.int64),
        (HALF, {}, np.uint64),
        (TOP - 1, {}, np.uint64),
        (TOP, {}, object),
        (HALF - 1, {"tuplet": 2}, np.int64),
        (HALF - 1, {"tuplet": 2, "by_first": True}, np.uint64),
        (HALF - 1, {"mod": 4, "residue": 1}, np.int64),
        (HALF // 2 - 1, {"pattern": "n,2n+1"}, np.int64),
        (HALF // 2, {"pattern": "n,2n+1"}, np.uint64),
        (HALF, {"pattern": "n,2n+1"}, object),
        (HALF + 5, {"pattern": "n-6"}, np.int64),
        (TOP + 5, {"pattern": "n-6"}, np.uint64),
    ],
)
def test_the_type_follows_the_greatest_possible_member(stop, matches, dtype):
    found = ws.primes(stop - 20_000, stop, **matches)
    assert found.dtype == dtype and ws.primes(stop, stop, **matches).dtype == dtype
    assert len(found) > 0 and ws.is_prime(found).all()
    assert found.tolist() == ws.primes(stop - 20_000, stop, dtype=object, **matches).tolist()


@pytest.mark.parametrize(("edge", "dtype"), [(HALF, np.uint64), (TOP, object)])
def test_all_chunks_have_the_type_of_the_whole_range(edge, dtype):
    chunks = ws.chunks(edge - 200_000, edge + 100, size=1000)
    assert {chunk.dtype for chunk in chunks} == {np.dtype(dtype)}


@pytest.mark.parametrize(("start", "wide"), [(HALF, np.uint64), (TOP, object)])
def test_each_column_has_a_type_of_its_own(start, wide):
    span, narrow = (start, start + 999), np.int64
    assert types_of(ws.count_every(*span, step=400)) == {"x": wide, "count": narrow}
    assert types_of(ws.sum_every(*span, step=400)) == {"x": wide, "sum": object}
    assert types_of(ws.gaps(*span, merit=True)) == {
        "gap": narrow,
        "first_prime": wide,
        "merit": float,
    }
    rows = ws.gap_histogram(*span, mod=4, residue=1, by_first=True)
    assert types_of(rows) == {"gap": narrow, "count": narrow, "first_prime": wide}
    last = ws.nth(1, after=span[1], mod=4, residue=1)
    first = ws.nth(1, after=span[0], mod=4, residue=1)
    assert (rows["gap"] * rows["count"]).sum() == last - first


def test_the_few_matches_of_a_vast_range_are_counted_in_int64():
    rows = ws.count_every(2**70, step=2**69, mod=2**62, residue=1)
    below = [sum(ws.is_prime(k * 2**62 + 1) for k in range(steps)) for steps in (128, 256)]
    assert rows["count"].dtype == np.int64 and rows["count"].tolist() == below


def test_sums_of_fractions_stay_decimals():
    rows = ws.sum_every(100, step=50, of="1/p", dtype=np.int8)
    assert types_of(rows) == {"x": np.int8, "sum": object}


def test_factors_follow_the_greatest_number_and_keep_arrows_offsets():
    for found, dtype in [
        (ws.factor(np.array([12, HALF - 1], np.uint64)), np.int64),
        (ws.factor([12, HALF]), np.uint64),
        (ws.factor([]), np.int64),
        (ws.factors(HALF - 1, HALF), np.uint64),
        (ws.factors(100, dtype=np.uint8), np.uint8),
    ]:
        assert (found.offsets.dtype, found.values.dtype) == (np.int64, dtype)
        lists = pa.LargeListArray.from_arrays(found.offsets, found.values)
        assert len(lists) == len(found) == len(found.offsets) - 1


@pytest.mark.parametrize("dtype", [None, np.int64, np.uint64])
def test_a_type_of_64_bits_costs_no_copy_on_the_way_out_or_in(dtype):
    """NumPy's own memory is traced, and the extension's is not."""
    ws.stages.find_members(ws.primes(10**7), [7])
    tracemalloc.start()
    try:
        primes = ws.primes(10**8, dtype=dtype)
        assert ws.stages.find_members(primes, [7])[0]
        assert tracemalloc.get_traced_memory()[1] < primes.nbytes / 100
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "ask",
    [
        lambda numbers: ws.factor(numbers).values.tolist(),
        ws.audit,
        lambda numbers: ws.stages.scatter_bits(numbers, 64).tolist(),
        lambda numbers: ws.stages.lower_bounds(numbers, [4]).tolist(),
        lambda numbers: ws.stages.find_members([3, 5], numbers).tolist(),
        lambda numbers: ws.stages.sort_columns(numbers[:, None]).tolist(),
    ],
)
def test_int64_is_taken_as_uint64_is_unless_it_is_negative(ask):
    assert ask(np.array([2, 3, 9], np.int64)) == ask(np.array([2, 3, 9], np.uint64))
    for numbers in ([-59, 3, 9], [2, -59, 9], [2, 3, -(2**63)]):
        with pytest.raises(ws.RequestError, match="is -"):
            ask(np.array(numbers, np.int64))


def test_the_stages_give_uint32_or_a_wider_type():
    for ask, expected in [
        (lambda **options: ws.stages.lower_bounds([2, 3], [9, 0], **options), [2, 0]),
        (lambda **options: ws.stages.sort_columns([[2**31], [1]], **options), [[1], [2**31]]),
    ]:
        assert ask().dtype == np.uint32
        found = ask(dtype=np.int64)
        assert found.dtype == np.int64 and found.tolist() == expected
        with pytest.raises(ws.RequestError, match="too small"):
            ask(dtype=np.int32)


@pytest.mark.parametrize("dtype", [object, np.int16, ">i8", float, np.int32])
def test_a_dtype_that_a_gpu_cannot_give_is_refused_before_one_is_sought(dtype):
    with pytest.raises(ws.RequestError, match="dtype is"):
        ws.primes(2**31 if dtype is np.int32 else 100, device="cuda:999", dtype=dtype)
