"""The real site in Chromium: data before a first word, the time of an edit, and page weights;
and the explorer on few and many texts. Name a part to run only it: `words` or `texts`.
"""

import statistics
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Page, expect

from harness import Figure, folder_megabytes, seconds, show
from made_up_inputs import write_tickets

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from browser.driving import WORDS, bytes_served, visit
from browser.hosting import Hosted, chromium, host, watched_page

TEXT_COUNTS = (1000, 100_000)  # of which the explorer shows a sample, if they are too many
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
SHOWS = """([part, text]) =>
  document.querySelector(part).textContent.includes(text) &&
  !document.querySelector("[aria-busy=true]")"""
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


def words() -> Iterator[Figure]:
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


def texts(count: int) -> Iterator[Figure]:
    """In this order: the first search loads every text, and the first choice every vector."""
    faults: list[str] = []
    with tempfile.TemporaryDirectory() as folder, host(Path(folder, "site")) as site:
        write_tickets(Path(folder, "t.parquet"), count, 384)
        Path(folder, "shadows.toml").write_text("publish = {vectors = true, texts = true}")
        site.build(folder, "--texts", "t.parquet", "--only", "explore")
        with chromium() as browser:
            page = watched_page(browser, site.url, faults)
            actions = {
                "opening the page": partial(visit, page, WORDS),
                "first search": partial(_search, page, "ab"),
                "next search": partial(_search, page, "de st"),
                "first text's nearest": partial(_follow, page, ".matches .open"),
                "next text's nearest": partial(_follow, page, ".nearest .open"),
                "why two match": partial(_follow, page, ".nearest .why"),
            }
            for title, action in actions.items():
                start, taken = len(site.served), seconds(action)
                detail = f"{bytes_served(site, start) / 1e6:.2f} MB"
                yield Figure(f"Explorer, {count:,} texts: {title}", 1000 * taken, "ms", detail)
    assert not faults, faults


def _search(page: Page, typed: str) -> None:
    page.get_by_role("searchbox", name="Words in a text").fill(typed)
    page.keyboard.press("Enter")
    page.wait_for_function(SHOWS, arg=[".found", typed])


def _follow(page: Page, links: str) -> None:
    link = page.locator(links).last
    row = link.evaluate("link => (link.click(), link.search.match(/(text|with)=\\d+/g).at(-1))")
    page.wait_for_function(SHOWS, arg=[".pair", f"Row {row.partition('=')[2]} "])


def measure(parts: tuple[str, ...] = ("words", "texts")) -> Iterator[Figure]:
    if "words" in parts:
        yield from words()
    for count in TEXT_COUNTS if "texts" in parts else ():
        yield from texts(count)


if __name__ == "__main__":
    show(measure(tuple(sys.argv[1:])) if sys.argv[1:] else measure())
