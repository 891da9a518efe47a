"""The real site in Chromium: data before a first word, the time of an edit, and page weights."""

import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page, expect

from harness import Figure, folder_megabytes, show

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from browser.driving import WORDS, bytes_served, visit
from browser.hosting import Hosted, chromium, host, watched_page

# From the click on a pixel until the page holds the new list of nearest words.
TIME_EDITS = """async () => {
  const picture = document.querySelector(".subject .shadow-picture");
  const box = picture.getBoundingClientRect(), times = [];
  for (let edit = 0; edit < 30; edit++) {
    const listed = new Promise((done) =>
      new MutationObserver(done).observe(document.querySelector(".nearest"), { childList: true }));
    const place = { clientX: box.left + (box.width * (edit + 0.5)) / 30, clientY: box.top + 5 };
    const started = performance.now();
    picture.dispatchEvent(new MouseEvent("click", { bubbles: true, ...place }));
    await listed;
    times.push(performance.now() - started);
    await new Promise((done) => setTimeout(done, 30));
  }
  return times;
}"""
# The data that was asked for before the typed word's picture was drawn.
DATA_BEFORE_WORD = """(word) => new Promise((done) => {
  document.addEventListener("redrawn", () => {
    if (document.querySelector(".subject .shadow-label").textContent !== word) return;
    const data = performance.getEntriesByType("resource").filter((r) => r.name.includes("/data/"));
    done(data.reduce((sum, resource) => sum + resource.decodedBodySize, 0));
  });
  const box = document.querySelector("[data-box=word] input");
  box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
})"""


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder, host(Path(folder, "site")) as site:
        site.build(folder)
        yield from measure_site(site)


def measure_site(site: Hosted) -> Iterator[Figure]:
    yield Figure("Default site", folder_megabytes(site.folder), "MB", at_most=60)
    faults: list[str] = []
    with chromium() as browser:
        weights = {}
        for address in site.kinds_of_page():
            start, page = len(site.served), watched_page(browser, site.url, faults)
            visit(page, address, idle=True)
            weights[address] = bytes_served(site, start) / 1e6
            page.context.close()
        heaviest = max(weights, key=weights.__getitem__)
        yield Figure("Heaviest page, uncompressed", weights[heaviest], "MB", heaviest, at_most=1.5)
        yield from _measure_words(watched_page(browser, site.url, faults))
    assert not faults, faults


def _measure_words(page: Page) -> Iterator[Figure]:
    visit(page, WORDS)
    page.locator("[data-box=word] input").press_sequentially("penguin", delay=100)
    data = page.evaluate(DATA_BEFORE_WORD, "penguin") / 1e3
    yield Figure("Data before a typed word shows", data, "kB", "with the opening word", at_most=500)
    expect(page.locator(".nearest li")).to_have_count(10)
    page.get_by_label("Invert", exact=True).check()
    times = page.evaluate(TIME_EDITS)
    detail = f"slowest of {len(times)}; median {statistics.median(times):.0f} ms"
    yield Figure("From an edit to its nearest words", max(times), "ms", detail, at_most=100)


if __name__ == "__main__":
    show(measure())
