"""A user's table of texts and scores. A score may be a label, a number, stars or votes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from conceptual_shadows.core.texts import ScoredTexts
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.files import opening, read_text
from conceptual_shadows.readers.numerals import PLAIN, is_missing, parse_numbers
from conceptual_shadows.readers.roles import TEXT_NAMES, Choice, Column, Role, candidates
from conceptual_shadows.readers.tables import Table, open_table, table_of

SCORE_NAMES = (
    "scores?|labels?|(star)?ratings?|stars?|overall|sentiment|polarity|price|target|class|"
    "helpfulness|usefulness"
)
HELPFUL_NAMES = "helpful(votes?)?|helpfulnessnumerator|useful|upvotes"
UNHELPFUL_NAMES = "(un|not)helpful(votes)?|downvotes"
FASTTEXT_LINE = re.compile(r"__label__(\S+)\s*,?\s*(.*)")

# Labels whose order needs no setting, lowest first.
ORDERS = (
    ("very negative", "negative", "neutral", "positive", "very positive"),
    ("very bad", "bad", "poor", "ok", "okay", "average", "good", "very good", "great", "excellent"),
    ("neg", "neu", "pos"),
    ("none", "low", "medium", "high"),
    ("none", "mild", "moderate", "severe"),
    ("unhelpful", "not helpful", "helpful"),
    ("useless", "useful"),
    ("rotten", "fresh"),
    ("nein", "ja"),
    ("-", "+"),
)
PAIR = re.compile(r"\[?([\d.,]{1,20}?) ?(?:/|(?:out )?of |, |,(?=\d+\]))\s?([\d.,]{1,20})\]?\D*")
STARS = re.compile("[★⭐*]+☆*")
STRAY_VOTES = 0.01  # published vote counts have a few rows with more helpful votes than votes


@dataclass(frozen=True)
class Columns:
    """What the user says of a table."""

    text: Choice = None
    score: Choice = None
    total: Choice = None
    labels: Sequence[str] | None = None


def _could_score(column: Column) -> bool:
    distinct = set(map(_plain, column.cells)) - {""}
    few = len(distinct) <= min(10, max(2, len(column.cells) // 4))
    is_id = re.search(r"(?i)(^|[_ ])id$|^(index|idx|row|unnamed: 0|__index.*)$", column.name)
    is_index = column.at == 0 and not column.name and column.is_numeric and column.is_whole
    if is_id or column.counts_rows or (is_index and len(distinct) == len(column.cells)):
        return False
    return len(distinct) > 1 and (column.is_numeric or few or all(map(PAIR.fullmatch, distinct)))


def _is_prose(column: Column) -> bool:
    return any(" " in cell for cell in column.examples)


TEXTS = Role(
    "texts",
    "text = {} under [cnn]",
    [f"{TEXT_NAMES}|(item)?description"],
    lambda column: column.is_text,
    lambda column: not _could_score(column) and _is_prose(column),
    alone=True,
)
SCORES = Role(
    "scores", "score = {} under [cnn]", [f"{SCORE_NAMES}|{HELPFUL_NAMES}"], bool, _could_score
)
VOTES = Role(
    "all votes",
    "total = {} under [cnn]",
    ["total(votes?)?|votes|helpfulnessdenominator"],
    lambda column: column.is_numeric,
    lambda column: False,
)


def read_scored_texts(path: Path, columns: Columns) -> ScoredTexts:
    labelled = not path.is_dir() and re.match(rb"(\xef\xbb\xbf)?\s*__label__", opening(path))
    given = columns.text, columns.score, columns.total
    table = (_fasttext_lines(path) if labelled else open_table(path, *given)).whole()
    if len(table.columns) < 2:
        raise ShadowsError(
            f"{path}: has one column, and needs two: a text and a score. Separate them with a "
            "comma, a semicolon or a tab."
        )
    text, score, total = _find_columns(table, columns)
    scores, labels = _read_scores(table, score, columns.labels)
    name = score.name or "score"
    if total is not None:
        votes = table.numbers(total)
        if columns.total is None and total.is_called(UNHELPFUL_NAMES):
            votes += scores
        scores, labels, name = _share_of_votes(table, scores, votes), None, "share of helpful votes"
    scored = _scored_rows(path, text.cells, scores, name, labels)
    table.report(
        len(scores),
        f"texts from {text}",
        f"scores from {score}" + f" and {total}" * (total is not None),
        f"{scored.skipped_rows:,} left out, without a text or a score" * bool(scored.skipped_rows),
        used=[text, score, total],
    )
    return scored


def scored_lists(
    texts: Iterable[object], scores: Iterable[object], labels: Sequence[str] | None
) -> ScoredTexts:
    """Texts and scores from a program, read by the same rules as a file's."""
    strings = [text if isinstance(text, str) else "" for text in texts]
    cells = ["" if score is None else str(score) for score in scores]
    if len(strings) != len(cells):
        raise ShadowsError(
            f"There are {len(strings):,} texts and {len(cells):,} scores. Give one score for each "
            "text."
        )
    plain = all(PLAIN.fullmatch(cell) for cell in set(cells) - {"", "nan"})
    table = table_of(Path("train_cnn"), {})
    values, names = _read_scores(table, Column(1, "", cells, "number" if plain else None), labels)
    return _scored_rows(table.path, strings, values, "score", names)


def _scored_rows(
    path: Path, texts: Sequence[str], scores: np.ndarray, name: str, labels: list[str] | None
) -> ScoredTexts:
    rows = [row for row in np.flatnonzero(~np.isnan(scores)).tolist() if texts[row]]
    kept, skipped = [texts[row] for row in rows], len(texts) - len(rows)
    return ScoredTexts(str(path), path.name, kept, scores[rows], name, labels, skipped)


