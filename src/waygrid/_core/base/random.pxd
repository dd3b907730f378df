# Random numbers from a seed.

from libc.stdint cimport uint32_t, uint64_t


cdef inline uint64_t mixed(uint64_t bits) noexcept nogil:
    """A hash in which every bit depends on every other: the last stage of SplitMix64."""
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBULL
    return bits ^ (bits >> 31)


cdef inline uint32_t random_bits(uint64_t* state) noexcept nogil:
    state[0] += 0x9E3779B97F4A7C15ULL
    return mixed(state[0]) >> 32


cdef inline int random_below(uint64_t* state, int limit) noexcept nogil:
    return (<uint64_t>random_bits(state) * limit) >> 32
