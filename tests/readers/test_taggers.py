import numpy as np
import pytest
import spacy
from scipy.special import softmax

from conceptual_shadows import ShadowsError, load_tagger
from conceptual_shadows.core.texts import Sentence
from conceptual_shadows.readers.downloads import pipeline_folder
from conceptual_shadows.readers.taggers import identify_tagger, tagset_of

ENGLISH = "I can't heat the oil, and they're gonna wait until 5 p.m."
GERMAN = "Der Hund sieht z.B. die Katze im Garten, und ich hab's gewusst."


def assert_own_probabilities(spec, component, text):
    tagger, nlp = load_tagger(spec, component), spacy.load(pipeline_folder(str(spec)))
    doc = nlp(text)
    own = softmax(nlp.get_pipe(tagger.component).model.predict([doc])[0], axis=1)
    sentence = tagger.tokenize(text)
    assert (sentence.words, sentence.text) == ([token.text for token in doc], text)
    # In company, and across batches, a sentence keeps its vectors.
    vectors = tagger.vectors([sentence, Sentence([], []), *[sentence] * 150])
    assert vectors.dtype == np.float32
    assert np.allclose(tagger.head.probabilities(vectors), np.tile(own, (151, 1)), atol=2e-5)
    return tagger


def test_a_tagger_with_its_own_encoder(make_pipeline):
    tagger = assert_own_probabilities(make_pipeline(["A", "B", "C"]), None, ENGLISH)
    assert tagger.vectors([]).shape == (0, 12)
    assert np.array_equal(tagger.vectors(ENGLISH), tagger.vectors(tagger.tokenize(ENGLISH)))


@pytest.mark.real
@pytest.mark.parametrize(
    ("spec", "component", "text", "language", "tagset", "labels"),
    [
        ("en_core_web_sm", None, ENGLISH, "en", "xpos", 50),
        ("de_core_news_md", None, GERMAN, "de", "xpos", 55),
        ("de_core_news_md", "Morphologizer", GERMAN, "de", "morphology", 671),
    ],
)
def test_real_probabilities_are_the_models_own(spec, component, text, language, tagset, labels):
    tagger = assert_own_probabilities(spec, component, text)
    assert (tagger.language, tagger.tagset, len(tagger.head.labels)) == (language, tagset, labels)


def test_pipelines_that_cannot_be_used_say_why(make_pipeline, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.to_disk(tmp_path / "none")
    with pytest.raises(ShadowsError, match=r"no tagger or morphologizer.*sentencizer"):
        load_tagger(tmp_path / "none")
    nlp.add_pipe("tagger")
    nlp.to_disk(tmp_path / "untrained")
    with pytest.raises(ShadowsError, match="no weights"):
        load_tagger(tmp_path / "untrained")
    with pytest.raises(ShadowsError, match="sentencizer is not a tagger"):
        load_tagger(tmp_path / "untrained", "sentencizer")
    with pytest.raises(ShadowsError, match="Did you mean 'tagger'"):
        load_tagger(tmp_path / "untrained", "tager")
    damaged = make_pipeline(["A", "B"])
    before = identify_tagger(str(damaged))
    (damaged / "tagger" / "model").write_bytes(b"cut")
    assert identify_tagger(str(damaged)) != before
    with pytest.raises(ShadowsError, match="cannot load this pipeline"):
        load_tagger(damaged)


def test_a_layer_between_encoder_and_head_is_refused(tmp_path):
    from thinc.api import Relu, Softmax_v2, chain, with_array

    @spacy.registry.architectures("test.DeepTagger.v1")
    def deep(tok2vec):
        layer = Softmax_v2()
        model = chain(tok2vec, with_array(chain(Relu(96), layer)))
        model.set_ref("tok2vec", tok2vec)
        model.set_ref("softmax", layer)
        return model

    nlp = spacy.blank("en")
    encoder = nlp.get_factory_meta("tagger").default_config["model"]["tok2vec"]
    model = {"@architectures": "test.DeepTagger.v1", "tok2vec": encoder}
    nlp.add_pipe("tagger", config={"model": model})
    nlp.to_disk(tmp_path)
    with pytest.raises(ShadowsError, match="one linear layer"):
        load_tagger(tmp_path)


def test_tagsets_are_told_apart():
    examples = {
        "xpos": ["NN", "VB", "SYM"],
        "upos": ["NOUN", "VERB", "_"],
        "morphology": ["POS=X", "Case=Acc|POS=NOUN", "_"],
        "ner": ["O", "B-PER", "I-PER"],
    }
    assert [tagset_of(labels) for labels in examples.values()] == list(examples)
