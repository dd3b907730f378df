# A set of numbers that can say how many of its members are below any number. It is a bit map, with
# a count of the members in each block of its words.

from libc.stdint cimport uint32_t, uint64_t

from .bits cimport bits_from, count_bits, get_bit

cdef enum:
    BLOCK_WORDS = 64


cdef struct RankSet:
    uint64_t* words
    uint32_t* block_counts


cdef inline void toggle(RankSet* numbers, size_t number) noexcept nogil:
    """Add a number that is not in the set, or remove one that is."""
    numbers.block_counts[number // 64 // BLOCK_WORDS] += 1 - 2 * get_bit(numbers.words, number)
    numbers.words[number // 64] ^= <uint64_t>1 << (number % 64)


cdef inline uint32_t members_below(const RankSet* numbers, size_t number) noexcept nogil:
    cdef size_t word = number // 64, block = word // BLOCK_WORDS, i
    cdef uint64_t last = numbers.words[word]
    cdef uint32_t count = count_bits(last ^ bits_from(last, number % 64))
    for i in range(block):
        count += numbers.block_counts[i]
    for i in range(block * BLOCK_WORDS, word):
        count += count_bits(numbers.words[i])
    return count
