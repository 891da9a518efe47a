"""Acting on pages as a reader does. Benchmarks use this too."""

import json

from playwright.sync_api import expect

expect.set_options(timeout=20_000)

WORDS, DIMENSIONS = "report/explore/", "report/explore/dimensions/"
PHONE = {"has_touch": True, "is_mobile": True, "viewport": {"width": 375, "height": 667}}
WIDGETS = "[data-words], [data-texts], [data-dimensions], [data-playground], [data-convolution]"
# Columns that only scrolling would show, and ordinary words that run over two lines.
CUT_OFF = """() => {
  const found = [], range = new Range(), article = document.querySelector("article");
  for (const cell of article.querySelectorAll("table:not(.matrix *, .layers) td:last-child")) {
    const hidden = cell.getBoundingClientRect().right > document.documentElement.clientWidth;
    if (hidden) found.push(`hides the last column of ${cell.closest("table").rows[0].innerText}`);
  }
  const texts = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    for (const word of texts.currentNode.data.matchAll(/\\b[A-Za-z]{2,20}\\b/g)) {
      range.setStart(texts.currentNode, word.index);
      range.setEnd(texts.currentNode, word.index + word[0].length);
      const [first, ...rest] = range.getClientRects();
      if (rest.some((box) => box.top >= first.bottom - 2)) found.push(`breaks ${word[0]}`);
    }
  }
  return [...new Set(found)];
}"""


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


def tap_pixel(site, picture, pixel):
    """Gives the place in the window, for a second tap."""
    picture.scroll_into_view_if_needed()
    middle, box = position(site, picture, pixel), picture.bounding_box()
    x, y = box["x"] + middle["x"], box["y"] + middle["y"]
    picture.page.touchscreen.tap(x, y)
    return x, y


def type_word(page, word, box="word"):
    page.locator(f"[data-box={box}] input").fill(word)
    page.keyboard.press("Enter")


def search_for(page, query):
    """Types in the theme's search, and gives the first result."""
    openers = ".md-header__button[for=__search], .md-search__input, .md-search__button"
    page.locator(f":is({openers}):visible").first.click()
    page.locator("input:is([name=query], [name=search]):focus").fill(query)
    return page.locator(".md-search-result__link").first


def visit(page, address, idle=False):
    """Go to a page, and wait for its widgets; with `idle`, for all that it loads by itself."""
    page.goto(address, wait_until="networkidle" if idle else "load")
    settle(page)


def settle(page):
    """Wait until every widget has started, and none is redrawing."""
    expect(page.locator(f":is({WIDGETS}):not(.started), [aria-busy=true]")).to_have_count(0)


def number(text):
    return float(text.replace("−", "-").rstrip("%"))


def bytes_served(site, since):
    return sum(size for _, size in site.served[since:])
