"""The explorer's files for texts."""

import json

from conceptual_shadows.features.explore import texts
from made_up_texts import BOTH, rendered, tickets


def published(files):
    parts = (text for name, text in files.items() if "/explore/texts/" in name)
    return {number: "".join(pieces) for part in parts for number, *pieces in json.loads(part)}


def test_past_a_limit_a_sample_of_all_rows_is_published(tmp_path, monkeypatch):
    monkeypatch.setenv("SHADOWS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(texts, "MOST_CHARACTERS", 4000)
    frame = tickets(each=30, filler=180)
    for most in (50, 300):
        files, _ = rendered(tmp_path, frame, ["explore"], publish=BOTH, explore={"max_words": most})
        found = published(files)
        assert found == {number: frame.text[number - 1] for number in found}
        assert len(found) == 50 if most == 50 else 3900 < sum(map(len, found.values())) <= 4000
        assert min(found) < 50 and max(found) > 250
        assert f"a random {len(found)} of the 300" in files["report/explore/index.md"]
        view = json.loads(files["report/data/explore/raw/0.json"])[0]
        assert all(linked == (text in found.values()) for _, linked, text, *_ in view["high"])
