# What the kernels share, and one instance of operations.pxi for each instruction set.

from libc.stdint cimport int16_t, uint8_t, uint32_t, uint64_t


cdef extern from *:
    """
    #include <stddef.h>
    #include <stdint.h>
    #include <string.h>
    #if defined(__SSE2__)
    #include <immintrin.h>
    #elif defined(__aarch64__)
    #include <arm_neon.h>
    #endif

    #if defined(__clang__)
    #define UNROLL _Pragma("clang loop unroll(full)")
    #else
    #define UNROLL _Pragma("GCC unroll 16")
    #endif
    /* Keeps GCC from precomputing an unrolled loop's addresses, which it would have to spill. */
    #define OPAQUE(address) __asm__("" : "+r"(address))
    #define MIN_RANGE 1e-20f  /* keeps the quantization factor finite */

    enum {
        BLOCK_WIDTH = 16,  /* output channels in a panel of weights */
        DEPTH_MULTIPLE = 8,  /* of every layer's input width */
        MAX_MAP_SIZE = 32,
        MAX_LAYER_WIDTH = 256,
        MAX_TERM_COUNT = 36,
        MAX_ROW_COUNT = 12,
        /* The excess puts the rows in different cache sets. */
        ROW_STRIDE = MAX_TERM_COUNT * MAX_LAYER_WIDTH + 160,
        PREFETCH_BYTES = 6144,  /* how far ahead the weights are loaded into the L2 cache */
    };
    enum Opcode {
        LINEAR, BYTE_LINEAR, DOWNSAMPLE, UPSAMPLE, CONVOLUTION_3, CONVOLUTION_4, GLOBAL_POOL,
        ADDITION,
    };
    enum AddendType { NO_ADDEND, BIAS_ADDEND, RESIDUAL_ADDEND };

    typedef struct {
        int opcode, addend_type, has_relu;
        int input_size, input_width, output_width;
        int input, output, addend;  /* offsets in Batch.tensors */
        float input_limit;  /* the largest quantized input */
        const int16_t *weights;  /* [block, term, input pair, output, 2] */
        const float *scales;  /* [block, term, output] */
    } Operation;

    /* Consecutive matrices of `depth` inputs and BLOCK_WIDTH outputs. */
    typedef struct {
        const int16_t *weights;
        const float *scales;
        int count, depth;
        int input_step;  /* in a row, from one panel's inputs to the next one's */
    } Panels;

    /* Where a row's results go, once multiplied by the scale of its inputs. */
    typedef struct {
        float *output;
        const float *addend;
        float scale;
    } RowTarget;

    typedef struct {
        int32_t products[MAX_TERM_COUNT * MAX_ROW_COUNT * BLOCK_WIDTH];
        int16_t rows[MAX_ROW_COUNT][ROW_STRIDE];
        int16_t padded[((MAX_MAP_SIZE + 2) * (MAX_MAP_SIZE + 2) + 1) * MAX_LAYER_WIDTH];
        RowTarget targets[MAX_ROW_COUNT];
    } Scratch;

    typedef struct {
        int item_count;  /* views, or actors in the policy head */
        const uint8_t *bytes[2];  /* the global and the spatial features */
        /* [item, y]: bit x marks a cell that an actor depends on. NULL marks all cells. */
        const uint32_t *input_masks, *output_masks;
        float *tensors;
        Scratch *scratch;
        float max_range;
    } Batch;

    typedef struct { int start, count; } CellRun;

    typedef int32_t Pair __attribute__((may_alias));
    typedef int16_t HalfShorts __attribute__((vector_size(8), may_alias));

    static inline Panels get_panels(
        const Operation *operation, int index, int count, int depth, int input_step
    ) {
        int start = index * count * BLOCK_WIDTH;
        return (Panels){
            operation->weights + start * depth, operation->scales + start, count, depth, input_step,
        };
    }

    static inline RowTarget get_row_target(
        const Operation *operation, const Batch *batch, int item, int cell, float scale
    ) {
        int width = operation->output_width;
        int addend_index = operation->addend_type == RESIDUAL_ADDEND ? cell : item;
        return (RowTarget){
            batch->tensors + operation->output + cell * width,
            batch->tensors + operation->addend + addend_index * width,
            scale,
        };
    }

    static inline uint64_t get_row_mask(const uint32_t *masks, int item, int y, int size) {
        return masks ? masks[item * MAX_MAP_SIZE + y] : ((uint64_t)1 << size) - 1;
    }

    static inline int is_tile_required(
        const Batch *batch, int item, int top, int left, int size, int tile_size
    ) {
        uint64_t mask = 0;
        for (int y = top; y < top + tile_size; y++)
            mask |= get_row_mask(batch->output_masks, item, y, size);
        return mask >> left & ((1 << tile_size) - 1);
    }

    /* Clears the lowest run of set bits in `mask`, which must not be 0, and returns it. */
    static inline CellRun pop_cell_run(uint64_t *mask) {
        int start = __builtin_ctzll(*mask), count = __builtin_ctzll(~(*mask >> start));
        *mask &= ~(uint64_t)0 << (start + count);
        return (CellRun){start, count};
    }

    static inline void widen_bytes(int16_t *restrict output, const uint8_t *restrict input) {
        for (int i = 0; i < DEPTH_MULTIPLE; i++) output[i] = input[i];
    }

    static inline void clear_padding(int16_t *padded, int size, int width) {
        size_t cell_bytes = width * sizeof *padded;
        memset(padded, 0, (size + 3) * cell_bytes);
        for (int y = 2; y <= size; y++)
            memset(padded + (y * (size + 2) - 1) * width, 0, 2 * cell_bytes);
        memset(padded + ((size + 1) * (size + 2) - 1) * width, 0, (size + 3) * cell_bytes);
    }

    #define NAME(name) name##_portable
    #define TARGET
    #define VECTOR_BYTES 16
    #define MAX_ROWS 3
    #define HAS_VNNI 0
    """

