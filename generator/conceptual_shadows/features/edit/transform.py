"""An edit: what was asked for, and the small frozen transform that a fit makes of it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from conceptual_shadows.core.items import Items
from conceptual_shadows.core.statistics import Spectrum, find_outliers, root_mean_square
from conceptual_shadows.core.units import times
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.features.compare.yardsticks import Target

BITS = {None: 32, "int8": 8, "binary": 1}
SMALLEST_VARIANCE = 1e-7  # of the largest; anything less is float32's rounding


@dataclass(frozen=True)
class EditSteps:
    """The steps are taken in this order."""

    zero: str | Iterable[int] | int | None = None
    center: bool = False
    remove_top: int | None = None  # also centres
    erase: str | None = None
    keep: int | None = None
    quantize: str | None = None

    def __post_init__(self) -> None:
        if isinstance(self.zero, Iterable) and not isinstance(self.zero, str):
            vars(self)["zero"] = ",".join(map(str, self.zero))
        for name in ("zero", "quantize"):
            if (value := getattr(self, name)) is not None:
                vars(self)[name] = str(value).strip().lower()
        if self.quantize not in BITS:
            raise ShadowsError(f"--quantize is {self.quantize!r}. Choose int8 or binary.")

    @property
    def options(self) -> list[str]:
        """As they are typed after `shadows edit`."""
        asked = {name: v for name, v in vars(self).items() if v is not None and v is not False}
        flags = ((f"--{name.replace('_', '-')}", str(v)) for name, v in asked.items())
        return [word for flag in flags for word in flag[: 1 if flag[0] == "--center" else 2]]


@dataclass(frozen=True, eq=False)
class Edit:
    """`vectors @ matrix + shift`, and then rounding. Call it on any vectors of the same model.

    A zero vector stands for none, and stays zero.
    """

    matrix: np.ndarray = field(repr=False)
    shift: np.ndarray = field(repr=False)
    quantize: str | None = None
    steps: tuple[str, ...] = ()  # what was done, in words

    def __call__(self, vectors: np.ndarray) -> np.ndarray:
        vectors = np.asarray(vectors, np.float32)
        if vectors.shape[-1:] != self.matrix.shape[:1]:
            raise ShadowsError(
                f"This edit takes vectors of {len(self.matrix):,} values, not an array of shape "
                f"{vectors.shape}. Use the embedding that it was fitted on."
            )
        edited = vectors @ self.matrix if self._diagonal is None else vectors * self._diagonal
        np.add(edited, self.shift, out=edited, where=vectors.any(axis=-1, keepdims=True))
        if self.quantize == "int8":
            return np.rint(edited, out=edited).clip(-127, 127, out=edited).astype(np.int8)
        return np.sign(edited, out=edited).astype(np.int8) if self.quantize else edited

    def apply(self, items: Items) -> Items:
        edited = self(times(items.vectors, items.unit)).astype(np.float32, copy=False)
        return replace(items, vectors=edited, unit=1.0)

    def scaled(self, factor: float) -> "Edit":
        """The same edit for vectors that are `factor` times as large."""
        if self.quantize == "int8":
            return replace(self, matrix=times(self.matrix, 1 / factor))
        return replace(self, shift=times(self.shift, factor))

    @property
    def bits(self) -> int:
        """That one vector needs."""
        return len(self.shift) * BITS[self.quantize]

    @property
    def formula(self) -> str:
        """In NumPy, for vectors `x` and the saved transform `t`."""
        line = 'x @ t["matrix"] + t["shift"]'
        forms = {"int8": f"np.rint({line}).clip(-127, 127)", "binary": f"np.sign({line})"}
        return forms.get(self.quantize or "", line)

    @cached_property
    def _diagonal(self) -> np.ndarray | None:
        diagonal, (height, width) = np.diagonal(self.matrix), self.matrix.shape
        is_all = height == width and np.count_nonzero(self.matrix) == np.count_nonzero(diagonal)
        return diagonal if is_all else None

    def then(self, step: str, matrix: np.ndarray | None, shift: np.ndarray | float = 0) -> "Edit":
        if matrix is None:
            matrix, moved = self.matrix, self.shift
        else:
            moved, scales = self.shift @ matrix, self._diagonal
            matrix = self.matrix @ matrix if scales is None else scales[:, None] * matrix
        matrix, moved = (np.asarray(part, np.float32) for part in (matrix, moved + shift))
        return Edit(matrix, moved, steps=(*self.steps, step))


def fit_edit(
    recipe: EditSteps,
    spectrum: Spectrum,
    target: Target | None = None,
    rng: np.random.Generator | None = None,
) -> Edit:
    """Each step is fitted on what the earlier ones leave. With `rng`, each chooses at random."""
    vectors, (count, width) = spectrum.vectors, spectrum.vectors.shape
    edit = start = Edit(np.eye(width, dtype=np.float32), np.zeros(width, np.float32))

    def now() -> Spectrum:
        return spectrum if edit is start else Spectrum(edit(vectors))

    def directions(of: Spectrum, number: int) -> np.ndarray:
        if rng:
            return np.linalg.qr(rng.standard_normal((width, number), np.float32))[0]
        return of.directions[:, :number]

    def mean(of: Spectrum) -> np.ndarray:
        true = of.vectors.mean(axis=0, dtype=np.float64)
        return directions(of, 1)[:, 0] * np.linalg.norm(true) if rng else true

    _check_range("--remove-top", recipe.remove_top, 1, min(count - 1, width) - 1)
    _check_range("--keep", recipe.keep, 2, min(count, width))
    if recipe.zero is not None:
        zeroed, mask = _dimensions(str(recipe.zero), vectors), np.ones(width, np.float32)
        mask[rng.choice(width, len(zeroed), replace=False) if rng else zeroed] = 0
        listed = ", ".join(map(str, zeroed))
        step = f"zeroed dimension{'s' * (len(zeroed) > 1)} {listed}"
        edit = edit.then(step if zeroed else "found no outliers to zero", np.diag(mask))
    if recipe.center or recipe.remove_top:
        current = now()
        edit = edit.then("subtracted the mean", None, -mean(current))
        if number := recipe.remove_top:
            top = directions(current, number)
            step = f"removed {number} leading direction{'s' * (number > 1)}"
            edit = edit.then(step, np.eye(width, dtype=top.dtype) - top @ top.T)
    if target:
        values = rng.permutation(target.values) if rng else target.values
        edit = edit.then(f"erased {target.name}", *leace(now(), replace(target, values=values)))
    if recipe.keep:
        top = directions(current := now(), recipe.keep)
        step = f"kept {recipe.keep} principal directions"
        edit = edit.then(step, top, -current.vectors.mean(axis=0, dtype=np.float64) @ top)
    if not recipe.quantize:
        return edit
    if rng and edit is start:  # rounding has nothing to choose but its directions
        edit = edit.then("turned", directions(spectrum, width))
    # One scale for all dimensions, so that the whole numbers keep their cosines.
    scale = 127 / (np.abs(now().vectors).max() or 1) if recipe.quantize == "int8" else 1
    step = f"rounded each value to one {'byte' if recipe.quantize == 'int8' else 'bit'}"
    return Edit(edit.matrix * scale, edit.shift * scale, recipe.quantize, (*edit.steps, step))


def leace(spectrum: Spectrum, target: Target) -> tuple[np.ndarray, np.ndarray]:
    """The least change that leaves no covariance with the target (Belrose et al. 2023).

    Items whose value is unknown count as average ones. Gives a matrix and a shift.
    """
    from scipy.linalg import orth
    from scipy.sparse import csr_array

    rows, mean = target.rows, spectrum.moments.mean
    values, known = target.values[rows], spectrum.vectors[rows].astype(float)
    known -= known.mean(axis=0)
    if target.numeric:
        crossed = (values - values.mean())[None] @ known
    else:
        crossed = csr_array((np.ones(len(rows)), (values.astype(int), range(len(rows))))) @ known
    along = orth(crossed.T, rcond=1e-7)
    alive = spectrum.variances > SMALLEST_VARIANCE * spectrum.variances[0]
    if along.shape[1] >= alive.sum():
        raise ShadowsError(
            f"Erasing {target.name!r} takes all {alive.sum():,} directions that these vectors "
            "have. Erase something with fewer different values."
        )
    turn = spectrum.directions[:, alive]
    readers = turn @ (turn.T @ along / spectrum.variances[alive, None])
    removed = readers @ np.linalg.pinv(along.T @ readers, rcond=1e-12) @ along.T
    return np.eye(len(mean)) - removed, mean @ removed


def _dimensions(zero: str, vectors: np.ndarray) -> list[int]:
    width, found = vectors.shape[1], []
    for part in re.split(r"[\s,;]+", zero.strip(",; ")):
        if part == "outliers":
            found += find_outliers(root_mean_square(vectors))
        elif re.fullmatch("[0-9]{1,9}", part) and int(part) < width:
            found.append(int(part))
        else:
            raise ShadowsError(
                f"--zero names {part[:40]!r}, which is no dimension of these vectors. Give "
                f"`outliers`, or numbers from 0 to {width - 1} with commas between them."
            )
    if len(found := list(dict.fromkeys(found))) == width:
        raise ShadowsError("--zero names every dimension, which leaves nothing. Name fewer.")
    return found


def _check_range(option: str, value: int | None, least: int, most: int) -> None:
    if value is not None and not (isinstance(value, int | np.integer) and least <= value <= most):
        raise ShadowsError(
            f"{option} is {value!r}, and these vectors allow {least} to {most:,}. Choose a whole "
            "number in that range."
        )
