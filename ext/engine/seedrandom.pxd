# JavaScript's seedrandom generator (ARC4), which the official map generator uses.

from libc.stdint cimport uint8_t, uint64_t


cdef struct Rng:
    uint8_t i
    uint8_t j
    uint8_t sbox[256]


cdef inline void seed_random(Rng* rng, const char* seed, int length) noexcept nogil:
    cdef uint8_t key[256]
    cdef uint8_t j = 0, smear = 0
    cdef int i, _
    for i in range(length):
        if i >= 256:
            smear ^= key[i & 255] * 19
        key[i & 255] = smear + seed[i]
    for i in range(256):
        rng.sbox[i] = i
    for i in range(256):
        j += key[i % length] + rng.sbox[i]
        rng.sbox[i], rng.sbox[j] = rng.sbox[j], rng.sbox[i]
    rng.i = rng.j = 0
    for _ in range(256):
        _draw_byte(rng)


cdef inline uint8_t _draw_byte(Rng* rng) noexcept nogil:
    cdef uint8_t i = rng.i + 1
    cdef uint8_t value_i = rng.sbox[i]
    cdef uint8_t j = rng.j + value_i
    cdef uint8_t value_j = rng.sbox[j]
    rng.sbox[i] = value_j
    rng.sbox[j] = value_i
    rng.i = i
    rng.j = j
    return rng.sbox[<uint8_t>(value_i + value_j)]


cdef inline double draw_uniform(Rng* rng) noexcept nogil:
    """Returns a double in [0, 1) with 53 significant bits."""
    cdef uint64_t numerator = 0, extra = 0
    cdef double denominator = 1ULL << 48
    cdef int _
    for _ in range(6):
        numerator = numerator << 8 | _draw_byte(rng)
    while numerator < 1ULL << 52:
        numerator = (numerator + extra) << 8
        denominator *= 256
        extra = _draw_byte(rng)
    while numerator >= 1ULL << 53:
        numerator >>= 1
        denominator *= 0.5
        extra >>= 1
    return (numerator + extra) / denominator


cdef inline int draw_integer(Rng* rng, int limit) noexcept nogil:
    return <int>(draw_uniform(rng) * limit)
