# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
"""The loops of the SMART weightings. weighting.py gives the formulas, and checks what comes here."""

from libc.math cimport log, pow, sqrt
from libc.stdint cimport int32_t, int64_t

cdef double PIVOT_SLOPE = 0.2  # Both from Singhal, Buckley and Mitra, "Pivoted document length normalization", 1996.
cdef double SIZE_EXPONENT = 0.375


cdef inline double term_factor(char letter, double count, double most, double mean) noexcept nogil:
    if count == 0:
        return 0
    if letter == c"a":
        return 0.5 + 0.5 * count / most
    if letter == c"l":
        return 1 if count == 1 else 1 + log(count)
    if letter == c"b":
        return 1
    if letter == c"m":
        return count / most
    if letter == c"s":
        return count * count
    if letter == c"d":
        return 1 + log(1 + log(count))
    if letter == c"L":
        return (1 + log(count)) / (1 + log(mean))
    return count


def count_documents(const int32_t[::1] columns, const float[::1] counts, int64_t[::1] frequencies):
    """Add to each column's frequency the number of its counts that are not zero."""
    cdef Py_ssize_t i
    with nogil:
        for i in range(columns.shape[0]):
            frequencies[columns[i]] += counts[i] != 0


def weigh(
    const int64_t[::1] starts,
    const int32_t[::1] columns,
    const float[::1] counts,
    char term,
    const float[::1] idf,
    char normalisation,
    double pivot,
    const double[::1] sizes,
    float[::1] weights,
):
    """Fill `weights`, which may be `counts` itself. `sizes` is read only for the normalisation b."""
    cdef Py_ssize_t row, i, distinct
    cdef double most, mean, value, total, squares, largest, divisor
    with nogil:
        for row in range(starts.shape[0] - 1):
            most = total = distinct = 0
            for i in range(starts[row], starts[row + 1]):
                most = max(most, counts[i])
                total += counts[i]
                distinct += counts[i] != 0
            mean = total / max(distinct, 1)

            total = squares = largest = 0
            for i in range(starts[row], starts[row + 1]):
                value = term_factor(term, counts[i], most, mean) * idf[columns[i]]
                weights[i] = <float>value
                total += value
                squares += value * value
                largest = max(largest, value)

            if normalisation == c"c":
                divisor = sqrt(squares)
            elif normalisation == c"s":
                divisor = total
            elif normalisation == c"m":
                divisor = largest
            elif normalisation == c"u":
                divisor = (1 - PIVOT_SLOPE) * pivot + PIVOT_SLOPE * distinct
            elif normalisation == c"b":
                divisor = pow(sizes[row], SIZE_EXPONENT)
            else:
                continue
            if divisor > 0:
                for i in range(starts[row], starts[row + 1]):
                    weights[i] = <float>(weights[i] / divisor)
