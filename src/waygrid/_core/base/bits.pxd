# Small operations for the inner loops, each of which compiles to one or two instructions with
# no branch. A branch that goes either way at random costs as much as twenty instructions.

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
    #define prefetch(address) ((void)0)
    #else
    #define lowest_bit(word) __builtin_ctzll(word)
    #define prefetch(address) __builtin_prefetch(address)
    #endif

    #ifdef __aarch64__
    #define larger(a, b) __builtin_fmax(a, b)
    #define smaller(a, b) __builtin_fmin(a, b)
    #else
    static inline double larger(double a, double b) { return a > b ? a : b; }
    static inline double smaller(double a, double b) { return a < b ? a : b; }
    #endif
    """
    # If `a` is NaN, these two give `b`.
    double larger(double a, double b) noexcept nogil
    double smaller(double a, double b) noexcept nogil

    # The position of the lowest bit that is set. The word must not be 0.
    int lowest_bit(uint64_t word) noexcept nogil

    # Starts to load memory that will soon be read. Any address is safe.
    void prefetch(const void* address) noexcept nogil


cdef inline unsigned without_lowest_bit(unsigned bits) noexcept nogil:
    return bits & (bits - 1)


cdef inline int pop_lowest_bit(unsigned* bits) noexcept nogil:
    """Remove the lowest member of a set of bits that is not empty, and return its position."""
    cdef int position = lowest_bit(bits[0])
    bits[0] = without_lowest_bit(bits[0])
    return position


cdef inline int count_bits(uint64_t word) noexcept nogil:
    """Compilers know this loop, and use one instruction for it."""
    cdef int count = 0
    while word:
        word, count = word & (word - 1), count + 1
    return count


cdef inline bint has_bit(unsigned bits, int position) noexcept nogil:
    return bits >> position & 1


# A bit map is an array of 64-bit words. Bit n is bit n % 64 of word n // 64.

cdef inline size_t words_for(size_t bit_count) noexcept nogil:
    return bit_count // 64 + 1


cdef inline unsigned get_bit(const uint64_t* words, size_t n) noexcept nogil:
    return words[n // 64] >> (n % 64) & 1


cdef inline void set_bit(uint64_t* words, size_t n) noexcept nogil:
    words[n // 64] |= <uint64_t>1 << (n % 64)


cdef inline uint64_t bits_from(uint64_t word, int position) noexcept nogil:
    """The word, with the bits below a position cleared."""
    return word & (~<uint64_t>0 << position)


cdef inline Py_ssize_t distance_to_bit(
    const uint64_t* words, size_t n, Py_ssize_t limit
) noexcept nogil:
    """How far past bit n the next set bit lies; more than `limit` if none lies within it.
    Bit n + limit must be in the map."""
    cdef size_t at = (n + 1) // 64, last = (n + limit) // 64
    cdef uint64_t word = bits_from(words[at], (n + 1) % 64)
    while not word and at < last:
        at += 1
        word = words[at]
    return 64 * at + lowest_bit(word) - n if word else limit + 1
