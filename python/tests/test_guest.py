"""The package shares its process with signals, threads, child processes and other libraries."""

import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest

import warpsieve as ws

CPU = ws.Sieve(engine="cpu")


class Stop(Exception):
    pass


def stop_once_under_way(done):
    if done > 0:
        raise Stop


def test_threads_call_at_once():
    with ThreadPoolExecutor(6) as threads:
        found = threads.map(lambda k: ws.count(10**8, tuplet=1 + k % 3), range(12))
        assert list(found) == [5761455, 440312, 111156] * 4


def test_a_thread_may_outlive_the_main_one(run_script):
    printed = run_script("""
        import threading, warpsieve as ws
        def count_late():
            threading.main_thread().join()
            print(ws.count(10**9))
        threading.Thread(target=count_late).start()
    """)
    assert printed == "50847534"


def test_other_threads_run_during_a_job():
    """The second thread is started by the job's progress, and only it lets the job end."""
    has_run = threading.Event()

    def progress(_done):
        if has_run.is_set():
            raise Stop
        threading.Thread(target=has_run.set).start()

    with pytest.raises(Stop):
        CPU.sum(10**15, progress=progress)


def test_progress_comes_on_the_calling_thread_and_ends_at_one():
    reports = []
    CPU.sum(3 * 10**9, progress=lambda done: reports.append((done, threading.current_thread())))
    shares, threads = zip(*reports, strict=True)
    assert list(shares) == sorted(shares) and shares[-1] == 1
    assert set(threads) == {threading.current_thread()}


def test_true_shows_a_bar(capsys):
    assert ws.count(1000, progress=True) == 168
    assert "100%" in capsys.readouterr().err


def test_a_stopped_job_resumes_from_its_checkpoint():
    sieve = ws.Sieve(engine="cpu", threads=1)
    with pytest.raises(Stop):
        sieve.sum(10**10, checkpoint="sum.wsc", progress=stop_once_under_way)
    assert sieve.sum(10**10, checkpoint="sum.wsc") == 2220822432581729238
    with pytest.raises(ValueError, match="sum"):
        sieve.count(10**10, checkpoint="sum.wsc")


def test_ctrl_c_raises_keyboard_interrupt_and_the_package_goes_on(run_script):
    printed = run_script("""
        import os, signal, threading, warpsieve as ws
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            ws.sum(10**17)
        except KeyboardInterrupt:
            print("interrupted", ws.count(10**9, tuplet=2))
    """)
    assert printed == "interrupted 3424506"


@pytest.mark.parametrize("way", ["fork", "spawn"])
def test_multiprocessing(run_script, way):
    printed = run_script(f"""
        import multiprocessing, warpsieve as ws
        if __name__ == "__main__":
            sieve = ws.Sieve(threads=2)
            ws.sum(10**10), ws.is_prime(range(4000)), sieve.sum(10**8)
            with multiprocessing.get_context("{way}").Pool(2) as pool:
                print(pool.map(ws.count, [10**9, 10**10]), pool.map(sieve.sum, [10**8]))
    """)
    assert printed == "[50847534, 455052511] [279209790387276]"


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_importing_starts_no_thread_and_loads_no_driver(run_script):
    printed = run_script("""
        import os, numpy
        threads = len(os.listdir("/proc/self/task"))
        import warpsieve
        has_driver = "libcuda" in open("/proc/self/maps").read()
        print(len(os.listdir("/proc/self/task")) - threads, has_driver)
    """)
    assert printed == "0 False"


def test_an_interrupted_job_ends_within_its_chunk():
    """This range is one chunk, whose end a cancelled job must not reach."""
    sieve, reported = ws.Sieve(engine="cpu", threads=1), []

    def stop(done):
        raise Stop

    with pytest.raises(Stop):
        sieve.count(2**64 - 5 * 10**9, 2**64 - 1, checkpoint="c", progress=stop)
    with pytest.raises(Stop):
        sieve.count(
            2**64 - 5 * 10**9,
            2**64 - 1,
            checkpoint="c",
            progress=lambda done: (reported.append(done), stop(done)),
        )
    assert reported == [0]


def test_chunks_stay_small_where_matches_begin_far_along():
    first = next(ws.chunks(10**14, pattern="n-1000000000000", size=5))
    assert first.tolist() == [2, 3, 5, 7, 11]


def test_a_slow_route_is_a_warning_that_names_the_callers_line():
    sieve = ws.Sieve(engine="cpu", memory="8MiB")
    with warnings.catch_warnings(record=True) as caught, pytest.raises(Stop):
        warnings.simplefilter("always")

        def stop_once_warned(done):
            if caught:
                raise Stop

        sieve.count(10**19, progress=stop_once_warned)
    assert caught[0].category is ws.PerformanceWarning
    assert caught[0].filename == __file__
    assert "much quicker" in str(caught[0].message)
