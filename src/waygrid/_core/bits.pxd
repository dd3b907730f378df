# Rows of bits, searched 64 at a time.

from libc.stdint cimport uint64_t

cdef extern from *:
    """
    #ifdef _MSC_VER
    #include <intrin.h>
    static __inline int lowest_bit(unsigned __int64 word) {
        unsigned long index;
        _BitScanForward64(&index, word);
        return (int)index;
    }
    #else
    #define lowest_bit(word) __builtin_ctzll(word)
    #endif
    """
    int lowest_bit(uint64_t word) noexcept nogil  # the word is not 0


cdef inline void set_bit(uint64_t* bits, size_t at, bint value) noexcept nogil:
    cdef uint64_t bit = <uint64_t>1 << (at & 63)
    bits[at >> 6] = (bits[at >> 6] & ~bit) | (bit if value else 0)


cdef inline Py_ssize_t gap_to_set_bit(
    const uint64_t* bits, size_t at, Py_ssize_t enough
) noexcept nogil:
    """Count the clear bits from `at` up, giving up some time after `enough` of them.

    The caller knows that a set bit lies ahead, so this never reads past the end.
    """
    cdef const uint64_t* word = bits + (at >> 6)
    cdef uint64_t first = word[0] >> (at & 63)
    if first:
        return lowest_bit(first)
    cdef Py_ssize_t gap = 64 - (at & 63)
    while gap < enough:
        word += 1
        if word[0]:
            return gap + lowest_bit(word[0])
        gap += 64
    return gap
