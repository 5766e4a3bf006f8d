"""Drive the review by its keys, as an operator does."""

import asyncio
from functools import partial
from pathlib import Path

from planner.pipeline.ask import ask
from planner.request.options import Options
from planner.review.state import Review
from tui.app import ReviewApp


def opening(to=None, start=None, out=None, **options):
    named = [{"kubernetes": each} if isinstance(each, str) else each for each in (start, to)]
    asked = ask(Options(from_=named[0] or {}, to=named[1] or {}, **options))
    return partial(Review.start, asked, out and Path(out))


def resuming(path, **options):
    return lambda _: Review.resume(Path(path), Path(), **options)


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def resize(self, width, height):
        await self.pilot.resize_terminal(width, height)
        await self.settle()

    async def type(self, text):
        await self.pilot.press(*text)
        await self.settle()

    def _is_waiting(self):
        waits = type(self.app.screen).__name__ not in ("Browser", "Busy")
        return all(
            each.is_finished or (each.group == "screen" and waits) for each in self.app.workers
        )

    async def settle(self):
        """Until all that is left waits for a key."""
        quiet = 0
        while quiet < 2 and self.app.is_running:
            await self.pilot.pause()
            quiet = quiet + 1 if self._is_waiting() else 0
            while self.app.is_running and not self._is_waiting():
                await asyncio.sleep(0.02)  # a pause is costly, and would slow the worker down

    @property
    def screen(self):
        strips = self.app.screen._compositor.render_strips()
        return "\n".join(strip.text.rstrip() for strip in strips) + "\n"

    @property
    def prose(self):
        return " ".join(self.screen.translate(dict.fromkeys(map(ord, "┃│"), " ")).split())


def drive(job, script, size=(80, 24), knows_where=True, **options):
    async def run():
        app = ReviewApp(job, knows_where=knows_where, **options)
        async with app.run_test(size=size) as pilot:
            driver = Driver(pilot)
            await driver.settle()
            await script(driver)
        return app

    return asyncio.run(run())
