# How the rise of a step changes its price, on a map that has heights.
#
# A step's "effective length" is its length on the plane, times a factor for its grade (rise over
# length). It is infinity if the step is too steep, or if an end has no height. The formulas give a
# step and its reverse together, which halves the work of the sweeps, and they have no branch and
# no call, so that a loop over them compiles to vector instructions. Sweeps and single steps use
# the very same arithmetic, so their costs agree to the last bit.

from libc.math cimport INFINITY, fabs
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from ..base.bits cimport larger
from .move_tables cimport LANGMUIR, TOBLER

cdef extern from *:
    # Adding 1.5 * 2^52 rounds a number to a whole one, which is then in the sum's lowest bits.
    const double ROUNDER "6755399441055744.0"
    const double LN_2 "0.6931471805599453"

    # Tobler, "Three Presentations on Geographical Analysis and Modeling", 1993: one walks at
    # 6 exp(-3.5 |grade + 0.05|) km/h.
    const double TOBLER_BEST_PACE "0.6"  # in seconds a metre
    const double TOBLER_RATE "3.5"
    const double TOBLER_ON_LEVEL "1.191246216612358"  # exp(3.5 * 0.05)

    # Langmuir, "Mountaincraft and Leadership", 1984, with the figures of GRASS r.walk.
    const double LANGMUIR_PACE "0.72"  # in seconds a metre
    const double LANGMUIR_UP "6.0"  # in seconds for each metre of rise
    const double LANGMUIR_DOWN "1.9998"  # saved for each metre of gentle descent, lost if steep
    # A grade of just 0.2125 is not steep, however its product with a length is rounded.
    const double LANGMUIR_STEEP "(0.2125 * (1 + 5e-16))"

cdef enum:
    EXPONENT_SHIFT = 52  # where a double keeps its power of two


cdef struct BothWays:
    double there
    double back


cdef inline BothWays effective_lengths(
    int formula, double max_grade, double length, double rise
) noexcept nogil:
    """Of a step that rises by so much, and of the same step taken backwards."""
    cdef BothWays ways = BothWays(length, length)
    if formula == TOBLER:
        ways = tobler_times(length, rise)
    elif formula == LANGMUIR:
        ways = BothWays(langmuir_time(length, rise), langmuir_time(length, -rise))
    cdef bint is_allowed = fabs(rise) <= max_grade * length  # which NaN is not
    ways.there = ways.there if is_allowed else INFINITY
    ways.back = ways.back if is_allowed else INFINITY
    return ways


cdef inline double interpolated_rise(double first, double second, double share) noexcept nogil:
    """The rise to a point that is this share of the way from one centre to the next, given the
    rise to each. A step's line may only pass beside one that has no height."""
    cdef double nearer = first if share < 0.5 else second, both = first + second
    return first + share * (second - first) if both == both else nearer


cdef inline double langmuir_time(double length, double rise) noexcept nogil:
    cdef double downhill = -LANGMUIR_DOWN if rise < -LANGMUIR_STEEP * length else LANGMUIR_DOWN
    return LANGMUIR_PACE * length + rise * (LANGMUIR_UP if rise > 0 else downhill)


cdef inline BothWays tobler_times(double length, double rise) noexcept nogil:
    """exp(|a + b|) is the larger of exp(a) exp(b) and its inverse."""
    cdef BothWays power = powers_of_two(rise * (TOBLER_RATE / LN_2 / length))
    cdef double slow = length * (TOBLER_BEST_PACE * TOBLER_ON_LEVEL)
    cdef double fast = length * (TOBLER_BEST_PACE / TOBLER_ON_LEVEL)
    return BothWays(
        larger(power.there * slow, power.back * fast), larger(power.back * slow, power.there * fast)
    )


cdef inline BothWays powers_of_two(double x) noexcept nogil:
    """2^x and 2^-x, to 2e-12 of themselves, for x from -1000 to 1000.

    The whole part of x goes straight into the exponent's bits. For the rest, r, the polynomial is
    the one that equals 2^r at the 9 Chebyshev points from -0.5 to 0.5. Its even and its odd terms
    are summed apart, as changing the sign of r changes only the odd.
    """
    cdef double rounded = x + ROUNDER
    cdef double r = x - (rounded - ROUNDER), r2 = r * r, r4 = r2 * r2
    cdef double even = (1 + r2 * 0.24022650695820147) + r4 * (
        (0.00961812915784618 + r2 * 0.00015403456918144495) + r4 * 1.3254998856259226e-06
    )
    cdef double odd = r * (
        (0.6931471805459347 + r2 * 0.05550410941200966)
        + r4 * (0.001333345057251278 + r2 * 1.5310078272506085e-05)
    )
    cdef uint64_t whole = bits_of(rounded) << EXPONENT_SHIFT
    return BothWays(from_bits(bits_of(even + odd) + whole), from_bits(bits_of(even - odd) - whole))


cdef inline uint64_t bits_of(double number) noexcept nogil:
    cdef uint64_t bits
    memcpy(&bits, &number, sizeof(double))
    return bits


cdef inline double from_bits(uint64_t bits) noexcept nogil:
    cdef double number
    memcpy(&number, &bits, sizeof(double))
    return number
