"""The package gives what the program prints, and what a plain sieve finds."""

import math
import subprocess
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import warpsieve as ws

TOP = 2**64


def printed(command):
    lines = subprocess.check_output(["warpsieve", *command.split(), "-q"], text=True).splitlines()
    return [line.split("\t") for line in lines]


def plain_primes(stop):
    is_prime = np.arange(stop + 1) > 1
    for prime in range(2, math.isqrt(stop) + 1):
        is_prime[prime * prime :: prime] = False
    return np.flatnonzero(is_prime)


@pytest.mark.parametrize("sieve", [ws, ws.Sieve(threads=3), ws.Sieve(engine="reference")])
def test_primes_are_those_of_a_plain_sieve(sieve):
    expected = plain_primes(30_000_000)
    for start, stop in [(0, 30_000_000), (3, 5), (24, 28), (65_000, 67_001), (999, 20_000_003)]:
        found = sieve.primes(start, stop)
        assert found.dtype.type is np.int64 and found.flags.writeable and found.flags.c_contiguous
        assert np.array_equal(found, expected[(expected >= start) & (expected <= stop)])
        assert sieve.count(start, stop) == len(found)
    assert np.array_equal(np.flatnonzero(sieve.is_prime(np.arange(100_000))), expected[:9592])


def test_small_questions_agree_with_the_engines():
    for origin in (0, 2, 65_700, 10**9, TOP - 100, 2**127):
        assert ws.count(origin, origin + 999) == ws.count(origin, origin + 999, method="sieve")
        assert ws.nth(5, after=origin) == ws.nth(5, after=origin, method="sieve")
        assert ws.nth(3, before=origin + 6) == ws.nth(3, before=origin + 6, method="sieve")
    with pytest.raises(ValueError, match="no primes"):
        ws.nth(1, before=2)
    assert ws.nth(1, after=2**128 - 159) == 2**128 + 51


def test_tests_of_an_array_are_those_of_each_number():
    numbers = np.random.default_rng(1).integers(0, TOP, 50_000, np.uint64)
    numbers[:4] = [3215031751, 3825123056546413051, TOP - 59, 127 * 131]
    assert ws.is_prime(numbers).tolist() == [ws.is_prime(number) for number in numbers.tolist()]


def test_primes_past_2_to_64_are_ints():
    assert ws.primes(TOP - 60, TOP + 20).tolist() == [TOP - 59, TOP + 13]
    found = ws.primes(2**63, 2**63 + 9999, pattern="n,2n+1").tolist()
    assert [[str(tuple(row))] for row in found] == printed("list 2^63 -d 9999 --pattern n,2n+1")
    assert found and ws.sum(TOP - 60, TOP + 20) == 2 * TOP - 46


@pytest.mark.parametrize(
    "matches", [{}, {"tuplet": 3}, {"pattern": (0, 4), "mod": 10, "residue": 3}]
)
def test_chunks_join_up_to_the_primes(matches):
    for span in [(5, 40_000_000), (TOP - 100_000, TOP + 100_000)]:
        chunks = list(ws.chunks(*span, size=5000, **matches))
        assert all(0 < len(chunk) <= 5000 for chunk in chunks)
        assert [row for chunk in chunks for row in chunk.tolist()] == ws.primes(
            *span, **matches
        ).tolist()


def test_chunks_of_a_huge_range_start_at_once():
    assert next(ws.chunks(2**128 - 1))[:3].tolist() == [2, 3, 5]


