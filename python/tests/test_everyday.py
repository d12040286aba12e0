"""Numbers of any size, the first primes, and the habits of Python."""

import itertools
import math
import pickle
import random
import subprocess

import numpy as np
import pandas as pd
import pytest

import warpsieve as ws

GOOGOL = 10**100


def first_of(values, count):
    return list(itertools.islice(values, count))


def test_numbers_of_any_size():
    assert ws.is_prime(2**521 - 1) and not ws.is_prime(2**523 - 1) and ws.is_prime("379#+1")
    assert ws.is_prime([[2**607 - 1, 7], [-(2**607), 2**65536 - 1]]).tolist() == [[1, 1], [0, 0]]
    assert ws.factor(2**128 + 1) == [59649589127497217, 5704689200685129054721]
    assert ws.factor(2**65535, exponents=True) == {2: 65535}
    assert ws.nth(1, after=GOOGOL) == ws.nth(2, before=GOOGOL + 950) == GOOGOL + 267
    assert ws.count(GOOGOL, GOOGOL + 1000, double_check=True) == 2
    assert (ws.primes(GOOGOL, GOOGOL + 1000) - GOOGOL).tolist() == [267, 949]
    window = 2**128 - 9000, 2**128 + 9000
    assert np.concatenate(list(ws.chunks(*window, size=7))).tolist() == ws.primes(*window).tolist()
    assert ws.verify(GOOGOL, GOOGOL + 1000).count == 2


@pytest.mark.parametrize(
    "call",
    [
        lambda: ws.is_prime(2**65536),
        lambda: ws.factor([2**65536]),
        lambda: ws.factor(-12),
        lambda: ws.primes(GOOGOL),
        lambda: ws.primes(GOOGOL, GOOGOL + 9, dtype="uint64"),
        lambda: ws.primes(2**60000, 2**60000 + 9, device="cuda"),
        lambda: ws.count(GOOGOL, GOOGOL + 9, tuplet=2),
        lambda: ws.iterate(GOOGOL, tuplet=2),
        lambda: ws.iterate(stop=GOOGOL, tuplet=2),
        lambda: ws.primes(first=100, dtype="uint8"),
        lambda: ws.primes(first=-1),
        lambda: ws.primes(10, mod=4, residue=-5),
        lambda: ws.verify(10, 5),
        lambda: ws.audit([7], 10, 5),
    ],
)
def test_what_cannot_be_answered_is_refused(call):
    with pytest.raises(ws.RequestError):
        call()


def test_random_numbers_are_the_products_of_their_factors():
    source = random.Random(34)
    numbers = [source.getrandbits(bits) + 1 for bits in range(1, 120)]
    found = ws.factor(numbers)
    assert [math.prod(own) for own in found] == numbers
    assert ws.is_prime(found.values).all()
    assert list(found) == [ws.factor(number) for number in numbers]
    assert list(ws.factor(numbers, exponents=True)) == [
        ws.factor(n, exponents=True) for n in numbers
    ]


def test_ctrl_c_ends_a_search_for_factors(run_script):
    printed = run_script("""
        import os, signal, threading
        import warpsieve as ws
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            ws.factor((2**521 - 1) * (2**607 - 1))
        except KeyboardInterrupt:
            print(ws.factor(2**67 - 1), os.listdir())
    """)
    assert printed == "[193707721, 761838257287] ['script.py']"


def test_a_negative_number_is_not_prime():
    for number in (-7, np.int8(-7), "-7", -7.0, -(2**127) + 1):
        assert ws.is_prime(number) is False
    # As an unsigned number, each of these would be prime.
    for dtype, number in ((np.int8, -5), (np.int32, -5), (np.int64, -59), (object, -59)):
        numbers = np.array([number, 7], dtype)
        assert ws.is_prime(numbers).tolist() == [False, True]
        assert numbers[0] == number


