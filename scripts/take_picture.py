"""Takes the README's picture of the playground."""

from playwright.sync_api import expect

import waygrid as wg

from . import chromium

with chromium.serving(wg.load("meadow"), "meadow") as address, chromium.browser() as browser:
    page = browser.new_page(viewport={"width": 1320, "height": 720}, reduced_motion="reduce")
    page.goto(address)
    page.get_by_role("button", name="Shortest is not cheapest").click()
    expect(page.get_by_role("status")).to_contain_text("finished")
    page.mouse.move(0, 0)
    page.screenshot(path="docs/playground.png")