@pytest.mark.parametrize(
    ("ask", "command"),
    [
        (lambda: ws.gaps(10**7), "gaps 1e7"),
        (lambda: ws.gaps(10**7, min=130), "gaps 1e7 --min 130"),
        (
            lambda: ws.gaps(TOP - 1000, TOP + 1000, by_first=True),
            "gaps 2^64-1e3 2^64+1e3 --by-first",
        ),
        (
            lambda: ws.gap_histogram(10**5, mod=10, residue=7),
            "gaps 1e5 --histogram --mod 10 --residue 7",
        ),
        (lambda: ws.count_every(10**12, step=4 * 10**11), "count 1e12 --every 4e11"),
        (
            lambda: ws.count_every(TOP, TOP + 999, step=400, tuplet=2),
            "count 2^64 -d 999 --every 400 --tuplet 2",
        ),
        (lambda: ws.count_every(100, step=40, mod=3), "count 100 --every 40 --mod 3"),
        (lambda: ws.count_residues(10**6, mod=7), "count 1e6 --mod 7"),
        (
            lambda: ws.sum_every(10**6, step=3e5, of="1/p", tuplet=2),
            "sum 1e6 --every 3e5 --of 1/p --tuplet 2",
        ),
        (lambda: ws.race(10**6, mod=4, between=(1, 3)), "race 1e6 --mod 4 --between 1 3"),
        (lambda: ws.goldbach(10**7), "goldbach 1e7"),
        (lambda: ws.goldbach_histogram(10**5), "goldbach 1e5 --histogram"),
    ],
)
def test_rows_are_the_programs_and_pandas_takes_them(ask, command):
    frame = pd.DataFrame(ask())
    rows = [[str(cell) for cell in row] for row in frame.itertuples(index=False)]
    assert [list(frame.columns), *rows] == printed(f"{command} --header")


def test_merits_and_sums():
    rows = ws.gaps(3 * 10**7, min_merit=12)
    assert rows["gap"].tolist() == [210] and rows["merit"][0] == pytest.approx(12.4615, abs=1e-4)
    assert ws.sum(2, of="log") == Decimal("0.69314718055994530941")


def test_factors_are_arrow_lists():
    for numbers, found in [
        (range(10**12, 10**12 + 2000), ws.factors(10**12, 10**12 + 1999)),
        ([1, 8, TOP - 1], ws.factor([1, 8, TOP - 1])),
    ]:
        lists = pa.LargeListArray.from_arrays(found.offsets, found.values).to_pylist()
        assert [math.prod(factors) for factors in lists] == list(numbers)
        assert ws.is_prime(found.values).all()


def test_a_table_is_written_read_and_verified():
    ws.export(100, 10**6, path=Path("-"), layout="odd")
    with pytest.raises(FileExistsError):
        ws.export(10, path="-")
    table = ws.Sieve(table="-")
    assert table.coverage == (100, 10**6)
    assert np.array_equal(table.primes(100, 10**6), ws.primes(100, 10**6))
    assert table.is_prime(101) and table.verify(100, 10**6, folds=True)
    for ask in (lambda: table.count(1000), lambda: table.is_prime(97), lambda: table.primes(1000)):
        with pytest.raises(ValueError, match="table"):
            ask()

    damaged = bytearray(Path("-").read_bytes())
    damaged[len(damaged) // 2] ^= 1
    Path("damaged").write_bytes(damaged)
    with pytest.raises(ws.DataError):
        ws.Sieve(table="damaged").primes(100, 10**6)


def test_each_kind_of_verification():
    assert ws.verify(10**9, known=True).checks > 9
    assert ws.verify(10**6, 10**7, sample=2, seed=3).count == 664579 - 78498
    assert ws.verify(10**5, tuplet=2).count == 1224
    assert ws.verify(TOP, TOP + 100).count == 5
    assert ws.verify(10**7, method="combinatorial").count == 664579
    assert ws.audit(ws.primes(TOP - 999, TOP + 999))
    found = ws.audit([3, 3, 5, 99], 2, 5)
    assert (found.outside, found.missing, found.repeated) == (
        1,
        ws.Finding(1, [2]),
        ws.Finding(1, [3]),
    )


def test_the_stages_agree_with_numpy():
    random = np.random.default_rng(2)
    keys, queries = ws.primes(10**5), random.integers(0, 10**5, (30, 40), np.uint64)
    assert np.array_equal(ws.stages.lower_bounds(keys, queries), np.searchsorted(keys, queries))
    assert np.array_equal(ws.stages.find_members(keys, queries), np.isin(queries, keys))
    bits = np.unpackbits(ws.stages.scatter_bits(keys, 10**5).view(np.uint8), bitorder="little")
    assert np.array_equal(np.flatnonzero(bits), keys)
    matrix = queries.astype(np.uint32)
    assert np.array_equal(ws.stages.sort_columns(matrix), np.sort(queries, axis=0))
    assert np.array_equal(matrix, queries)
    for indices in ([64], [2**32]):
        with pytest.raises(ValueError):
            ws.stages.scatter_bits(indices, 64)
