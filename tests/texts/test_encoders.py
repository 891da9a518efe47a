"""Encoding, against sentence-transformers itself: a made-up model, and then the default one."""

import json
import shutil
import string

import numpy as np
import pandas as pd
import pytest

import conceptual_shadows as cs
from conceptual_shadows.features.axes import stages as axes
from conceptual_shadows.features.texts import stages
from conceptual_shadows.pipeline.report import Report
from conceptual_shadows.pipeline.settings import parse_settings
from conceptual_shadows.readers import encoders
from made_up_texts import tickets

library = pytest.importorskip("sentence_transformers", reason="needs the texts extra")

LIMIT = 40
TEXTS = tickets(each=10, filler=40).text.tolist()


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """It pools by the first token, has a last layer in a folder, and stores two prompts."""
    import torch
    import transformers
    from sentence_transformers.sentence_transformer import modules

    torch.manual_seed(0)
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    pieces += [mark + letter for mark in ("", "##") for letter in string.ascii_lowercase]
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = transformers.BertConfig(
        vocab_size=len(pieces), num_hidden_layers=1, initializer_range=0.5, **sizes
    )
    bare, folder = tmp_path_factory.mktemp("bare"), tmp_path_factory.mktemp("tiny")
    transformers.BertModel(config).save_pretrained(bare)
    transformers.BertTokenizer({piece: n for n, piece in enumerate(pieces)}).save_pretrained(bare)
    first = modules.Transformer(str(bare), max_seq_length=LIMIT)
    layers = [first, modules.Pooling(16, "cls"), modules.Dense(16, 8)]
    model = library.SentenceTransformer(modules=layers, prompts={"query": "q ", "passage": "p "})
    model.save(str(folder), create_model_card=False)
    return f"hf:{folder}", model


@pytest.fixture
def encoded(monkeypatch, tmp_path):
    """Every text that the model is run on, with an empty cache."""
    seen, run = [], encoders.Encoder.run
    monkeypatch.setenv("SHADOWS_CACHE", str(tmp_path / "cache"))

    def recording(encoder, texts, query=False):
        if "stop" in seen[-1:]:
            raise KeyboardInterrupt
        seen.extend(texts)
        return run(encoder, texts, query)

    monkeypatch.setattr(encoders.Encoder, "run", recording)
    return seen


def test_the_models_own_pooling_prompts_and_limit_hold(tiny):
    spec, model = tiny
    space = cs.open(spec, texts=TEXTS)
    documents = model.encode(TEXTS, prompt_name="passage")
    assert np.allclose(space.vectors, documents, atol=1e-4)
    cut = sum(len(text.replace(" ", "")) + 3 > LIMIT for text in TEXTS)  # a token for each letter
    assert 0 < space.get(stages.sample).counts.cut == cut < len(TEXTS)
    cosines = model.similarity(model.encode_query("a new loan"), documents)[0].numpy()
    label, cosine = space.nearest("a new loan")[0]
    assert (label, cosine) == (TEXTS[cosines.argmax()], pytest.approx(cosines.max(), abs=1e-4))
    why = space.why("a new loan", label)
    without = model.similarity(model.encode_query("a loan"), documents[cosines.argmax()]).item()
    assert why.cosine == pytest.approx(cosine, abs=1e-5)
    assert dict(why.words[0])["new"] == pytest.approx(cosine - without, abs=1e-4)


def test_an_edit_encodes_only_new_texts(tiny, encoded):
    before = cs.open(tiny[0], texts=TEXTS).vectors
    after = cs.open(tiny[0], texts=["brand new", *TEXTS[:0:-1]]).vectors
    assert sorted(encoded) == sorted([*TEXTS, "brand new"])
    assert np.array_equal(after[1:], before[:0:-1])


def test_encoding_resumes_and_survives_a_damaged_part(tiny, encoded, monkeypatch, tmp_path):
    texts, save = tickets(each=20, filler=220).text.tolist(), np.savez
    monkeypatch.setattr(encoders, "PART", 128)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(np, "savez", lambda *a, **k: (save(*a, **k), encoded.append("stop")))
        cs.open(tiny[0], texts=texts).labels  # noqa: B018
    assert encoded.pop() == "stop" and len(encoded) == 128
    vectors = cs.open(tiny[0], texts=texts).vectors
    assert sorted(encoded) == sorted(texts)
    part = next((tmp_path / "cache").rglob("*.npz"))
    part.write_bytes(part.read_bytes()[:500])
    assert np.allclose(cs.open(tiny[0], texts=texts[::-1]).vectors, vectors[::-1], atol=1e-4)


def test_a_cache_without_room_costs_no_vector(tiny, encoded, monkeypatch, tmp_path, capsys):
    def full(file, **arrays):
        file.write(b"PK")
        raise OSError(28, "No space left")

    monkeypatch.setattr(np, "savez", full)
    vectors = cs.open(tiny[0], texts=TEXTS).vectors
    assert np.allclose(vectors, tiny[1].encode(TEXTS, prompt_name="passage"), atol=1e-4)
    assert "Not cached" in capsys.readouterr().err
    assert not list(tmp_path.glob("cache/stages/encoded-*/*"))


def test_a_models_own_code_and_pickles_are_refused(tiny, tmp_path):
    for name in ("coded", "pickled"):
        shutil.copytree(tiny[0].removeprefix("hf:"), tmp_path / name)
    listed = json.loads((tmp_path / "coded/modules.json").read_text())
    listed[1]["type"] = "own.Pooling"
    (tmp_path / "coded/modules.json").write_text(json.dumps(listed))
    (tmp_path / "coded/own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    dense = tmp_path / "pickled/2_Dense"
    (dense / "model.safetensors").rename(dense / "pytorch_model.bin")
    for name, message in (("coded", "its own code"), ("pickled", "no safetensors")):
        with pytest.raises(cs.ShadowsError, match=message):
            cs.open(f"hf:{tmp_path / name}", texts=TEXTS).labels  # noqa: B018
    assert not (tmp_path / "ran").exists()


def test_without_texts_an_encoder_says_that_its_table_is_read(tiny, capsys):
    assert "##a" in cs.open(tiny[0]).labels
    assert "token table" in capsys.readouterr().err


@pytest.mark.real
def test_the_built_in_reviews_are_public(tmp_path):
    report = Report(parse_settings({"texts": {"file": "product_reviews"}}, tmp_path, "test"))
    assert report.withheld == []
    assert [found.name for found in report.inputs] == ["product_reviews", encoders.DEFAULT_ENCODER]


@pytest.mark.real
def test_real_requests_get_names_regions_and_reasons(shared):
    frame = pd.read_csv(shared / "data/clinc150.csv").sample(2000, random_state=0)
    space = cs.open(frame)
    words = {word for name in space.axes.names if name for word in name.split(", ")}
    naming = space.get(axes.naming)
    assert sum(map(bool, naming.names)) > max(120, 2 * naming.raw_named)
    assert naming.shuffled_named == 0
    assert {"flight", "tires", "song"} <= words and not {"my", "is", "the", "what"} & words
    labels = " ".join(region.label for region in space.get(axes.atlas).regions)
    assert "car" in labels and "account" in labels
    why = space.why("are my tires flat", "i need new tires")
    assert "tire" in why.names[why.shares.argmax()] and why.words[1][0].word == "tires"
