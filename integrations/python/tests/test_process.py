"""The GIL, signals and `fork`. Each script runs in a fresh interpreter, and a fault shows as a hang."""

import os
from pathlib import Path

import pytest

from support import BROKEN, CLIENT_ERRORS, ORPHANED, run_python


@pytest.fixture
def pipe(tmp_path: Path) -> Path:
    os.mkfifo(tmp_path / "pipe")
    return tmp_path / "pipe"


def test_other_threads_run_while_it_analyzes(pipe: Path) -> None:
    script = """
import sys, threading, whydown
def write():
    with open(sys.argv[1], "w") as pipe:  # returns only once the analysis has opened the other end
        pipe.write("Error from server: etcdserver: request timed out")
threading.Thread(target=write).start()
print(whydown.analyze(sys.argv[1]).roots[0].rule)
"""
    assert run_python(script, pipe).split() == [CLIENT_ERRORS]


def test_ctrl_c_cancels_and_the_analyzer_goes_on_working(pipe: Path) -> None:
    script = """
import os, signal, sys, threading, whydown
def write_for_ever():
    with open(sys.argv[1], "wb", buffering=0) as pipe:
        os.kill(os.getpid(), signal.SIGINT)
        try:
            while True:
                pipe.write(b"nothing of note\\n" * 1000)
        except BrokenPipeError:
            print("let go")
signal.signal(signal.SIGINT, signal.default_int_handler)
analyzer = whydown.Analyzer()
writer = threading.Thread(target=write_for_ever)
writer.start()
try:
    analyzer.analyze(sys.argv[1])
except KeyboardInterrupt:
    writer.join()
    print(analyzer.analyze(sys.argv[2]).roots[0].rule)
"""
    assert run_python(script, pipe, BROKEN).splitlines() == ["let go", ORPHANED]


FORK = """
import os, signal, sys, threading, whydown
def fork(work):
    if (child := os.fork()) == 0:
        signal.alarm(120)
        print(work().roots[0].rule, flush=True)
        os._exit(0)
    return child
def wait(*children):
    assert [os.waitpid(child, 0)[1] for child in children] == [0] * len(children)
def analyze():
    report = whydown.analyze(sys.argv[1])
    report.render("html")
    return report
"""


def test_it_works_after_a_fork_before_and_after_its_first_use() -> None:
    script = """
wait(fork(analyze))
analyzer, unused = whydown.Analyzer(), whydown.Analyzer()
analyze()
def child():
    global unused
    del unused
    analyzer.analyze(sys.argv[1])
    wait(fork(analyze))
    return analyzer.analyze(sys.argv[1])
wait(fork(child))
print(analyze().roots[0].rule)
"""
    assert run_python(FORK + script, BROKEN).split() == [ORPHANED] * 4


def test_it_works_after_a_fork_while_another_thread_analyzes() -> None:
    script = """
done = threading.Event()
def keep_busy():
    while not done.is_set():
        whydown.analyze(sys.argv[1], jobs=2).render("html")
busy = threading.Thread(target=keep_busy)
busy.start()
children = []
for _ in range(8):
    children.append(fork(analyze))
    done.wait(0.03)
done.set()
wait(*children)
"""
    assert run_python(FORK + script, BROKEN).split() == [ORPHANED] * 8


def test_a_forked_child_has_the_clock_that_stops_plugins() -> None:
    script = """
from pathlib import Path
def child():
    report = analyze()
    assert "whydown-clock\\n" in [name.read_text() for name in Path("/proc/self/task").glob("*/comm")]
    return report
analyze()
wait(fork(child))
"""
    assert run_python(FORK + script, BROKEN).split() == [ORPHANED]


def test_a_pool_of_forked_processes_returns_reports() -> None:
    script = """
import multiprocessing, sys, whydown
first = whydown.analyze(sys.argv[1])
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map(whydown.Analyzer().analyze, sys.argv[1:] * 2) == [first] * 2)
"""
    assert run_python(script, BROKEN).split() == ["True"]
