"""Time the review on a plan of 1,000 clusters, and on one of 10,000 patches.

Usage: python benchmarks/review.py

Prints a table for docs/speed.md. Exits 1 if a plan takes over a second to open, a key that moves
takes over 0.1 seconds in the median, or any key takes over a second.
"""

import asyncio
import gc
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from clusters import CLUSTER, RELEASES

from planner.on_progress import silent
from planner.pipeline.ask import ask
from planner.request.options import Options
from planner.review.state import Review
from tui.app import ReviewApp

SIZE = (120, 40)
JOB = """\
apiVersion: batch/v1beta1
kind: CronJob
metadata:
  name: job-{n}
spec:
  schedule: "0 3 * * *"
"""
MOVES = {
    "Move through the route": ([], ["j", "j", "G", "k", "pageup", "g"] * 4),
    "Go to the next change, with its diff": (["n"], ["n"] * 20),
    "Mark a change as viewed": ([], ["space"] * 20),
    "Move through the findings": (["escape", "f"], ["j", "pagedown"] * 10),
    "Page through the whole plan's diff": (["escape", "g", "D"], ["pagedown"] * 30),
}
SCREENS = {
    "Open the findings": ["f"],
    "Open the whole plan's diff": ["D"],
    "Open the matrix": ["m"],
    "Filter, slowest letter": ["slash", *"b-77"],
}


def many_clusters() -> Options:
    for n in range(1000):
        env, release = "production" if n % 10 else "staging", RELEASES[n % len(RELEASES)]
        Path(f"site-{n}.yaml").write_text(CLUSTER.format(n=n, env=env, release=release))
    return Options(all_clusters=True, from_={"rancher": "2.8.5"}, to={"kubernetes": "1.31"})


def many_patches() -> Options:
    for file in range(1000):
        jobs = (JOB.format(n=10 * file + n) for n in range(10))
        Path(f"jobs-{file}.yaml").write_text("---\n".join(jobs))
    return Options(from_={"kubernetes": "1.24"}, to={"kubernetes": "1.25"})


async def settled(pilot) -> None:
    """Until the screen is drawn, and only workers that wait for a key are left."""
    for _ in range(2):
        await pilot.pause()
        while any(not each.is_finished and each.group != "screen" for each in pilot.app.workers):
            await asyncio.sleep(0.01)


async def pressed(pilot, keys) -> list[float]:
    """The processor time of each, in all threads. The test driver's own waiting takes none."""
    times = []
    for key in keys:
        start = time.process_time()
        await pilot.press(key)
        await settled(pilot)
        times.append(time.process_time() - start)
    return times


async def measured(review: Review) -> dict[str, list[float]]:
    start = time.perf_counter()
    async with ReviewApp(lambda _: review, knows_where=True).run_test(size=SIZE) as pilot:
        await settled(pilot)
        assert pilot.app.browser.page.border_title == "Overview"
        found = {"Open, until the verdict is drawn": [time.perf_counter() - start]}
        for name, keys in SCREENS.items():
            found[name] = [max(await pressed(pilot, keys))]
            await pressed(pilot, ["escape", "g"])
        for name, (first, keys) in MOVES.items():
            await pressed(pilot, first)
            found[name] = await pressed(pilot, keys)
    return found


def main() -> int:
    gc.set_threshold(20_000_000)  # as the command line does
    columns = {}
    for make in (many_clusters, many_patches):
        with tempfile.TemporaryDirectory() as root:
            os.chdir(root)
            review = Review.start(ask(make()), None, silent)
            plan = review.plan
            patches = sum(len(step.patches) for step in plan.steps)
            clusters = f"{len(plan.clusters):,} clusters, " * bool(plan.clusters)
            title = f"{clusters}{len(plan.steps):,} steps, {patches:,} patches"
            columns[title] = asyncio.run(measured(review))
            os.chdir("/")
    print(f"| Measured | {' | '.join(columns)} |\n| --- | --- | --- |")
    for name in next(iter(columns.values())):
        print(f"| {name} | {' | '.join(cell(each[name]) for each in columns.values())} |")
    rows = [times for each in columns.values() for times in each.values()]
    return int(any(max(e) > 1 or (e[1:] and statistics.median(e) > 0.1) for e in rows))


def cell(times: list[float]) -> str:
    slowest = f" (slowest {1000 * max(times):.0f})" if times[1:] else ""
    return f"{1000 * statistics.median(times):.0f} ms{slowest}"


if __name__ == "__main__":
    sys.exit(main())
