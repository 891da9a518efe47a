import numpy as np
import pytest


@pytest.fixture(scope="session")
def make_pipeline(tmp_path_factory):
    """Saves an untrained spaCy pipeline whose head has random weights of this size."""
    import spacy

    def make(labels, language="en", factory="tagger", size=2.0, bias=0.0):
        spacy.util.fix_random_seed(0)
        nlp = spacy.blank(language)
        encoder = {
            "@architectures": "spacy.HashEmbedCNN.v2",
            **{"width": 12, "depth": 1, "embed_size": 200, "window_size": 1, "maxout_pieces": 2},
            **{"subword_features": True, "pretrained_vectors": None},
        }
        pipe = nlp.add_pipe(factory, config={"model": {"tok2vec": encoder}})
        for label in labels:
            pipe.add_label(label)
        doc = nlp.make_doc("a b")
        pipe.initialize(lambda: [spacy.training.Example(doc, doc)], nlp=nlp)
        layer, rng = pipe.model.get_ref("softmax"), np.random.default_rng(0)
        layer.set_param("W", rng.normal(0, size, layer.get_param("W").shape).astype("f"))
        layer.get_param("b")[0] = bias
        folder = tmp_path_factory.mktemp("pipeline")
        nlp.to_disk(folder)
        return folder

    return make
