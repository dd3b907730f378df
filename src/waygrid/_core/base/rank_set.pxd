# A set of numbers that can say how many of its members are below any number.
#
# It is a bit map, with a Fenwick tree over the counts of its words (Fenwick, "A New Data Structure
# for Cumulative Frequency Tables", 1994). Node i of that tree counts the words that end with word
# i - 1, as many as the lowest bit of i says.

from libc.stdint cimport int32_t, uint64_t

from .bits cimport bits_from, get_bit


cdef struct RankSet:
    uint64_t* words
    int32_t* tree  # one longer than `words`
    Py_ssize_t word_count


cdef inline void toggle(RankSet* numbers, Py_ssize_t number) noexcept nogil:
    """Add a number that is not in the set, or remove one that is."""
    cdef int change = -1 if get_bit(numbers.words, number) else 1
    cdef Py_ssize_t node = number // 64 + 1
    numbers.words[number // 64] ^= <uint64_t>1 << (number % 64)
    while node <= numbers.word_count:
        numbers.tree[node] += change
        node += node & -node


cdef inline Py_ssize_t members_below(const RankSet* numbers, Py_ssize_t number) noexcept nogil:
    cdef Py_ssize_t node = number // 64, count = 0
    cdef uint64_t below = numbers.words[node] ^ bits_from(numbers.words[node], number % 64)
    while below:
        below &= below - 1
        count += 1
    while node:
        count += numbers.tree[node]
        node &= node - 1
    return count
