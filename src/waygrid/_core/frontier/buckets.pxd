# A bucket queue: a ring of buckets, each for a narrow range of priorities and in no order within
# it (Dial, "Shortest-Path Forest with Topological Ordering", 1969). Adding and removing are a few
# instructions each, however many entries wait. Buckets are grouped in bands.
#
# A wide frontier touches more pages of memory than a processor can keep track of, and then most
# of the time goes on finding them. So the map can be cut into strips of rows, each with buckets
# of its own. One strip is worked through a whole band before the next has its turn.

from libc.stdint cimport UINT32_MAX, int64_t, uint32_t, uint64_t

from ..base.array cimport try_reserve
from .heap cimport Entry, node_of

cdef enum:
    BUCKETS_PER_BAND = 32
    BANDS_IN_RING = 8
    MAX_STRIPS = 256


cdef struct Slot:  # a bucket is a linked list of these
    Entry entry
    uint32_t next  # 0 ends a list, so slot 0 is never used


cdef struct Buckets:
    Slot* slots
    Py_ssize_t capacity
    uint32_t last  # the highest slot used so far
    uint32_t unused  # the list of slots that were given up
    Py_ssize_t count

    uint32_t* heads  # of the lists: first the present round's; then by band, strip and bucket
    int strip_count
    int strip_shift  # a node's index, shifted right by this, is its strip
    double per_priority  # a priority times this, rounded down, is its bucket's number
    int64_t floor  # the lowest number that an entry may be given
    uint32_t* bucket  # the one whose turn it is

    # Entries come off a bucket newest first, so that a search runs straight across a tie. With
    # `in_rounds`, those that were there are set aside, and come before any that they add.
    bint in_rounds
    uint32_t* current  # the list from which entries are being removed


cdef inline Py_ssize_t head_count(int strip_count) noexcept nogil:
    return 1 + BANDS_IN_RING * BUCKETS_PER_BAND * strip_count


cdef inline uint32_t* band_of(const Buckets* buckets, uint64_t number) noexcept nogil:
    """The first head of the band that holds a bucket."""
    cdef size_t band = (number // BUCKETS_PER_BAND) % BANDS_IN_RING
    return buckets.heads + 1 + band * BUCKETS_PER_BAND * buckets.strip_count


cdef inline bint add_entry(Buckets* buckets, uint64_t number, Entry entry) noexcept nogil:
    """Add to a bucket that is within the ring. False if memory has run out."""
    cdef Py_ssize_t strip = node_of(entry) >> buckets.strip_shift
    cdef uint32_t* head = (
        band_of(buckets, number) + strip * BUCKETS_PER_BAND + number % BUCKETS_PER_BAND
    )
    cdef uint32_t at = buckets.unused
    if at:
        buckets.unused = buckets.slots[at].next
    elif has_room(buckets):
        at = buckets.last = buckets.last + 1
    else:
        return False
    buckets.slots[at] = Slot(entry, head[0])
    head[0] = at
    buckets.count += 1
    return True


cdef inline Entry remove_entry(Buckets* buckets, uint32_t* head) noexcept nogil:
    """Remove the newest entry of a list that is not empty."""
    cdef uint32_t at = head[0]
    head[0] = buckets.slots[at].next
    buckets.slots[at].next, buckets.unused = buckets.unused, at
    buckets.count -= 1
    return buckets.slots[at].entry


cdef inline bint next_bucket(Buckets* buckets) noexcept nogil:
    """Go to the next bucket of this band that holds something. False if there is none.

    A strip can add to an earlier one, so the turns go round until the band is empty.
    """
    cdef uint32_t* band = band_of(buckets, buckets.floor)
    cdef uint32_t* end = band + BUCKETS_PER_BAND * buckets.strip_count
    cdef uint32_t* head = first_filled(buckets.bucket, end)
    if head == end and buckets.strip_count > 1:
        head = first_filled(band, end)
    if head == end:
        return False
    buckets.current = buckets.bucket = head
    if buckets.in_rounds:
        buckets.heads[0], head[0] = head[0], 0
        buckets.current = buckets.heads
    if buckets.strip_count == 1:
        buckets.floor += (head - band) - buckets.floor % BUCKETS_PER_BAND
    return True


cdef inline uint32_t* first_filled(uint32_t* head, const uint32_t* end) noexcept nogil:
    while head < end and not head[0]:
        head += 1
    return head


cdef inline bint has_room(Buckets* buckets) noexcept nogil:
    cdef Py_ssize_t count = <Py_ssize_t>buckets.last + 2
    if count > UINT32_MAX:
        return False
    return try_reserve(&buckets.slots, &buckets.capacity, count, sizeof(Slot))
