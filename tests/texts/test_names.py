"""Keywords as names: planted topics get theirs, in any script, and shuffled texts get none."""

import numpy as np
import pytest

import conceptual_shadows as cs
from conceptual_shadows.features.axes import stages
from conceptual_shadows.features.texts.keywords import words_of
from made_up_texts import BOTH, TOPICS, rendered, tickets


def keywords_of(space):
    return {frozenset(name.split(", ")) for name in space.axes.names if name}


def test_planted_topics_are_named_and_get_regions():
    space = cs.open(tickets())
    assert keywords_of(space) == set(map(frozenset, TOPICS.values()))
    naming = space.get(stages.naming)
    assert naming.shuffled_named == 0
    assert all(check.hits == check.of == 30 for check in naming.evidence if check)
    leading = [region.label.split(", ")[0] for region in space.get(stages.atlas).regions]
    assert all(len(set(words) & set(leading)) == 1 for words in TOPICS.values())


@pytest.mark.parametrize("seed", range(4))
def test_shuffled_texts_name_nothing(seed):
    frame = tickets(seed=seed)
    frame["text"] = np.random.default_rng(seed).permutation(frame.text)
    assert not any(cs.open(frame).get(stages.naming).names)


@pytest.mark.parametrize(
    ("topics", "filler", "gap"),
    [
        (["Überweisung", "Gepäck", "Soße", "Öl"], "ich mein ist der die und bitte für", " "),
        (["банк", "самолёт", "рецепт", "машина"], "я мой это и в на не что", " "),
        (["बैंक", "उड़ान", "खाना", "गाड़ी"], "मैं मेरा है और में पर नहीं क्या", " "),
        (["信用卡", "航班", "食谱", "轮胎"], "我 的 是 请 你 什么 可以 吗", ""),
        (["クレジット", "飛行機", "料理", "車"], "の は を です ください が に か", ""),
        (["บัญชี", "ตั๋ว", "อาหาร", "รถยนต์"], "ฉัน ของ คือ และ ที่ ไม่ ได้ มี", ""),
    ],
)
def test_any_language_gives_whole_words_and_no_grammar(topics, filler, gap):
    frame, rng = tickets(), np.random.default_rng(0)
    own = dict(zip(TOPICS, topics, strict=True))
    frame["text"] = [
        gap.join(rng.permutation([*rng.choice(filler.split(), 8), own.get(topic, "")]))
        for topic in frame.topic
    ]
    names = [name for name in cs.open(frame).get(stages.naming).names if name]
    assert sorted(names) == sorted(word.lower() for word in topics)


def test_a_word_of_grammar_that_leans_to_one_topic_is_no_keyword():
    frame, rng = tickets(), np.random.default_rng(0)
    leans = rng.random(len(frame)) < np.where(frame.topic == "cars", 0.8, 0.2)
    frame.loc[leans, "text"] += " mein"
    assert keywords_of(cs.open(frame)) == set(map(frozenset, TOPICS.values()))


def test_an_address_leaves_no_word_even_where_reading_stops():
    assert words_of("Write to ann.lee@example.org, it's free") == ["write", "to", "it's", "free"]
    assert set(words_of("so " * 665 + "annlee@example.org")) == {"so"}


def test_an_axis_is_renamed_by_its_number_or_its_name(tmp_path):
    frame = tickets()
    names = cs.open(frame).axes.names
    first, second = np.flatnonzero(list(map(bool, names)))[:2]
    own = {str(first): "Money <b>", names[second].upper(): "Trips"}
    files, results = rendered(tmp_path, frame, ["axes"], axes={"names": own}, publish=BOTH)
    names[first], names[second] = own.values()
    assert results["axes"]["naming"]["names"] == names
    assert "Money &#60;b&#62;" in files["report/axes/list/index.md"]
    with pytest.raises(cs.ShadowsError, match="there is no axis 'boats'"):
        rendered(tmp_path, frame, ["axes"], axes={"names": {"boats": "Boats"}})
