"""The convolution's answers for a terminal or a script."""

import dataclasses
import json

from conceptual_shadows.core.texts import Sentence
from conceptual_shadows.features.convolution.dreams import Dream
from conceptual_shadows.features.convolution.reading import TextExplanation
from conceptual_shadows.render.markup import visible


def as_json(result: TextExplanation | Dream) -> str:
    """Unrounded, so that the shares still add up."""
    return json.dumps(dataclasses.asdict(result))


def scores_json(explanations: list[TextExplanation]) -> str:
    """One line for each text."""
    return "\n".join(
        json.dumps({"text": _text(e), "score": e.score, "label": e.label, "unknown": e.unknown})
        for e in explanations
    )


def scores_text(explanations: list[TextExplanation]) -> str:
    return "\n".join(visible(f"{_verdict(e)}  {_text(e)}{_unknown(e)}") for e in explanations)


def explanation_text(explanation: TextExplanation) -> str:
    lines = [f"Score {_verdict(explanation)}{_unknown(explanation)}", "", "  share  kernel  span"]
    lines += [f"{s.share:+7.3f}  {s.kernel:6}  {s.text}" for s in explanation.spans]
    lines += [f"{explanation.bias:+7.3f}  {'':6}  (bias)"]
    lines += [f"{explanation.logit:+7.3f}  {'':6}  (their sum, the logit)"]
    return "\n".join(map(visible, lines))


def dream_text(dream: Dream) -> str:
    lines = ["step    vectors      words  text"]
    for frame in dream.frames:
        scores = f"{frame.vector_score:9.3f}  {frame.word_score:9.3f}"
        lines.append(visible(f"{frame.step:4}  {scores}  {frame.text}"))
    if not dream.reached:
        lines.append(f"The words did not reach the {'high' if dream.toward else 'low'} end.")
    return "\n".join(lines)


def _text(explanation: TextExplanation) -> str:
    return Sentence(explanation.words, explanation.spaces).text


def _verdict(explanation: TextExplanation) -> str:
    return f"{explanation.score:.3f}" + (f" ({explanation.label})" if explanation.label else "")


def _unknown(explanation: TextExplanation) -> str:
    return f"  [no vector: {', '.join(explanation.unknown[:10])}]" if explanation.unknown else ""
