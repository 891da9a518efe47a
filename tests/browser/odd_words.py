"""A small site on made-up vectors of awkward words."""

from contextlib import contextmanager

import numpy as np

from browser.hosting import host

ODD_WORDS = ["<b>bold</b>", "a&b=c#d", "Éclair", "éclair", "日本語", "😀", "__proto__", "100%", "+"]
ODD_WORDS += ["Straße", "ΟΔΟΣ", "re\u0301sume\u0301", "New_York", "C++"]


@contextmanager
def hosted_words(folder, settings, count=40, width=7, only="explore"):
    """The site, and what its build said."""
    words = [*ODD_WORDS, *(f"w{n}" for n in range(count))][:count]
    vectors = np.random.default_rng(0).exponential(size=(count, width))
    vectors[:, -1] = 1
    lines = [" ".join([w, *map(str, v)]) for w, v in zip(words, vectors, strict=True)]
    lines.append(" ".join(["twin", *lines[0].split()[1:]]))
    (folder / "odd.vec").write_text("\n".join(lines), encoding="utf-8")
    (folder / "project").mkdir()
    inputs = 'embeddings = "../odd.vec"\npublish.vectors = true\n'
    (folder / "project/shadows.toml").write_text(inputs + settings)
    with host(folder / "project/site") as site:
        yield site, site.build(folder / "project", "--only", only).stderr
