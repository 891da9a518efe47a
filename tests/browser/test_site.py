"""What must hold on every page of the default site."""

from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import pytest

from browser.driving import CUT_OFF, DIMENSIONS, WORDS, bytes_served, visit

pytestmark = [pytest.mark.real, pytest.mark.browser]

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
THEME_BYTES = 250_000  # a page that seems lighter than the theme was not measured
STATES = [
    f"{WORDS}?word=king&with=queen&basis=axes&edits=zero-a3",
    f"{DIMENSIONS}?basis=raw&pixel=86",
    f"{DIMENSIONS}?basis=tagger&pixel=17",
]
AUDIT = """async () => (await axe.run("article", { resultTypes: ["violations"] })).violations
  .filter(({ impact }) => impact === "serious" || impact === "critical")
  .map(({ id, nodes }) => `${id} (${nodes.length}): ${nodes[0].html.slice(0, 160)}`)"""


class Links(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.ids, self.targets = [], []
        self.feed(file.read_text())

    def handle_starttag(self, tag, attributes):
        named = dict(attributes)
        self.ids += filter(None, [named.get("id")])
        self.targets += filter(None, [named.get("href"), named.get("src")])


def test_no_link_is_broken(site):
    pages = {page: Links(site.folder / page / "index.html") for page in site.pages()}
    broken = []
    for page, links in pages.items():
        for target in links.targets:
            parts = urlsplit(urljoin(urljoin(site.url, page), target))
            if parts.netloc != urlsplit(site.url).netloc:
                continue
            path = unquote(parts.path).removeprefix("/project/") or "./"
            if path in pages:
                found = not parts.fragment or unquote(parts.fragment) in pages[path].ids
            else:
                found = not path.startswith("/") and (site.folder / path).is_file()
            broken += [] if found else [(page, target)]
    assert len(pages) > 12 and not broken


def test_the_site_is_small(site):
    assert sum(f.stat().st_size for f in site.folder.rglob("*") if f.is_file()) < 60e6


@pytest.mark.parametrize(("width", "scheme"), [(375, "dark"), (1440, "light")])
def test_pages_are_light_fit_the_window_and_pass_axe(open_page, site, width, scheme):
    assert AXE.is_file(), "Run `npm install` first."
    looks = {"color_scheme": scheme, "reduced_motion": "reduce"}  # no colour is caught mid-fade
    page = open_page(viewport={"width": width, "height": 900}, **looks)
    if width == 1440:  # pages are weighed once
        page.context.route("**/nothing", lambda route: None)  # any route turns the cache off
    faults = []
    for address in site.kinds_of_page() + STATES:
        start = len(site.served)
        visit(page, address, idle=width == 1440)
        weight = bytes_served(site, start)
        page.evaluate(AXE.read_text())
        found = page.evaluate(AUDIT)
        if width == 1440 and not THEME_BYTES < weight < 1.5e6:
            found.append(f"loads {weight:,} bytes")
        found += page.evaluate(CUT_OFF) if width == 375 else []
        if page.evaluate("document.documentElement.scrollWidth") > width:
            found.append("is wider than the window")
        faults += [f"{address} {fault}" for fault in found]
    assert not faults, "\n".join(faults)
