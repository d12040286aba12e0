"""Factors beside GNU's, and the next prime beside GMP's."""

import math
import random
import subprocess
import time

from markdown import duration, table
from programs import require, require_same, run

# GNU factor needs hours for some numbers of 128 bits, so it is stopped after so long.
PEER_SECONDS = 120


def with_input(command: str, text: str, limit: float | None = None) -> tuple[list[str], float]:
    """The lines that it has printed when it ends or is stopped, and its time."""
    require(command.split()[0])
    start = time.perf_counter()
    try:
        done = subprocess.run(
            command.split(), input=text.encode(), capture_output=True, timeout=limit, check=True
        )
        output = done.stdout
    except subprocess.TimeoutExpired as stopped:
        output = stopped.stdout or b""
    return output.decode().split("\n")[:-1], time.perf_counter() - start


def require_right(numbers: list[int], lines: list[str]) -> None:
    factors = [[int(word) for word in line.split()[1:]] for line in lines]
    require_same(str([math.prod(own) for own in factors]), str(numbers))
    primes = "\n".join(str(prime) for own in factors for prime in own)
    by_peer, _ = with_input("factor", primes)
    require_same(str({len(line.split()) for line in by_peer}), "{2}")


def prime_near(number: int) -> int:
    return int(run(f"warpsieve nth 1 --after {number} -q").output)


def factoring_rows(source: random.Random) -> list[list[str]]:
    rows = []
    for bits in (64, 96, 128):
        numbers = [source.getrandbits(bits - 1) | 1 << bits - 1 for _ in range(1000)]
        text = "\n".join(map(str, numbers))
        lines, seconds = with_input("warpsieve factor -t 1", text)
        require_right(numbers, lines)
        theirs, peer = with_input("stdbuf -oL factor", text, PEER_SECONDS)
        stopped = "" if len(theirs) == len(numbers) else f" for the first {len(theirs)}"
        job = f"`factor` of 1,000 random numbers of {bits} bits"
        rows.append([job, duration(seconds), f"GNU: {duration(peer)}{stopped}"])

    times = []
    for _ in range(40):
        primes = sorted(prime_near(source.randrange(10**19, 99 * 10**18)) for _ in range(2))
        done = run(f"warpsieve factor {math.prod(primes)} -t 1")
        require_same(done.output.split(":")[1], f"{primes[0]} {primes[1]}")
        times.append(done.seconds)
    job = "`factor` of two 20-digit primes, the mean of 40"
    return [*rows, [job, duration(sum(times) / len(times)), f"the longest: {duration(max(times))}"]]


def next_prime_row(source: random.Random, bits: int, count: int) -> list[str]:
    ours = peer = 0.0
    for _ in range(count):
        start = source.getrandbits(bits - 1) | 1 << bits - 1
        found = run(f"warpsieve nth 1 --after {start} -t 1 -q")
        expected = run(f"next_primes {start + 1}")
        require_same(found.output, expected.output)
        ours, peer = ours + found.seconds, peer + expected.seconds
    job = f"the prime after {bits:,} bits, the mean of {count}"
    return [job, duration(ours / count), f"`mpz_nextprime`: {duration(peer / count)}"]


def cpu() -> str:
    source = random.Random(1)
    rows = factoring_rows(source)
    rows += [next_prime_row(source, 1000, 200), next_prime_row(source, 4000, 20)]
    return table(["on one thread", "time", "beside"], rows)
