"""NLTK's corpora, read through NLTK once and from the cache after that."""

import os
import subprocess
import sys

import pytest

from conceptual_shadows import ShadowsError
from conceptual_shadows.readers import nltk_corpora
from conceptual_shadows.readers.downloads import corpus_folder


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SHADOWS_CACHE", str(tmp_path / "cache"))
    (tmp_path / "corpus/combined").mkdir(parents=True)
    (tmp_path / "corpus/ca01").write_text("\n\tAdd/vb 1/2/cd cup/nn\n\nStir/vb ./.\n")
    return tmp_path / "corpus"


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_files_that_are_links_are_read(folder, tmp_path, link):
    (tmp_path / "elsewhere").write_text("Wait/vb\n")
    link(tmp_path / "elsewhere", folder / "ca02")
    assert list(nltk_corpora.read_brown(folder)) == ["Add 1/2 cup", "Stir .", "Wait"]


def test_the_second_reading_does_not_import_nltk(folder):
    assert nltk_corpora.tagged_brown(folder)[1] == ["Stir .", "VB ."]
    code = f"""
import pathlib, sys
from conceptual_shadows.readers.nltk_corpora import read_brown
assert len(list(read_brown(pathlib.Path({str(folder)!r})))) == 2 and "nltk" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_damaged_conversion_is_made_again(folder, tmp_path):
    first = list(nltk_corpora.read_brown(folder))
    (file,) = tmp_path.glob("cache/**/*.json")
    file.write_text('[["Add')
    assert list(nltk_corpora.read_brown(folder)) == first


def test_trees_give_the_words_as_printed(folder):
    tree = r"( (S (NP (-NONE- *)) (-LRB- -LRB-) (CD 1\/2) (-RRB- -RRB-)) )"
    (folder / "combined/wsj_0001.mrg").write_text(tree)
    assert nltk_corpora.tagged_treebank(folder) == [["( 1/2 )", "-LRB- CD -RRB-"]]


@pytest.mark.parametrize(
    "read", [nltk_corpora.read_taxonomy, nltk_corpora.tagged_brown, nltk_corpora.tagged_treebank]
)
def test_a_corpus_without_its_files_says_what_to_do(folder, read):
    (folder / "ca01").unlink()
    with pytest.raises(ShadowsError, match="Delete the folder"):
        read(folder)


@pytest.mark.real
def test_wordnet_has_its_published_sizes_and_its_usages():
    taxonomy = nltk_corpora.read_taxonomy(corpus_folder("wordnet"))
    sizes = len(taxonomy.lemmas), len(taxonomy.heads), len(taxonomy.senses)
    assert sizes == (147_306, 117_659, 206_941)  # wnstats(7) for WordNet 3.0
    usages = {(taxonomy.name(a), taxonomy.name(b)) for a, b in taxonomy.usages}
    assert ("bullshit.n.01", "obscenity.n.02") in usages
    assert {"ethnic_slur.n.01", "disparagement.n.01"} < {usage for _, usage in usages}
