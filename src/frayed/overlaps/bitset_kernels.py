"""Tests many patterns against a block of rows at once, with one bit per row.

`bits[item]` marks the block's rows that hold the item, and its last line the rows that exist.
How many items each row lacks is kept in binary, one plane of bits per digit, so a pattern of
any length costs about one AND per item and 64 rows.
"""

from frayed.core.arrays import Codes, Ints, Places
from frayed.core.compiler import helper, kernel, unsigned
from frayed.core.intrinsics import lowest_bit, popcount
from frayed.core.rows import Rows

WORDS = 64
BLOCK_ROWS = 64 * WORDS
_DIGITS = 32
# Lines of the work area: the digits, then these.
_CARRY, WITHIN, _LEAST = _DIGITS, _DIGITS + 1, _DIGITS + 2
WORK_LINES = _LEAST + _DIGITS


@kernel
def toggle_block(rows: Rows, start: int, end: int, line_of: Places, bits: Ints) -> None:
    """Sets the bits of some rows, or clears them again."""
    for row in range(end - start):
        word, mask = row >> 6, 1 << (row & 63)
        bits[len(bits) - 1, word] ^= mask
        for item in rows.items[rows.offsets[start + row] : rows.offsets[start + row + 1]]:
            if line_of[item] >= 0:
                bits[line_of[item], word] ^= mask


@helper
def _count_misses(bits: Ints, pattern: Codes, work: Ints) -> int:
    """Fills the digit planes, and returns their number."""
    n_digits = 0
    carry = work[_CARRY]
    for place in range(len(pattern)):
        if (place + 1) >> n_digits:
            for word in range(WORDS):
                work[n_digits, word] = 0
            n_digits += 1
        holders = bits[pattern[place]]
        for word in range(WORDS):
            carry[word] = ~holders[word]
        for digit in range(n_digits):
            plane = work[digit]
            for word in range(WORDS):
                before = plane[word]
                plane[word] = before ^ carry[word]
                carry[word] &= before
    return n_digits


@helper
def _mark_at_most(bits: Ints, n_digits: int, misses: int, work: Ints) -> None:
    within, exists = work[WITHIN], bits[len(bits) - 1]
    for word in range(WORDS):
        within[word] = exists[word]
    for digit in range(n_digits if misses >> n_digits == 0 else 0):
        plane, is_set = work[digit], -((misses >> digit) & 1)
        for word in range(WORDS):
            low = ~plane[word]
            within[word] = ((low & within[word]) | (is_set & (low | within[word]))) & exists[word]


@helper
def mark_within(bits: Ints, pattern: Codes, misses: int, work: Ints) -> None:
    """Marks in `work[WITHIN]` the rows that lack at most `misses` of the pattern's items."""
    _mark_at_most(bits, _count_misses(bits, pattern, work) if misses else 0, misses, work)
    within = work[WITHIN]
    for place in range(0 if misses else len(pattern)):
        holders = bits[pattern[place]]
        for word in range(WORDS):
            within[word] &= holders[word]


@helper
def _weight(line: Ints) -> int:
    weight = 0
    for word in range(WORDS):
        weight += popcount(line[word])
    return weight


@kernel
def count_within(bits: Ints, patterns: Rows, work: Ints, counts: Ints) -> None:
    """Sets `counts[p, d]` to the number of rows that lack at most `d` items of pattern `p`."""
    for index in range(len(counts)):
        pattern = patterns.items[patterns.offsets[index] : patterns.offsets[index + 1]]
        if counts.shape[1] == 1:
            mark_within(bits, pattern, counts.shape[1] - 1, work)
            counts[index, 0] = _weight(work[WITHIN])
            continue
        n_digits = _count_misses(bits, pattern, work)
        for misses in range(counts.shape[1]):
            _mark_at_most(bits, n_digits, misses, work)
            counts[index, misses] = _weight(work[WITHIN])


@kernel
def count_extensions(bits: Ints, stems: Rows, ends: Rows, work: Ints, counts: Ints) -> None:
    """Per item in `ends` and `d`: its rows that lack at most `d` of the stem of the same number."""
    within, filled, width = work[WITHIN], work[_CARRY], counts.shape[1]
    for index in range(len(stems.offsets) - 1):
        stem = stems.items[stems.offsets[index] : stems.offsets[index + 1]]
        n_digits = _count_misses(bits, stem, work) if width > 1 else 0
        for misses in range(width):
            if misses:
                _mark_at_most(bits, n_digits, misses, work)
            else:
                mark_within(bits, stem, misses, work)
            n_filled = 0
            for word in range(WORDS):
                filled[n_filled] = word
                n_filled += within[word] != 0
            for entry in range(ends.offsets[index], ends.offsets[index + 1]):
                holders, count = bits[ends.items[entry]], 0
                if n_filled > WORDS // 4:
                    for word in range(WORDS):
                        count += popcount(within[word] & holders[word])
                else:
                    for at in range(n_filled):
                        place = unsigned(filled[at])
                        count += popcount(within[place] & holders[place])
                counts[entry - ends.offsets[0], misses] = count


@kernel
def list_within(
    bits: Ints, patterns: Rows, misses: Ints, work: Ints, counts: Ints, rows: Ints
) -> None:
    """Counts each pattern's rows and, given room in `rows`, lists them."""
    end = 0
    for index in range(len(counts)):
        if len(rows) and counts[index] == 0:
            continue
        pattern = patterns.items[patterns.offsets[index] : patterns.offsets[index + 1]]
        mark_within(bits, pattern, misses[index], work)
        counts[index] = _weight(work[WITHIN])
        for word in range(WORDS if len(rows) else 0):
            marks = work[WITHIN, word]
            while marks:
                rows[end] = 64 * word + lowest_bit(marks)
                marks &= marks - 1
                end += 1


@kernel
def fewest_misses(bits: Ints, patterns: Rows, work: Ints, fewest: Ints) -> None:
    """For patterns of one length: the fewest items that each row lacks of any of them."""
    n_digits = 0
    is_lower = work[WITHIN]
    for index in range(len(patterns.offsets) - 1):
        pattern = patterns.items[patterns.offsets[index] : patterns.offsets[index + 1]]
        n_digits = _count_misses(bits, pattern, work)
        for word in range(WORDS):
            is_lower[word] = -(index == 0)
        for digit in range(n_digits if index else 0):
            new, old = work[digit], work[_LEAST + digit]
            for word in range(WORDS):
                is_lower[word] ^= (is_lower[word] ^ old[word]) & (new[word] ^ old[word])
        for digit in range(n_digits):
            new, old = work[digit], work[_LEAST + digit]
            for word in range(WORDS):
                old[word] ^= (old[word] ^ new[word]) & is_lower[word]
    for row in range(len(fewest)):
        fewest[row] = 0
        for digit in range(n_digits):
            fewest[row] |= ((work[_LEAST + digit, row >> 6] >> (row & 63)) & 1) << digit
