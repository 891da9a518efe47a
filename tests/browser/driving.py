"""Acting on pages as a reader does. Benchmarks use this too."""

import json

from playwright.sync_api import expect

expect.set_options(timeout=20_000)

WORDS, DIMENSIONS = "report/explore/", "report/explore/dimensions/"
WIDGETS = "[data-words], [data-texts], [data-dimensions], [data-playground], [data-convolution]"


def position(site, picture, pixel):
    """Where in a `.shadow-picture` a pixel's middle is, for `hover`, `click` and `tap`."""
    settle(picture.page)  # or the picture may be replaced while it is measured
    basis = picture.evaluate("picture => picture.parentElement.dataset.basis")
    layout = json.loads((site.folder / f"report/data/layouts/{basis}.json").read_text())
    (rows, columns), (row, column) = layout["shape"], layout["cells"][pixel]
    box = picture.bounding_box()
    return {"x": (column + 0.5) * box["width"] / columns, "y": (row + 0.5) * box["height"] / rows}


def click_pixel(site, picture, pixel):
    picture.click(position=position(site, picture, pixel))


def hover_pixel(site, picture, pixel):
    picture.hover(position=position(site, picture, pixel))


def type_word(page, word, box="word"):
    page.locator(f"[data-box={box}] input").fill(word)
    page.keyboard.press("Enter")


def visit(page, address):
    """Go to a page, and wait until it has loaded all that it loads by itself."""
    page.goto(address, wait_until="networkidle")
    settle(page)  # on a busy machine the network can fall idle before the scripts are asked for


def settle(page):
    """Wait until every widget has started, and none is redrawing."""
    expect(page.locator(f":is({WIDGETS}):not(.started), [aria-busy=true]")).to_have_count(0)


def number(text):
    return float(text.replace("−", "-").rstrip("%"))


def bytes_served(site, since):
    return sum(size for _, size in site.served[since:])
