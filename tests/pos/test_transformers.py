import json
import shutil
import string
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptual_shadows import ShadowsError, load_embeddings, load_tagger
from conceptual_shadows.core.statistics import find_outliers, root_mean_square
from conceptual_shadows.core.texts import Sentence
from conceptual_shadows.features.overview.pages import strip
from conceptual_shadows.pipeline.build import build
from conceptual_shadows.readers import hub
from conceptual_shadows.readers.transformer import Subwords
from conceptual_shadows.readers.vectors import hidden_states

torch = pytest.importorskip("torch", reason="needs the transformers extra")
transformers = pytest.importorskip("transformers", reason="needs the transformers extra")

LENGTH = 24
PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "don", ".", ",", "'"]
PIECES += [mark + letter for mark in ("", "##") for letter in string.ascii_lowercase]


@pytest.fixture(scope="module")
def tokenizer():
    return transformers.BertTokenizer({piece: n for n, piece in enumerate(PIECES)})


@pytest.fixture(scope="module")
def tiny(tmp_path_factory, tokenizer):
    """A made-up classifier with two layers. Dimension 5 is an outlier after the first."""
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = transformers.BertConfig(
        vocab_size=len(PIECES),
        num_hidden_layers=2,
        max_position_embeddings=LENGTH,
        initializer_range=0.3,
        id2label=dict(enumerate(["O", "B-X", "I-X"])),
        **sizes,
    )
    model = transformers.BertForTokenClassification(config)
    model.bert.encoder.layer[0].output.LayerNorm.bias.data[5] = 9
    folder = tmp_path_factory.mktemp("tiny")
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def own_probabilities(folder, text):
    """At each word's first subword, by the library's own alignment."""
    model = transformers.AutoModelForTokenClassification.from_pretrained(folder)
    encoded = transformers.AutoTokenizer.from_pretrained(folder)(text, return_tensors="pt")
    owners = encoded.word_ids()
    firsts = [n for n, (a, b) in enumerate(pairwise(owners), 1) if b not in (a, None)]
    return model(**encoded).logits[0, firsts].softmax(-1).detach().numpy()


def assert_own_probabilities(model, texts):
    tagger = load_tagger(f"hf:{model}")
    own = np.concatenate([own_probabilities(hub.model_folder(model), text) for text in texts])
    ours = tagger.head.probabilities(tagger.vectors(map(tagger.tokenize, texts)))
    assert np.allclose(ours, own, atol=1e-5)
    return tagger


def test_a_texts_hidden_state_is_the_mean_over_its_subwords(tiny, tokenizer):
    texts = ["the cat.", "Don't run, the dog", "a b " * 40]
    ours = hidden_states.LayerEncoder(str(tiny), "test", layer=1).run(texts).vectors
    model = transformers.AutoModel.from_pretrained(tiny)
    for text, vector in zip(texts[:2], ours, strict=False):
        states = model(**tokenizer(text, return_tensors="pt"), output_hidden_states=True)
        own = states.hidden_states[1][0, 1:-1].mean(axis=0).detach().numpy()
        assert np.allclose(vector, own, atol=1e-5)
    assert np.isfinite(ours[2]).all()  # longer than the model reads at once


def test_probabilities_are_the_models_own(tiny):
    tagger = assert_own_probabilities(tiny, ["the cat.", "Don't run, the dog", "é"])
    assert (tagger.tagset, tagger.language, tagger.placeholder) == ("ner", None, "[MASK]")
    assert tagger.name == tiny.name


@pytest.mark.real
def test_real_probabilities_are_the_models_own():
    texts = ["Wolfgang Schäuble didn't fly to Düsseldorf, U.S.A.", "Heat oil."]
    assert assert_own_probabilities("dslim/bert-base-NER", texts).language == "en"


def test_a_corpus_keeps_its_own_tokens(tiny):
    tagger = load_tagger(tiny)
    glued = Sentence(["do", "n't", "a", "b", "\u200b"], [False, True, False, True, False])
    spaced = Sentence(["do", "n't", "a", "b", "[MASK]"], [True] * 5)
    assert np.array_equal(tagger.vectors([glued]), tagger.vectors([spaced]))


def test_a_long_text_is_read_in_windows(tiny):
    tagger, words = load_tagger(tiny), list(string.ascii_lowercase * 3)
    whole, start, end = (
        tagger.vectors([tagger.tokenize(" ".join(part))])
        for part in (words, words[: LENGTH - 2], words[2 - LENGTH :])
    )
    assert len(whole) == len(words)
    assert np.allclose(whole[:10], start[:10], atol=1e-5)
    assert np.allclose(whole[-10:], end[-10:], atol=1e-5)


@given(st.lists(st.tuples(st.text("abc", min_size=1, max_size=12), st.booleans()), min_size=1))
def test_every_word_starts_at_its_own_first_letter(tokenizer, pairs):
    sentence = Sentence(*map(list, zip(*pairs, strict=True)))
    windows = list(Subwords(tokenizer, 10).windows(sentence))
    assert [n for window in windows for n in window.words] == list(range(len(pairs)))
    assert all(len(w.ids) <= 10 and (w.ids[0], w.ids[-1]) == (2, 3) for w in windows)
    assert [PIECES[w.ids[at]] for w in windows for at in w.starts] == [w[0] for w, _ in pairs]