def test_an_empty_range_gives_an_empty_result():
    for span in ((10, 5), (-5,), (-9, -3), (2.2, 2.8), (2**70, 3)):
        assert ws.count(*span) == ws.sum(*span) == ws.count(*span, tuplet=2) == 0
        assert ws.primes(*span).shape == (0,) and ws.primes(*span, tuplet=3).shape == (0, 3)
        assert list(ws.chunks(*span)) == []
        assert ws.count_residues(*span, mod=3)["count"].tolist() == [0, 0, 0]
        for rows in (ws.gaps(*span), ws.gap_histogram(*span), ws.count_every(*span, step=2)):
            assert pd.DataFrame(rows).empty
    assert list(ws.factors(10, 5)) == list(ws.iterate(10, 5)) == []
    assert ws.goldbach(10, 5)["n"].size == ws.race(10, 5, mod=4, between=(1, 3)).lead == 0


def test_a_float_may_end_a_range():
    assert ws.primes(50**0.5).tolist() == ws.primes(np.sqrt(49)).tolist() == [2, 3, 5, 7]
    assert ws.primes(2.5, 6.999).tolist() == [3, 5]
    assert ws.count(-3.5, 2.0) == 1


def test_the_first_primes():
    assert ws.primes(first=5).tolist() == [2, 3, 5, 7, 11]
    assert ws.primes(first=10**6)[-1] == 15485863
    assert ws.primes(100, first=2).tolist() == ws.primes(100, 104, first=9).tolist() == [101, 103]
    assert ws.primes(first=0).size == 0
    assert ws.primes(first=9, pattern=(0, 2, 4)).tolist() == [[3, 5, 7]]
    assert ws.primes(first=2, mod=4, residue=-1).tolist() == [3, 7]
    kinds = [ws.primes(2**64 - 100, first=count).dtype for count in (0, 3, 4)]
    assert kinds == [np.int64, np.uint64, object]
    assert (ws.primes(2**64 - 60, first=2) - 2**64).tolist() == [-59, 13]
    assert (ws.primes(2**128 - 170, first=2) - 2**128).tolist() == [-159, 51]


def test_iterate_gives_ints_without_end():
    primes = first_of(ws.iterate(), 300_000)
    assert primes == ws.primes(first=300_000).tolist() and type(primes[0]) is int
    for edge in (2**63, 2**64, 2**128):
        assert first_of(ws.iterate(edge - 999), 60) == ws.primes(edge - 999, first=60).tolist()
    assert list(ws.iterate(90, 103)) == [97, 101, 103]
    assert first_of(ws.iterate(tuplet=2), 2) == [(3, 5), (5, 7)]
    assert list(ws.iterate(pattern=(0, 2, 4))) == [(3, 5, 7)]
    ws.export(50, 70, path="t.wst")
    assert list(ws.Sieve(table="t.wst").iterate(55)) == [59, 61, 67]


def test_an_iterator_that_has_failed_does_not_look_finished():
    primes = ws.Sieve(memory=1).iterate(10**18)
    with pytest.raises(ws.MachineError, match="memory"):
        next(primes)
    with pytest.raises(ws.RequestError, match="has failed"):
        next(primes)


def test_factors_are_indexed_by_number_and_keep_their_arrays():
    found = ws.factors(10, 10_000)
    assert found[12] == found[np.int64(12)] == [2, 2, 3]
    assert list(found) == [ws.factor(n) for n in range(10, 10_001)] and len(found) == 9991
    assert 9 not in found and 10_000 in found
    with pytest.raises(KeyError, match="not one of the numbers"):
        found[0]
    assert found.values[found.offsets[2] : found.offsets[3]].tolist() == [2, 2, 3]
    assert dict(pickle.loads(pickle.dumps(ws.factor([35, 8]))).items()) == {
        35: [5, 7],
        8: [2, 2, 2],
    }

    powers = ws.factor([4, 2, 1, 18], exponents=True)
    assert list(powers) == [{2: 2}, {2: 1}, {}, {2: 1, 3: 2}]
    assert powers.offsets.tolist() == [0, 1, 2, 2, 4]
    assert (powers.values.tolist(), powers.exponents.tolist()) == ([2, 2, 2, 3], [2, 1, 1, 2])


