"""An embedding's leading directions: what lies at their ends, and what they follow."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from conceptual_shadows.core.items import Items
from conceptual_shadows.core.rankings import Ends, both_ends
from conceptual_shadows.core.statistics import Spectrum
from conceptual_shadows.features.compare.yardsticks import Target, column_targets
from conceptual_shadows.features.register.words import FORMAL, INFORMAL
from conceptual_shadows.features.texts.keywords import words_of

SHOWN = 3
FEWEST_FOR_THEME = 20  # on each side
# Model-labelled. They only ever name a direction, and score no embedding.
_PRAISE = """
admirable admire agreeable amazing amusing attractive awesome beautiful beautifully beauty beloved
benefit best better bright brilliant charm charming cheerful clever comfort comfortable confidence
confident courage creative delicious delight delighted delightful effective efficient elegant
encouraging engaging enjoy enjoyable enjoyed entertaining enthusiasm excellent exceptional exciting
extraordinary fabulous fantastic fascinating favorable favorite fine finest fortunate fresh friendly
fun funny generous gentle gifted glad glorious good graceful grateful great greatest handsome
happily happiness happy harmony healthy helpful honest honor hope ideal impressive inspired
inspiring intelligent interesting joy lively love loved lovely loving lucky magnificent marvelous
masterpiece nice noble outstanding peace peaceful perfect perfectly pleasant pleased pleasure
powerful praise precious pride proud refreshing reliable remarkable respect rewarding rich safe
satisfied satisfying skill smile smiled splendid strength strong stunning succeed success
successful successfully superb superior sweet talent talented terrific thank thanks triumph useful
valuable victory virtue vivid warm welcome win wisdom wise witty wonderful worthy
"""
_BLAME = """
absurd abuse afraid anger angry annoying awful awkward bad badly bitter blame bland boredom boring
broken careless clumsy complain confused confusion corrupt crude cruel damage damaged danger
dangerous dead defeat defective depressing despair desperate destroy destroyed difficult dirty
disappointed disappointing disaster disease disgusting dreadful dreary dull empty error evil fail
failed fails failure false fatal fault fear flawed fool foolish frustrating guilty harm harsh hate
hated hopeless horrible horror hostile hurt ignorant ill inadequate incompetent inferior lack lacks
lame lazy lifeless lonely lose loss lost lousy mediocre mess miserable misery mistake nasty pain
painful pathetic pointless poor poorly poverty problem regret ridiculous rotten rude ruin sad
shallow shame sick silly sloppy stupid suffer suffered suffering tedious terrible threat tired
tiresome tragic trouble ugly unable unfair unfortunate unfortunately unhappy unpleasant upset
useless violence violent waste wasted weak weakness worried worry worse worst worthless wrong
"""
THEMES = {
    "sentiment": dict.fromkeys(_PRAISE.split(), 1) | dict.fromkeys(_BLAME.split(), -1),
    "formality": dict.fromkeys(FORMAL, 1) | dict.fromkeys(INFORMAL, -1),
}


@dataclass(frozen=True)
class Link:
    name: str  # of a column, or of a theme that our word lists mark
    items: int  # that have a value
    explained: float  # of a direction's variance among those


@dataclass(frozen=True)
class Direction:
    share: float  # of the variance
    share_in_other: float  # along the direction of the other embedding that goes with it most
    ends: Ends | None
    follows: list[Link]
    keywords: list[list[str]]  # of the texts at the high end, and at the low end


def leading_directions(
    items: Items,
    own: Spectrum,
    other: Spectrum,
    crossed: np.ndarray,
    targets: list[Target],
    keywords: Callable[[np.ndarray], list[str]],
) -> list[Direction]:
    """`crossed` is the covariance of these dimensions with the other embedding's."""
    found = []
    for variance, direction in zip(own.variances[:SHOWN], own.directions.T, strict=False):
        scores = items.vectors @ direction.astype(np.float32) - own.moments.mean @ direction
        scores *= np.sign(np.sum(scores**3)) or 1  # so that a turned copy has the same ends
        partner = direction @ crossed
        in_other = partner @ other.moments.covariance @ partner / (partner @ partner or 1)
        follows = filter(None, (_follows(target, scores) for target in targets))
        found.append(
            Direction(
                share=float(variance / own.variances.sum()),
                share_in_other=float(in_other / other.variances.sum()),
                ends=both_ends(items, scores / (scores.std() or 1), 8),
                follows=sorted(follows, key=lambda link: -link.explained)[:2],
                keywords=[keywords(scores), keywords(-scores)],
            )
        )
    return found


def targets_of(items: Items) -> list[Target]:
    """What a direction may follow: a column, or a theme that enough of the items mark."""
    found = column_targets(items)
    for name, signs in THEMES.items():
        words = ([label.lower()] if items.lexicon else words_of(label) for label in items.labels)
        totals = np.sign([sum(signs.get(word, 0) for word in held) for held in words])
        if min((totals > 0).sum(), (totals < 0).sum()) >= FEWEST_FOR_THEME:
            found.append(Target(name, np.where(totals == 0, np.nan, totals), numeric=True))
    return found


def _follows(target: Target, scores: np.ndarray) -> Link | None:
    """If it explains over a tenth of the scores' variance, and far more than chance would."""
    from scipy.special import fdtrc

    values, scores = target.values[target.rows], scores[target.rows]
    scores = scores - scores.mean()
    if target.numeric:
        values = values - values.mean()
        fitted, free = values * (values @ scores) / (values @ values or 1), 1
    else:
        groups = np.unique(values, return_inverse=True)[1]
        fitted, free = (np.bincount(groups, scores) / np.bincount(groups))[groups], groups.max()
    spare, left = len(scores) - 1 - free, np.var(scores - fitted) + 1e-30
    if min(free, spare) < 1 or fdtrc(free, spare, fitted.var() / free * spare / left) > 1e-4:
        return None
    explained = 1 - left / scores.var() * (len(scores) - 1) / spare
    return Link(target.name, len(scores), float(explained)) if explained > 0.1 else None
