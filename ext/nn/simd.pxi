# The vector types and primitives of the instruction set that VECTOR_BYTES and HAS_VNNI select.
# Every variant of a primitive gives the same bits.

cdef extern from *:
    """
    #define FLOAT_LANES (VECTOR_BYTES / 4)
    #define SHORT_LANES (VECTOR_BYTES / 2)
    #define BLOCK_VECTORS (BLOCK_WIDTH / FLOAT_LANES)
    #define INLINE static inline __attribute__((always_inline)) TARGET
    #define NOINLINE static __attribute__((noinline)) TARGET

    #define VECTOR __attribute__((vector_size(VECTOR_BYTES), aligned(2), may_alias))
    #define Floats NAME(Floats)
    #define Ints NAME(Ints)
    #define Shorts NAME(Shorts)
    typedef float Floats VECTOR;
    typedef int32_t Ints VECTOR;
    typedef uint16_t Shorts VECTOR;  /* unsigned, so that shifts and wraparound are defined */

    /* Adds inputs[2i] * weights[2i] + inputs[2i + 1] * weights[2i + 1] to one block's sums, on
       signed 16-bit lanes. Given intrinsics, GCC reassociates the sums and spills them. */
    INLINE void NAME(accumulate_block)(Ints *sums, Ints inputs, const Ints *weights) {
    #if HAS_VNNI
        __asm__("vpdpwssd %2, %1, %0" : "+v"(sums[0]) : "v"(inputs), "v"(weights[0]));
    #elif VECTOR_BYTES == 64
        __asm__(
            "vpmaddwd %2, %1, %1; vpaddd %1, %0, %0" : "+v"(sums[0]), "+v"(inputs) : "v"(weights[0])
        );
    #elif VECTOR_BYTES == 32
        Ints products;
        __asm__ volatile(
            "vpmaddwd %4, %3, %2; vpmaddwd %5, %3, %3; vpaddd %2, %0, %0; vpaddd %3, %1, %1"
            : "+x"(sums[0]), "+x"(sums[1]), "=&x"(products), "+&x"(inputs)
            : "x"(weights[0]), "x"(weights[1])
        );
    #else
        UNROLL for (int v = 0; v < BLOCK_VECTORS; v++) {
    #if defined(__SSE2__)
            sums[v] += (Ints)_mm_madd_epi16((__m128i)inputs, (__m128i)weights[v]);
            __asm__("" : "+x"(sums[v]));
    #elif defined(__aarch64__)
            int16x8_t x = (int16x8_t)inputs, y = (int16x8_t)weights[v];
            int32x4_t low = vmull_s16(vget_low_s16(x), vget_low_s16(y));
            sums[v] += (Ints)vpaddq_s32(low, vmull_high_s16(x, y));
    #else
            for (int i = 0; i < FLOAT_LANES; i++) {
                sums[v][i] += (int16_t)inputs[i] * (int16_t)weights[v][i]
                    + (inputs[i] >> 16) * (weights[v][i] >> 16);
            }
    #endif
        }
    #endif
    }

    /* x * factor + y. `factor` is a power of two, so fusing the two does not change the result. */
    INLINE Floats NAME(add_scaled)(Floats x, float factor, Floats y) {
    #if VECTOR_BYTES == 64
        return _mm512_fmadd_ps(x, _mm512_set1_ps(factor), y);
    #elif VECTOR_BYTES == 32
        return _mm256_fmadd_ps(x, _mm256_set1_ps(factor), y);
    #else
        return x * factor + y;
    #endif
    }

    INLINE Floats NAME(get_maximum)(Floats a, Floats b) {
    #if VECTOR_BYTES == 64
        return _mm512_max_ps(a, b);
    #elif VECTOR_BYTES == 32
        return _mm256_max_ps(a, b);
    #elif defined(__SSE2__)
        return _mm_max_ps(a, b);
    #else
        Ints is_greater = a > b;
        return (Floats)(((Ints)a & is_greater) | ((Ints)b & ~is_greater));
    #endif
    }

    /* Stores max(round(input * factor), minimum) for one block. Ties round to even. Before a ReLU
       the product can be far below INT16_MIN, so the conversion must saturate. */
    INLINE void NAME(quantize_block)(
        int16_t *output, const float *input, float factor, int16_t minimum
    ) {
        const Floats *x = (const Floats *)input;
    #if VECTOR_BYTES >= 32
    #if VECTOR_BYTES == 64
        __m256i values = _mm512_cvtsepi32_epi16(_mm512_cvtps_epi32(x[0] * factor));
    #else
        __m256i low = _mm256_cvtps_epi32(x[0] * factor), high = _mm256_cvtps_epi32(x[1] * factor);
        __m256i values = _mm256_permute4x64_epi64(_mm256_packs_epi32(low, high), 0xD8);
    #endif
        values = _mm256_max_epi16(values, _mm256_set1_epi16(minimum));
        _mm256_storeu_si256((__m256i *)output, values);
    #else
        for (int v = 0; v < BLOCK_VECTORS; v++) {
            /* Adding 1.5 * 2^23 leaves the rounded integer in the low bits. */
            Floats x_clamped = NAME(get_maximum)(x[v] * factor, (Floats){0} + (float)minimum);
            Ints bits = (Ints)(x_clamped + 12582912.0f);
            *(HalfShorts *)(output + v * FLOAT_LANES) = __builtin_convertvector(bits, HalfShorts);
        }
    #endif
    }
    """