def test_a_race_gives_its_lead():
    counts = ws.count_residues(10**5, mod=4)["count"]
    rows = ws.race(10**5, mod=4, between=(1, -1))
    assert rows.lead == counts[1] - counts[3] == -25
    assert list(pd.DataFrame(rows)) == ["prime", "residue"]
    assert pickle.loads(pickle.dumps(rows)).lead == -25


class BrokenArray:
    def __array__(self, *arguments, **wishes):
        raise ValueError("no array")


WRONG = [np.array([1, 2]), np.zeros((2, 2)), [[1], [2, 3]], "foo", 1j, object(), BrokenArray()]
CALLS = [
    (
        ws.primes,
        {"start": 1, "stop": 30, "first": 3, "dtype": "i8", "device": "cpu", "pattern": "n"},
    ),
    (ws.count, {"start": 1, "stop": 9, "tuplet": 2, "mod": 4, "residue": 1, "method": "auto"}),
    (ws.nth, {"n": 1, "after": 3, "double_check": False, "progress": None}),
    (ws.sum_every, {"start": 9, "step": 3, "of": "p", "dtype": "i8"}),
    (ws.gaps, {"start": 99, "min": 2, "min_merit": 1.0, "merit": True, "by_first": False}),
    (ws.race, {"start": 99, "mod": 4, "between": (1, 3), "from_zero": False}),
    (ws.factors, {"start": 9, "exponents": False, "dtype": "i8"}),
    (ws.iterate, {"start": 1, "stop": 9}),
    (ws.audit, {"entries": [2, 3], "start": 2, "stop": 3}),
    (ws.Sieve, {"engine": "cpu", "threads": 1, "memory": "1GiB", "devices": []}),
    (lambda numbers: ws.is_prime(numbers), {"numbers": 7}),
    (lambda numbers, **rest: ws.factor(numbers, **rest), {"numbers": [4], "dtype": "i8"}),
]


@pytest.mark.parametrize(("function", "arguments"), CALLS)
def test_no_error_of_numpy_leaks_from_a_wrong_argument(function, arguments):
    function(**arguments)
    for name, wrong in itertools.product(arguments, WRONG):
        try:
            function(**arguments | {name: wrong})
        except (ws.Error, TypeError) as error:
            last = pytest.ExceptionInfo.from_exception(error).traceback[-1]
            assert "raise" in str(last.statement) or isinstance(error, ws.Error), (name, wrong)


@pytest.mark.parametrize(
    ("job", "rows"),
    [
        ("count 1e4 --every 1e3", lambda: ws.count_every(10**4, step=1000)),
        ("gaps 1e4 --histogram", lambda: ws.gap_histogram(10**4)),
        ("race 1e5 --mod 4 --between 1 3", lambda: ws.race(10**5, mod=4, between=(1, 3))),
        ("goldbach 1e4", lambda: ws.goldbach(10**4)),
        ("gaps 24 28", lambda: ws.gaps(24, 28)),
    ],
)
def test_pandas_and_numpy_read_the_programs_files(job, rows):
    for name in ("rows.csv", "rows.npy", "rows.u64"):
        subprocess.run(["warpsieve", *job.split(), "-o", name], check=True)
    expected = pd.DataFrame(rows())
    assert pd.read_csv("rows.csv").to_dict("list") == expected.to_dict("list")
    assert np.load("rows.npy").shape == expected.shape
    assert np.load("rows.npy").tolist() == expected.to_numpy().tolist()
    assert np.fromfile("rows.u64", "<u8").tolist() == expected.to_numpy().ravel().tolist()
