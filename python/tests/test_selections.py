"""Every selection works with every function, and gives what a plain loop over its n gives."""

import math
from collections import Counter
from functools import cache
from itertools import pairwise
from types import SimpleNamespace

import pytest

import warpsieve as ws

TOP = 2**64

# The options, and the a and b of each member a·n + b of each pattern.
SELECTIONS = [
    ({}, [[(1, 0)]]),
    ({"mod": 4, "residue": 3}, [[(1, 0)]]),
    ({"tuplet": 2}, [[(1, 0), (1, 2)]]),
    ({"tuplet": 3}, [[(1, 0), (1, 2), (1, 6)], [(1, 0), (1, 4), (1, 6)]]),
    ({"pattern": (0, 6)}, [[(1, 0), (1, 6)]]),
    ({"pattern": "n+2,n+4"}, [[(1, 2), (1, 4)]]),
    ({"pattern": "6n-1,6n+1"}, [[(6, -1), (6, 1)]]),
    ({"pattern": "n,2n+1", "mod": 7, "residue": 1}, [[(1, 0), (2, 1)]]),
]
SPANS = [(0, 20_000), (TOP - 100_000, TOP - 1), (TOP - 70_000, TOP + 30_000)]


@cache
def is_prime(number):
    """Miller and Rabin's test with these bases is exact below 3e23."""
    bases = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
    if number < 2 or math.gcd(number, math.prod(bases)) > 1:
        return number in bases
    twos = ((number - 1) & (1 - number)).bit_length() - 1
    odd = (number - 1) >> twos
    return all(
        pow(base, odd, number) == 1
        or any(pow(base, odd << k, number) == number - 1 for k in range(twos))
        for base in bases
    )


@pytest.fixture(
    scope="module",
    params=[(*selection, span) for selection in SELECTIONS for span in SPANS],
    ids=lambda own: f"{own[0]} from {own[2][0]}",
)
def case(request):
    options, patterns, (start, stop) = request.param
    is_tuplet = "tuplet" in options
    matches = {
        n: [a * n + b for a, b in pattern]
        for n in range(start, stop + 1)
        if n % options.get("mod", 1) == options.get("residue", 0)
        for pattern in patterns
        if all(is_prime(a * n + b) for a, b in pattern)
        and not (is_tuplet and n + pattern[-1][1] > stop)
    }
    assert len(matches) > 2
    return SimpleNamespace(
        options=options, span=(start, stop), matches=matches, is_tuplet=is_tuplet
    )


def rows_of(columns):
    return list(zip(*(column.tolist() for column in columns.values()), strict=True))


def test_lists_counts_and_sums(case):
    members = list(case.matches.values())
    found = ws.primes(*case.span, **case.options)
    assert found.reshape(len(found), -1).tolist() == members
    assert ws.count(*case.span, double_check=True, **case.options) == len(members)
    assert ws.sum(*case.span, **case.options) == sum(map(sum, members))
    first, *_, last = case.matches
    later = ws.nth(len(members) - 1, after=first, method="sieve", **case.options)
    assert later == (tuple(members[-1]) if len(members[-1]) > 1 else last)


def test_rows_by_step_and_by_residue(case):
    start, stop = case.span
    step = 7001
    places = [*range((start // step + 1) * step, stop, step), stop]
    bins = {} if "mod" in case.options else {"mod": 5}
    counts, sums = [], []
    for x in places:
        for residue in range(5) if bins else [None]:
            own = [
                members
                for n, members in case.matches.items()
                if (members[-1] if case.is_tuplet else n) <= x and residue in (None, n % 5)
            ]
            place = (x, residue) if bins else (x,)
            counts.append((*place, len(own)))
            sums.append((*place, sum(map(sum, own))))
    options = case.options | bins
    assert rows_of(ws.count_every(*case.span, step=step, **options)) == counts
    assert rows_of(ws.sum_every(*case.span, step=step, double_check=True, **options)) == sums
    if bins:
        assert rows_of(ws.count_residues(*case.span, **options)) == [r[1:] for r in counts[-5:]]
        assert rows_of(ws.sum_residues(*case.span, **options)) == [r[1:] for r in sums[-5:]]
        logs = ws.sum_residues(*case.span, of="log", **options)["sum"]
        for residue, total in enumerate(logs):
            own = [math.prod(members) for n, members in case.matches.items() if n % 5 == residue]
            assert float(total) == pytest.approx(math.fsum(map(math.log, own)), rel=1e-12)


def test_gaps(case):
    gaps = [(later - n, n) for n, later in pairwise(case.matches)]
    records = []
    for gap in gaps:
        if not records or gap[0] > records[-1][0]:
            records.append(gap)
    assert rows_of(ws.gaps(*case.span, **case.options)) == records

    least = sorted(gaps)[len(gaps) // 2][0]
    long_gaps = [gap for gap in gaps if gap[0] >= least]
    assert rows_of(ws.gaps(*case.span, min=least, **case.options)) == long_gaps

    merits = [(size, n, size / math.log(max(n, 2))) for size, n in gaps]
    found = rows_of(ws.gaps(*case.span, min_merit=2, **case.options))
    assert found == [(size, n, pytest.approx(merit)) for size, n, merit in merits if merit >= 2]

    sizes, firsts = Counter(size for size, _ in gaps), dict(reversed(gaps))
    histogram = [(size, sizes[size], firsts[size]) for size in sorted(sizes)]
    assert rows_of(ws.gap_histogram(*case.span, **case.options)) == histogram

    first, *_, before_last, _ = case.matches
    found = rows_of(ws.gaps(first, before_last, min=1, by_first=True, **case.options))
    assert found == gaps


@pytest.mark.parametrize("options", [{}, {"tuplet": 2}, {"pattern": "n,2n+1"}], ids=str)
@pytest.mark.parametrize("sides", [(1, 2), ([4, 1], [2, 6]), (2, {1, 6})], ids=str)
def test_races(options, sides):
    first, second = ([side] if isinstance(side, int) else list(side) for side in sides)
    factor, offset = (1, 2) if "tuplet" in options else (2, 1) if options else (1, 0)

    def changes_from(start):
        lead, leader, changes = 0, 0, []
        for n in range(start, 20_001):
            if is_prime(n) and is_prime(factor * n + offset):
                lead += (n % 7 in first) - (n % 7 in second)
                if lead * leader <= 0 and lead != 0:
                    leader = lead
                    changes.append((n, first[0] if lead > 0 else second[0]))
        return changes

    def race(start, **more):
        return rows_of(ws.race(start, 20_000, mod=7, between=sides, **options, **more))

    assert race(0) == changes_from(0) != []
    assert race(500) == changes_from(500)
    assert race(500, from_zero=True) == [row for row in changes_from(0) if row[0] >= 500]


def test_audits_and_verification(case):
    starts, members = list(case.matches), list(case.matches.values())
    assert ws.verify(*case.span, **case.options).count == len(starts)
    for entries in (starts, members):
        assert ws.audit(entries, **case.options).count == len(starts)
        assert ws.audit(entries, *case.span, **case.options)
        found = ws.audit([entries[0], entries[0], *entries[2:]], *case.span, **case.options)
        assert not found and found.not_prime.count == 0
        assert (found.repeated.first, found.missing.first) == (starts[:1], starts[1:2])


def test_a_wrong_row_fails_an_audit():
    for row in ([7, 9], [11, 17]):
        assert ws.audit([[3, 5], [5, 7], row], 0, 19, tuplet=2).not_prime.count == 1