include "operations.pxi"

cdef extern from *:
    """
    #if defined(__x86_64__)
    #undef NAME
    #undef TARGET
    #undef VECTOR_BYTES
    #undef MAX_ROWS
    #define NAME(name) name##_avx2
    #define TARGET __attribute__((target("avx2,fma")))
    #define VECTOR_BYTES 32
    #define MAX_ROWS 6
    """

include "operations.pxi"

cdef extern from *:
    """
    #undef NAME
    #undef TARGET
    #undef VECTOR_BYTES
    #undef MAX_ROWS
    #define NAME(name) name##_avx512
    #define TARGET __attribute__((target("avx512f,avx512bw")))
    #define VECTOR_BYTES 64
    #define MAX_ROWS 12
    """

include "operations.pxi"

cdef extern from *:
    """
    #undef NAME
    #undef TARGET
    #undef HAS_VNNI
    #define NAME(name) name##_avx512_vnni
    #define TARGET __attribute__((target("avx512f,avx512bw,avx512vnni")))
    #define HAS_VNNI 1
    """

include "operations.pxi"

cdef extern from *:
    """
    #endif

    typedef struct {
        const char *name;
        void (*run_operation)(const Operation *, Batch *);
    } Kernel;

    enum { MAX_KERNEL_COUNT = 4 };

    /* Lists the kernels that the processor supports, slowest first, and returns their count. */
    static int find_kernels(Kernel *kernels) {
        int count = 0;
        #define ADD_KERNEL(name) kernels[count++] = (Kernel){#name, run_operation_##name}
        ADD_KERNEL(portable);
    #if defined(__x86_64__)
        if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) ADD_KERNEL(avx2);
        if (__builtin_cpu_supports("avx512bw")) {
            ADD_KERNEL(avx512);
            if (__builtin_cpu_supports("avx512vnni")) ADD_KERNEL(avx512_vnni);
        }
    #endif
        return count;
    }
    """
    enum:
        BLOCK_WIDTH
        DEPTH_MULTIPLE
        MAX_MAP_SIZE
        MAX_LAYER_WIDTH
        MAX_KERNEL_COUNT

    cpdef enum Opcode:
        LINEAR
        BYTE_LINEAR
        DOWNSAMPLE
        UPSAMPLE
        CONVOLUTION_3
        CONVOLUTION_4
        GLOBAL_POOL
        ADDITION

    cpdef enum AddendType:
        NO_ADDEND
        BIAS_ADDEND
        RESIDUAL_ADDEND

    ctypedef struct Operation:
        int opcode, addend_type, has_relu
        int input_size, input_width, output_width
        int input, output, addend
        float input_limit
        const int16_t* weights
        const float* scales

    ctypedef struct Scratch:
        pass

    ctypedef struct Batch:
        int item_count
        const uint8_t* bytes[2]
        const uint32_t* input_masks
        const uint32_t* output_masks
        float* tensors
        Scratch* scratch
        float max_range

    ctypedef struct Kernel:
        const char* name
        void (*run_operation)(const Operation*, Batch*) noexcept nogil

    int find_kernels(Kernel* kernels)
    uint64_t get_row_mask(const uint32_t* masks, int item, int y, int size) nogil
