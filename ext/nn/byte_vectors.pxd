# The feature encoder's loops over 16 bytes at a time, in SSE2 or portable vector C.

from libc.stdint cimport uint8_t


cdef extern from *:
    """
    #include <stdint.h>
    #include <string.h>
    typedef uint8_t byte_vector __attribute__((vector_size(16)));

    static inline byte_vector load_bytes(const uint8_t *source) {
        byte_vector bytes;
        memcpy(&bytes, source, sizeof bytes);
        return bytes;
    }

    #ifdef __SSE2__
    #include <emmintrin.h>
    #define max_bytes(a, b) ((byte_vector)_mm_max_epu8((__m128i)(a), (__m128i)(b)))
    #define subtract_saturating(a, b) ((byte_vector)_mm_subs_epu8((__m128i)(a), (__m128i)(b)))
    #define stream_vector(target, bytes) _mm_stream_si128((__m128i *)(target), (__m128i)(bytes))
    #define fence_streams _mm_sfence
    #else
    static inline byte_vector max_bytes(byte_vector a, byte_vector b) {
        byte_vector mask = (byte_vector)(a > b);
        return (a & mask) | (b & ~mask);
    }
    #define subtract_saturating(a, b) (max_bytes(a, b) - (b))
    #define stream_vector(target, bytes) (*(byte_vector *)(target) = (bytes))
    #define fence_streams()
    #endif

    static inline void stream_bytes(uint8_t *target, const uint8_t *source, int length) {
        for (int i = 0; i < length; i += 32) {
            stream_vector(target + i, load_bytes(source + i));
            stream_vector(target + i + 16, load_bytes(source + i + 16));
        }
    }

    static inline void propagate_row(
        uint8_t *cell, const uint8_t *above, int size, int stride, const uint8_t *decays,
        int first_offset, int second_offset
    ) {
        const int offsets[2] = {first_offset, second_offset};
        byte_vector decay[2], previous[2] = {{0}, {0}};
        for (int i = 0; i < 2; i++) decay[i] = load_bytes(decays + offsets[i]);
        for (int x = 0; x < size; x++, cell += stride, above += stride)
            for (int i = 0; i < 2; i++) {
                byte_vector bytes = subtract_saturating(load_bytes(above + offsets[i]), decay[i]);
                bytes = max_bytes(bytes, load_bytes(cell + offsets[i]));
                previous[i] = max_bytes(bytes, subtract_saturating(previous[i], decay[i]));
                memcpy(cell + offsets[i], &previous[i], sizeof bytes);
            }
    }
    """
    # Copies without filling the cache. `target` is aligned to 16 and `length` to 32 bytes.
    void stream_bytes(uint8_t* target, const uint8_t* source, int length) noexcept nogil
    # Makes this thread's streamed bytes visible to the others.
    void fence_streams() noexcept nogil
    # In two ranges of each cell, raises a byte to the previous cell's or row's, less its decay.
    void propagate_row(
        uint8_t* cell, const uint8_t* above, int size, int stride, const uint8_t* decays,
        int first_offset, int second_offset,
    ) noexcept nogil
