"""Quantizes a layer's weights for the inference kernels. quantization.pyi documents it."""

from libc.math cimport fabsf
from libc.stdint cimport INT16_MAX, INT32_MAX, int16_t

cdef enum:
    BLOCK_WIDTH = 16
    MAX_DEPTH = 1024

cdef float MIN_RANGE = 1e-20  # keeps the quantization factor finite
cdef float ROUNDING_CONSTANT = 12582912  # adding 1.5 * 2^23 rounds a float32 to an integer


def quantize_weights(
    const float[:, :, :, ::1] blocks not None,
    const float[:, ::1] transform not None,
    const int[::1] input_bounds not None,
    int16_t[::1] weights not None,
    float[::1] scales not None,
):
    cdef Py_ssize_t block, term, tap, i, panel
    cdef Py_ssize_t block_count = blocks.shape[0], depth = blocks.shape[2]
    cdef Py_ssize_t term_count = transform.shape[0], count = depth * BLOCK_WIDTH
    cdef float values[MAX_DEPTH * BLOCK_WIDTH]
    cdef const float* source
    cdef float coefficient
    if (
        depth % 2 or not 0 < depth <= MAX_DEPTH or blocks.shape[3] != BLOCK_WIDTH
        or transform.shape[1] != blocks.shape[1] or input_bounds.shape[0] != term_count
        or scales.shape[0] != block_count * term_count * BLOCK_WIDTH
        or weights.shape[0] != scales.shape[0] * depth
    ):
        raise ValueError("the shapes of blocks, transform, input_bounds and the outputs differ")
    for block in range(block_count):
        for term in range(term_count):
            for i in range(count):
                values[i] = 0
            for tap in range(transform.shape[1]):
                coefficient, source = transform[term, tap], &blocks[block, tap, 0, 0]
                if coefficient:
                    for i in range(count):
                        values[i] += coefficient * source[i]
            panel = block * term_count + term
            quantize_panel(
                values, depth, input_bounds[term], &weights[panel * count],
                &scales[panel * BLOCK_WIDTH],
            )


cdef void quantize_panel(
    const float* values, int depth, int input_bound, int16_t* weights, float* scales
) noexcept:
    cdef float sums[BLOCK_WIDTH]
    cdef float maxima[BLOCK_WIDTH]
    cdef float factors[BLOCK_WIDTH]
    cdef int row, lane
    # The margin covers the rounding of each weight, and of the float32 sum.
    cdef float sum_limit = 0.999 * (INT32_MAX // input_bound - depth)
    for lane in range(BLOCK_WIDTH):
        sums[lane] = maxima[lane] = MIN_RANGE
    for row in range(depth):
        for lane in range(BLOCK_WIDTH):
            sums[lane] += fabsf(values[row * BLOCK_WIDTH + lane])
            maxima[lane] = max(maxima[lane], fabsf(values[row * BLOCK_WIDTH + lane]))
    for lane in range(BLOCK_WIDTH):
        factors[lane] = min(sum_limit / sums[lane], <float>INT16_MAX / maxima[lane])
        scales[lane] = <float>1 / factors[lane]
    for _ in range(depth // 2):
        for lane in range(BLOCK_WIDTH):
            weights[2 * lane] = round_weight(values[lane] * factors[lane])
            weights[2 * lane + 1] = round_weight(values[BLOCK_WIDTH + lane] * factors[lane])
        weights += 2 * BLOCK_WIDTH
        values += 2 * BLOCK_WIDTH


cdef inline int16_t round_weight(float value) noexcept:
    return <int16_t><int>(value + ROUNDING_CONSTANT - ROUNDING_CONSTANT)
