"""A program that launches one Firefox with Playwright, and opens each URL that it reads.

It is a process of its own so that Playwright gets the arm's environment and kernel controls, and
can be frozen and killed with its browser. It never evaluates script in a page.
"""

import asyncio
import contextlib
import json
import sys

from playwright.async_api import Error, Page, async_playwright


async def _main() -> None:
    launch = json.loads(sys.stdin.readline())
    async with async_playwright() as playwright:
        # A persistent context uses the window that Firefox opens anyway; any other adds a second.
        context = await playwright.firefox.launch_persistent_context(
            channel="moz-firefox",
            # Speedometer asks for at least 850 by 650.
            viewport={"width": 1024, "height": 768},
            timeout=0,
            **launch,
        )
        page = context.pages[-1]
        async with asyncio.TaskGroup() as navigations:
            while url := await asyncio.to_thread(sys.stdin.readline):
                navigations.create_task(_open(page, url.strip()))


async def _open(page: Page, url: str) -> None:
    # The probe tells what arrived. To Playwright, a page that redirects itself is an error too.
    with contextlib.suppress(Error):
        await page.goto(url, wait_until="commit", timeout=0)


if __name__ == "__main__":
    try:
        asyncio.run(_main())
    except Error as error:
        sys.exit(error.message)
