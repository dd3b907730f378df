# Small operations that must each be one instruction, with no branch.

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

    #ifdef __aarch64__
    #define larger(a, b) __builtin_fmax(a, b)
    #define smaller(a, b) __builtin_fmin(a, b)
    #else
    static inline double larger(double a, double b) { return a > b ? a : b; }
    static inline double smaller(double a, double b) { return a < b ? a : b; }
    #endif
    """
    double larger(double a, double b) noexcept nogil
    double smaller(double a, double b) noexcept nogil
    int lowest_bit(uint64_t word) noexcept nogil  # the word is not 0
