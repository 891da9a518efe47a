"""A compiled parser for lines of a word and its numbers: several times faster than Arrow's."""

import numpy as np

from conceptual_shadows.core.jit import kernel
from conceptual_shadows.readers.vectors.blocks import Parsed, count_lines
from conceptual_shadows.readers.vectors.rows import decode_words

NEWLINE, RETURN, SPACE, PLUS, MINUS, POINT, ZERO, NINE, SMALL_E, CAPITAL_E = b"\n\r +-.09eE"
POWERS_OF_TEN = np.array([float(10**power) for power in range(100)])
MAX_MANTISSA = 10**17  # later digits are far below the precision of float32
ONE = np.uint64(1)  # unsigned positions spare the check for negative indices


def parse_with_kernel(block: bytes, dimensions: int) -> Parsed | None:
    """`block` ends in a newline, which is what stops every loop of the kernel."""
    lines = count_lines(block)
    if 2 * lines * dimensions > len(block):
        return None
    values = np.empty((lines, dimensions), np.float32)
    spans = np.empty((lines, 2), np.int64)
    if not _parse(np.frombuffer(block, np.uint8), values, spans, POWERS_OF_TEN):
        return None
    return decode_words([block[start:end] for start, end in spans.tolist()]), values


@kernel(error_model="numpy")
def _parse(text: np.ndarray, values: np.ndarray, spans: np.ndarray, powers: np.ndarray) -> bool:
    at = np.uint64(0)
    for row in range(values.shape[0]):
        spans[row, 0] = at
        while text[at] > SPACE:
            at += ONE
        spans[row, 1] = at
        for column in range(values.shape[1]):
            if text[at] != SPACE:
                return False
            at += ONE
            negative = text[at] == MINUS
            at += np.uint64(negative)
            start = at
            mantissa = exponent = 0
            while ZERO <= text[at] <= NINE and mantissa < MAX_MANTISSA:
                mantissa = mantissa * 10 + (text[at] - ZERO)
                at += ONE
            if at == start:
                return False
            if text[at] == POINT:
                at += ONE
                while ZERO <= text[at] <= NINE:
                    if mantissa < MAX_MANTISSA:
                        mantissa = mantissa * 10 + (text[at] - ZERO)
                        exponent -= 1
                    at += ONE
            if text[at] == SMALL_E or text[at] == CAPITAL_E:
                at += ONE
                sign = -1 if text[at] == MINUS else 1
                at += np.uint64(text[at] == MINUS or text[at] == PLUS)
                start = at
                power = 0
                while ZERO <= text[at] <= NINE and power < 1000:
                    power = power * 10 + (text[at] - ZERO)
                    at += ONE
                if at == start:
                    return False
                exponent += sign * power
            if not -len(powers) < exponent < len(powers):
                return False
            size = mantissa / powers[-exponent] if exponent < 0 else mantissa * powers[exponent]
            values[row, column] = size * (1 - 2 * negative)
        while text[at] == SPACE or text[at] == RETURN:
            at += ONE
        if text[at] != NEWLINE:
            return False
        at += ONE
    return True
