"""Print the README's picture of `upgrade-plan review`, as SVG."""

import asyncio
import re
import sys
from functools import partial
from pathlib import Path

from planner.model.plan import Request
from planner.request.resolve import Asked
from planner.review.state import Review
from tui.app import ReviewApp

EXAMPLES = Path(__file__).parent.parent / "examples"


async def screenshot() -> str:
    asked = Asked(Request(), EXAMPLES / "k3s-flux")
    app = ReviewApp(partial(Review.start, asked, None), knows_where=False)
    async with app.run_test(size=(130, 30)) as pilot:
        await app.session.settled()
        await pilot.press("n", "space", "space")
        await pilot.pause()
        await app.workers.wait_for_complete()
        await pilot.pause()
        svg = app.export_screenshot(title="upgrade-plan review")
    # A picture in a README may load nothing from elsewhere.
    return re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.DOTALL)


if __name__ == "__main__":
    sys.stdout.write(asyncio.run(screenshot()))