@given(st.text())
def test_any_text_is_split_without_loss(tokenizer, text):
    subwords = Subwords(tokenizer, 10)
    sentence = subwords.split(text)
    assert sentence.text == " ".join(text.split())
    for window in subwords.windows(sentence) if sentence.words else ():
        assert (window.starts < window.stops).all()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"architectures": ["BertForMaskedLM"]}, "not a token classifier"),
        ({"num_hidden_layers": 3}, "no weights for"),
        ({"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}, "code of its own"),
        ("model.safetensors", "no safetensors"),
        ("config.json", "no readable config.json"),
        ("tokenizer.json", "tokenizer"),
    ],
)
def test_models_that_cannot_be_used_say_why(tiny, tmp_path, change, message):
    folder = shutil.copytree(tiny, tmp_path / "model")
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    if isinstance(change, dict):
        config = json.loads((folder / "config.json").read_text())
        (folder / "config.json").write_text(json.dumps(config | change))
    else:
        (folder / change).unlink()
    with pytest.raises(ShadowsError, match=message):
        load_tagger(f"hf:{folder}")
    assert not (tmp_path / "ran").exists()


@pytest.fixture
def two_sentences(tmp_path, monkeypatch):
    (tmp_path / "brown").mkdir()
    (tmp_path / "brown/ca01").write_text(
        "the/at cat/nn ,/, the/at dog/nn ./.\na/at cat/nn ran/vbd\n"
    )
    monkeypatch.setenv("SHADOWS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(hidden_states, "corpus_folder", lambda name: tmp_path / name)
    monkeypatch.setattr(hidden_states, "SENTENCE_STRIDE", 1)


def test_the_report_follows_outliers_through_the_layers(tiny, two_sentences, tmp_path):
    build(tmp_path / "out", None, {"embeddings.source": f"hf:{tiny}@1"}, ["layout"])
    page = (tmp_path / "out/site/report/index.html").read_text()
    assert "Dimension <strong>5</strong> is an outlier" in page
    assert page.count('<th scope="row">') == 3


def test_hidden_states_are_the_models_own(tiny, tokenizer, two_sentences, tmp_path, monkeypatch):
    found = load_embeddings(f"hf:{tiny}@1")
    assert found.words == ["cat", "the", "dog", "ran"]
    assert (found.contexts[0], found.contexts[3]) == ("the cat, the dog.", "a cat ran")
    encoded = tokenizer("the cat, the dog.", return_tensors="pt")
    states = transformers.AutoModel.from_pretrained(tiny)(**encoded, output_hidden_states=True)
    assert np.allclose(found["cat"], states.hidden_states[1][0, 2:5].mean(0).detach(), atol=1e-5)
    assert found.layer_rms[1] == pytest.approx(root_mean_square(found.vectors))
    assert strip(found.layer_rms, 1).dimensions[0] == 5
    with pytest.raises(ShadowsError, match=r"layers 0 \(its input\) to 2"):
        load_embeddings(f"hf:{tiny}@3")


SIZES = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
TEXT = SIZES | {
    "vocab_size": len(PIECES),
    "num_hidden_layers": 2,
    "max_position_embeddings": LENGTH,
}
T5 = {"vocab_size": len(PIECES), "d_model": 16, "d_kv": 8, "d_ff": 16, "num_layers": 2}
IMAGES = SIZES | {"num_hidden_layers": 1, "image_size": 8, "patch_size": 4}


@pytest.mark.parametrize(
    ("kind", "settings", "part"),
    [
        ("T5EncoderModel", T5, "encoder"),
        ("T5ForConditionalGeneration", T5, "encoder"),
        ("DPRContextEncoder", TEXT, "ctx_encoder.bert_model"),
        ("DPRQuestionEncoder", TEXT, "question_encoder.bert_model"),
        ("DPRReader", TEXT, "span_predictor.encoder.bert_model"),
        ("CLIPModel", {"text_config": TEXT, "vision_config": IMAGES}, "text_model"),
        ("CLIPTextModel", TEXT, ""),
        ("CLIPTextModelWithProjection", TEXT, ""),
        ("GPT2LMHeadModel", {"vocab_size": 62, "n_embd": 16, "n_layer": 2, "n_head": 2}, ""),
    ],
)
def test_the_part_that_reads_text_is_found(
    kind, settings, part, tokenizer, two_sentences, tmp_path
):
    model_class = getattr(transformers, kind)
    model = model_class(model_class.config_class(**settings)).eval()
    model.save_pretrained(tmp_path / "model")
    tokenizer.save_pretrained(tmp_path / "model")
    ids = tokenizer("the cat, the dog.", return_tensors="pt").input_ids
    own = model.get_submodule(part)(input_ids=ids, output_hidden_states=True).hidden_states
    found = load_embeddings(f"hf:{tmp_path / 'model'}@1")
    assert np.allclose(found["cat"], own[1][0, 2:5].mean(0).detach(), atol=1e-5)
    with pytest.raises(ShadowsError, match=r"layers 0 \(its input\) to 2"):
        load_embeddings(f"hf:{tmp_path / 'model'}@3")


def test_a_model_that_reads_no_text_says_so(tokenizer, two_sentences, tmp_path):
    transformers.ViTModel(transformers.ViTConfig(**IMAGES)).save_pretrained(tmp_path / "model")
    tokenizer.save_pretrained(tmp_path / "model")
    with pytest.raises(ShadowsError, match="does not read text"):
        load_embeddings(f"hf:{tmp_path / 'model'}@1")


@pytest.mark.real
@pytest.mark.parametrize(
    ("model", "published"),
    [("google-bert/bert-base-uncased", [308, 381]), ("FacebookAI/roberta-base", [588, 77])],
)
def test_layer_8_has_the_published_outliers(model, published, monkeypatch):
    monkeypatch.setattr(hidden_states, "SENTENCE_STRIDE", 500)
    found = load_embeddings(f"hf:{model}@8")
    assert find_outliers(root_mean_square(found.vectors))[:2] == published
    assert found.layer_rms.shape == (13, 768)
