"""A Hugging Face token classifier. A word's vector is that of its first subword."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from conceptual_shadows.core.head import LinearHead
from conceptual_shadows.core.texts import Sentence
from conceptual_shadows.errors import ShadowsError, import_extra
from conceptual_shadows.readers import hub
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.readers.taggers.base import Tagger
from conceptual_shadows.readers.transformer import Transformer, read_config
from conceptual_shadows.storage import digest

PROBE = Sentence(["A", "probe", "."], [True, False, False])


def identify(model: str) -> Provenance:
    _require_classifier(model)
    found = hub.identify(model, "tagger")
    return replace(found, hash=digest(found.hash, str(_language(model))))


class ClassifierTagger(Tagger):
    kind = "transformer"

    def __init__(self, model: str) -> None:
        import_extra("transformers", "transformers")
        _require_classifier(model)
        self._model = Transformer(model, "AutoModelForTokenClassification")
        self.name, self.language = hub.model_name(model), _language(model)
        self.placeholder = self._model.subwords.placeholder
        self.head = self._find_head(model)

    def tokenize(self, text: str) -> Sentence:
        return self._model.subwords.split(text)

    def _vectors(self, sentences: list[Sentence]) -> np.ndarray:
        count = sum(len(sentence.words) for sentence in sentences)
        vectors = np.empty((count, self.head.dimensions), np.float32)
        for batch in self._model.batches(sentences):
            self._model.run(batch)
            for window, states in zip(batch, self._below_head, strict=True):
                vectors[window.words] = states[window.starts]
        return vectors

    def _find_head(self, model: str) -> LinearHead:
        """The last linear layer, provided that it gives the model's own logits."""
        from torch.nn import Linear

        network = self._model.network
        layer = [module for module in network.modules() if isinstance(module, Linear)][-1]
        layer.register_forward_pre_hook(self._keep_input)
        logits = self._model.run(next(self._model.batches([PROBE]))).logits.numpy()
        weights = layer.weight.detach().numpy()
        bias = None if layer.bias is None else layer.bias.detach().numpy()
        if len(weights) == network.config.num_labels:
            head = LinearHead(weights, bias, network.config.id2label)
            if np.allclose(head.logits(self._below_head), logits, rtol=1e-3, atol=1e-3):
                return head
        raise ShadowsError(
            f"hf:{model}: does not end in one linear layer, so a tag's score is no sum over "
            "dimensions. Choose a token classifier that does."
        )

    def _keep_input(self, layer: Any, inputs: Any) -> None:
        self._below_head = inputs[0].numpy()


def _require_classifier(model: str) -> None:
    kinds = [str(kind) for kind in read_config(model).get("architectures") or []]
    if kinds and not any(kind.endswith("ForTokenClassification") for kind in kinds):
        raise ShadowsError(
            f"hf:{model}: is a {kinds[0]}, not a token classifier, so it has no tags. Choose a "
            f"tagger such as hf:dslim/bert-base-NER, or see this model's hidden states with "
            f"--embeddings hf:{model}@LAYER."
        )


def _language(model: str) -> str | None:
    """From the model card. A model for several languages, English among them, counts as English."""
    library = import_extra("huggingface_hub", "transformers")
    stated = None
    with suppress(Exception):  # the card is optional, and so is valid YAML in it
        card = hub.model_folder(model, ("config.json", "README.md")) / "README.md"
        stated = library.metadata_load(card)["language"]
    codes = [
        str(code).lower() for code in (stated if isinstance(stated, list) else [stated]) if code
    ]
    if not codes or "multilingual" in codes:
        return None
    return "en" if any(code[:2] == "en" for code in codes) else codes[0]
