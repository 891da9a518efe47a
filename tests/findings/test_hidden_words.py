import re

from findings.reports import planted, report


def test_every_section_keeps_explicit_words_in_buttons_and_shows_the_rest(tmp_path):
    made = report(tmp_path, planted(), spell=lambda word: "porn" * (ord(word[-1]) % 2) + word)
    for name, page in made.pages.items():
        assert "porn" not in re.sub(r'data-word="[^"]*"', "", page), name
    lists = re.findall(r"(?s)<ol>.*?</ol>", made.pages["report/register/index.md"])
    assert lists and all('data-word="porn' in entries for entries in lists)
    assert all(re.search(r"<bdi>\w", entries) for entries in lists)
