"""Workers change how long it takes, and nothing else. Each case runs where there is no thread."""

import os
import subprocess
import sys
import textwrap

import pytest

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="one process does it all"
)

PRELUDE = """
import os, signal, time
from planner.parallel import spread
parent = os.getpid()
def results(work, count=40):
    return spread(lambda n: time.sleep(0.005) or work(n), range(count), is_worth_it=True)
def has_children():
    try:
        return bool(os.waitpid(-1, os.WNOHANG))
    except ChildProcessError:
        return False
"""


def output_of(script):
    command = [sys.executable, "-c", PRELUDE + textwrap.dedent(script)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.stderr == ""
    return done.stdout.split()


@pytest.mark.parametrize("size", [0, 3_000_000])
def test_results_come_in_order_from_several_processes(size):
    assert output_of(f"""
        found = list(results(lambda n: (n, os.getpid(), "x" * {size})))
        print([n for n, _, _ in found] == list(range(40)), len({{p for _, p, _ in found}}) > 1)
        print(all(len(text) == {size} for _, _, text in found), has_children())
    """) == ["True", "True", "True", "False"]


@pytest.mark.parametrize("fate", ["os.kill(os.getpid(), signal.SIGKILL)", "1 / 0"])
def test_what_a_worker_fails_at_is_done_again(fate):
    assert output_of(f"""
        found = results(lambda n: {fate} if n > 9 and os.getpid() != parent else n)
        print(list(found) == list(range(40)))
    """) == ["True"]


def test_a_fault_in_the_work_is_raised_and_leaves_no_worker():
    assert output_of("""
        try:
            list(results(lambda n: 1 / (n - 20)))
        except ZeroDivisionError:
            print("raised", has_children())
    """) == ["raised", "False"]


def test_a_machine_that_cannot_fork_gets_its_answer():
    assert output_of("""
        def refuse():
            raise BlockingIOError
        os.fork = refuse
        print(list(results(str)) == list(map(str, range(40))))
    """) == ["True"]


def test_workers_end_with_a_killed_parent():
    # They hold its output open, so this would time out if they worked on.
    script = "for n in results(str, 10**6): n == '9' and os.kill(parent, signal.SIGKILL)"
    assert output_of(script) == []
