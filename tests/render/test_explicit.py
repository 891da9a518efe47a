import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markupsafe import Markup

from conceptual_shadows.core.explicit import _LABELLED, is_explicit, split_explicit
from conceptual_shadows.features.overview.stages import taxonomy
from conceptual_shadows.render.markup import as_text, hide_explicit

HIDDEN = """Porn ass-kisser motherfucker a_sexy_film ##fuck hottentot Hottentots nookie pussies
    raping shitting bullshit wankers chinamen white_trash half-breeds asses Fotze"""
LOOKALIKES = """class assess Essex cocktail analysis title sextant peacock grape cucumber congenital
    sclerotic fickle sexagesimal Scunthorpe snigger niggardly shiitake Cushitic spices japes titer
    cumin milfoil therapist Lesbos homo_sapiens sperm_whale summa_cum_laude xxxiv boy frog queen"""
PEOPLE = """lesbian lesbians bisexual gay homosexual transsexual transgender queer intersex asexual
    black_person Jew Muslim Roma Indian interracial nudist same-sex sex_worker women disabled"""
# WordNet labels all their senses, but they are names, neutral, or mild.
LEFT_VISIBLE = """black_person oriental_person mick mickey jerry nance gamin tree_hugger
    effeminacy effeminateness sissiness unmanliness womanishness irish_bull sweet_fanny_adams peeing
    touchy-feely piece_of_tail screwing"""


def test_whole_words_and_their_inflections_are_told_from_lookalikes():
    assert [word for word in HIDDEN.split() if not is_explicit(word)] == []
    assert list(filter(is_explicit, f"{LOOKALIKES} {PEOPLE}".split())) == []


@pytest.mark.real
def test_the_list_agrees_with_wordnets_usage_labels(real_run):
    wordnet = real_run.get(taxonomy)
    kinds = {"obscenity.n.02", "ethnic_slur.n.01", "disparagement.n.01"}
    synsets = [synset for synset, usage in wordnet.usages if wordnet.name(usage) in kinds]
    labelled = np.add.reduceat(np.isin(wordnet.senses, synsets), wordnet.starts[:-1], dtype=int)
    lemmas = np.array(wordnet.lemmas)
    always = lemmas[labelled == np.diff(wordnet.starts)]
    assert {word for word in always if not is_explicit(word)} == set(LEFT_VISIBLE.split())
    assert set(_LABELLED.split()) <= {word.replace("-", "_") for word in lemmas[labelled > 0]}


@given(st.lists(st.sampled_from(["porn", "white", "trash", "İ", " ", "_", ", ", "<b>", "&", "'"])))
def test_a_text_loses_its_explicit_words_and_nothing_else(parts):
    text = "".join(parts)
    pieces = split_explicit(text)
    assert "".join(pieces) == text and is_explicit(text) == (len(pieces) > 1)
    assert not any(map(is_explicit, pieces[::2]))
    restored = re.sub(
        r'<button[^>]*data-word="([^"]*)"[^>]*>hidden</button>', r"\1", hide_explicit(text)
    )
    assert restored == as_text(text)


def test_html_keeps_its_tags_and_its_other_words():
    page = hide_explicit(Markup('<li class="a">gonna, shit</li>\n<li>white, trash</li>'))
    assert page.striptags() == "gonna, hidden white, trash"
    assert page.startswith('<li class="a">') and 'data-word="shit"' in page