def _fasttext_lines(path: Path) -> Table:
    columns: dict[str, list[str]] = {"label": [], "text": []}
    lines = read_text(path, "Keep fewer texts.").split("\n")
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line or line.startswith("#"):
            continue
        if not (match := FASTTEXT_LINE.fullmatch(line)) or "__label__" in match[2]:
            raise ShadowsError(
                f"{path}: line {number} needs one fastText label and then its text, as in "
                "'__label__4 Fine soup'. Keep one label on each line."
            )
        columns["label"].append(match[1])
        columns["text"].append(match[2])
    return table_of(path, columns)


def _find_columns(table: Table, given: Columns) -> tuple[Column, Column, Column | None]:
    """The texts, the scores, and any votes that the scores are a share of."""
    total = None if given.total is None else table.choose(VOTES, given.total)
    score = None if given.score is None else table.choose(SCORES, given.score, [total])
    called = [column for column in table.columns if column.is_called(TEXTS.usual[0])]
    if given.text is None and called and not any(column.examples for column in called):
        raise ShadowsError(
            f"{table.path}: the text column {called[0]} is empty. Fill it, or name another as "
            "`text` under [cnn]."
        )
    # Texts may lack spaces, as Chinese does, or be few and repeated.
    looser = [replace(TEXTS, fits=fits) for fits in (lambda c: not _could_score(c), _is_prose)]
    role = next(
        (r for r in (TEXTS, *looser) if candidates(table.columns, r, [score, total])), TEXTS
    )
    text = table.choose(role, given.text, [score, total])
    if score is None:
        role = replace(SCORES, usual=[HELPFUL_NAMES]) if total else SCORES
        role = replace(role, fits=bool) if len(table.columns) == 2 else role
        score = table.choose(role, None, [text, total])
    if total is None and score.is_called(HELPFUL_NAMES) and score.is_numeric:
        role = replace(VOTES, usual=[*VOTES.usual, UNHELPFUL_NAMES])
        total = table.choose(role) if candidates(table.columns, role) else None
    return text, score, total


def _read_scores(
    table: Table, column: Column, order: Sequence[str] | None
) -> tuple[np.ndarray, list[str] | None]:
    """NaN where a row has no score; and the labels' names, if the scores number labels."""
    cells = column.cells
    filled = {cell for cell in set(cells) if not is_missing(cell)}
    if order is None and filled:
        pairs = {cell: match for cell in filled if (match := PAIR.fullmatch(cell))}
        if len(pairs) == len(filled):
            return _read_pairs(table, cells, pairs), None
        if all(STARS.fullmatch(cell.replace("\ufe0f", "")) for cell in filled):
            return np.array([len(re.findall("[★⭐*]", cell)) or np.nan for cell in cells]), None
        if column.is_numeric:
            return table.numbers(column), None
    return _read_labels(table, cells, order)


def _share_of_votes(table: Table, helpful: np.ndarray, total: np.ndarray) -> np.ndarray:
    impossible = (helpful > total) | (helpful < 0)
    if impossible.mean() > STRAY_VOTES:
        row = int(impossible.argmax())
        raise ShadowsError(
            f"{table.place(row)}: has {helpful[row]:g} helpful votes of {total[row]:g}. Name the "
            "helpful votes as `score` and all votes as `total` under [cnn]."
        )
    usable = (total > 0) & ~impossible
    return np.divide(helpful, total, out=np.full(len(total), np.nan), where=usable)


def _read_pairs(table: Table, cells: Sequence[str], pairs: dict[str, re.Match[str]]) -> np.ndarray:
    """`4 out of 5` throughout is a rating; `[2, 3]` and `0 of 7` are votes."""
    part, whole = (
        parse_numbers([pairs[cell][side] if cell in pairs else "" for cell in cells], table.place)
        for side in (1, 2)
    )
    return part if np.nanmin(whole) == np.nanmax(whole) else _share_of_votes(table, part, whole)


def _read_labels(
    table: Table, cells: Sequence[str], order: Sequence[str] | None
) -> tuple[np.ndarray, list[str]]:
    plain = list(map(_plain, cells))
    written = [label for label in dict.fromkeys(plain) if label]
    if order is not None:
        labels = list(dict.fromkeys(map(_plain, order)))
        for label in written:
            if label not in labels and not is_missing(label):
                raise ShadowsError(
                    f"{table.place(plain.index(label))}: {label[:40]!r} is not among the `labels` "
                    f"({', '.join(labels)}). Add it there, or correct the cell."
                )
    else:
        certain = [label for label in written if label == "none" or not is_missing(label)]
        if len(certain) == 1 and "-" in written:  # beside two labels, it stands for a gap
            certain.append("-")
        labels = _ordered(certain)
        if not labels and certain:
            rarest = min(certain[:50], key=plain.count)
            raise ShadowsError(
                f"{table.place(plain.index(rarest))}: {rarest[:40]!r} is one of {len(certain):,} "
                f"labels ({', '.join(label[:20] for label in certain[:5])}) whose order is not "
                "known. Correct it, or list them from lowest to highest as `labels` under [cnn]."
            )
    numbers = {label: float(number) for number, label in enumerate(labels)}
    return np.array([numbers.get(label, np.nan) for label in plain]), labels


def _ordered(labels: list[str]) -> list[str]:
    """Either order serves for two labels. More labels in no known order give an empty list."""
    for order in ORDERS:
        if set(labels) <= set(order):
            return [label for label in order if label in labels]
    return sorted(labels) if len(labels) <= 2 else []


def _plain(label: str) -> str:
    return " ".join(label.casefold().split())
