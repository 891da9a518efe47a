"""One token's explanation, for the terminal and as JSON."""

import dataclasses
import json
from collections.abc import Iterator
from itertools import islice

from conceptual_shadows.features.mistakes.inversions import EXACT_UP_TO
from conceptual_shadows.features.mistakes.worked import RANDOM_SETS, Context, Worked
from conceptual_shadows.render.markup import count, percent, visible

JSON_FORMAT = 1
LISTED_TAGS, LISTED_SHARES, LISTED_WORDS = 5, 8, 6
LISTED_INVERSIONS = 6


def as_json(worked: Worked) -> str:
    """In full precision, so that the shares add up."""
    record = {"format": JSON_FORMAT, **dataclasses.asdict(worked)}
    return json.dumps(record, default=lambda array: array.tolist())


def as_text(worked: Worked) -> str:
    parts = [_verdict(worked), _shares(worked)]
    if not worked.right:
        parts += [_inversion(worked), _contrast(worked)]
    if worked.context and worked.context.words:
        parts.append(_context(worked, worked.context))
    return "\n\n".join("\n".join(map(visible, part)) for part in parts)


def _verdict(worked: Worked) -> Iterator[str]:
    outcome = "as expected" if worked.right else f"not {worked.expected}"
    yield f"{worked.token!r} (token {worked.position}) is tagged {worked.predicted}, {outcome}."
    shown = dict(islice(worked.probabilities.items(), LISTED_TAGS))
    shown[worked.expected_label] = worked.expected_probability
    for label, probability in shown.items():
        yield f"  {probability:.3f}  {label}{'  (expected)' * (label == worked.expected_label)}"


def _shares(worked: Worked) -> Iterator[str]:
    largest = worked.largest_shares(LISTED_SHARES)
    yield (
        f"The margin of {worked.rival} over {worked.expected_label} is {worked.margin:+.3f} "
        f"logits. A share above zero pushes toward {worked.rival}."
    )
    yield "  dimension    value    share"
    for dimension in largest:
        yield f"  {dimension:>9}{worked.vector[dimension]:+9.3f}{worked.shares[dimension]:+9.3f}"
    if others := len(worked.shares) - len(largest):
        rest = worked.shares.sum() - worked.shares[largest].sum()
        yield f"  {others:>4} more{rest:+18.3f}  (--json lists each)"
    yield f"  {'bias':>9}{worked.bias_share:+18.3f}"


def _inversion(worked: Worked) -> Iterator[str]:
    if not worked.inversions:
        yield f"No set of up to {EXACT_UP_TO} inversions mends it. A greedy search found no larger."
        return
    size, share = len(worked.inversions), worked.mending_share or 0
    listed = f"dimension{'s' * (size > 1)} {', '.join(map(str, worked.inversions))}"
    chosen = listed if size <= LISTED_INVERSIONS else f"{size} of {len(worked.vector):,} dimensions"
    yield f"Inverting {chosen} gives {worked.repaired_label} {worked.repaired_probability:.3f}."
    if size > LISTED_INVERSIONS:
        leading = ", ".join(map(str, worked.leading_inversions(3)))
        yield f"  The cause is spread out. The largest shares are in {leading} (all: --json)."
    if worked.upper_bound:
        yield f"  {size} is an upper bound: no set of {EXACT_UP_TO} or fewer mends it."
        yield f"  {round(share * RANDOM_SETS):,} of {RANDOM_SETS:,} random sets of {size} mend it."
    else:
        sets = count(worked.mending_sets or 0, "set")
        yield f"  This is the smallest size that mends it: {sets}, or {percent(share, 1)} of all."


def _contrast(worked: Worked) -> Iterator[str]:
    if not (contrast := worked.contrast):
        yield f"No contrast: the corpus has no {worked.token!r} rightly tagged {worked.expected}."
        yield "  Name a corpus that has one with --corpus FILE."
        return
    doubt = "" if contrast.gold else " (no gold tag confirms it)"
    yield f"Contrast from {contrast.source}: {contrast.label} {contrast.probability:.3f}{doubt}"
    if quote := contrast.quote:
        yield f"  {quote.before}[{quote.word}]{quote.after}"
    yield f"  Copying its values in {count(len(contrast.pixels), 'dimension')} mends the tag."
    yield "  dimension     here    there"
    for pixel in contrast.pixels[:LISTED_SHARES]:
        yield f"  {pixel:>9}  {worked.vector[pixel]:+7.3f}  {contrast.vector[pixel]:+7.3f}"


def _context(worked: Worked, context: Context) -> Iterator[str]:
    yield f"Each other word hidden in turn (as {context.placeholder!r}), strongest first:"
    strongest = context.strongest(LISTED_WORDS)
    rows = [("nothing", worked.vector[context.pixels].tolist(), worked.margin, worked.predicted)]
    for word in strongest:
        margin, mends = worked.margin + word.margin_change, word.right and not worked.right
        name = f"{word.position} {word.word:.16}"
        rows.append((name, word.values, margin, word.predicted + "  (mended)" * mends))
    headings = "".join(f"dim {pixel}".rjust(9) for pixel in context.pixels)
    yield f"  {'hidden':<20}{headings}   margin  tag"
    for name, values, margin, tag in rows:
        yield f"  {name:<20}{''.join(f'{value:+9.3f}' for value in [*values, margin])}  {tag}"
