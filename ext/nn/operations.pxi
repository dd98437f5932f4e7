# The network's operations, included once for each instruction set.
#
# Tensors are float32, [item, y, x, channel]. A layer quantizes each item's input to int16 by that
# item's own range, multiplies in exact integers, and scales back. Float operations act on each
# channel alone and in a fixed order, so the result does not depend on the vector width.

include "simd.pxi"

cdef extern from *:
    """
    /* For each panel, products[panel][row] = rows[row] x weights[panel]. */
    INLINE void NAME(multiply_rows)(Scratch *scratch, Panels panels, const int row_count) {
        const Ints *weights = (const Ints *)panels.weights;
        for (int panel = 0; panel < panels.count; panel++) {
            const int16_t *inputs = scratch->rows[0] + panel * panels.input_step;
            const int16_t *end = inputs + panels.depth;
            Ints sums[MAX_ROWS][BLOCK_VECTORS], block[BLOCK_VECTORS];
            UNROLL for (int row = 0; row < row_count; row++)
                UNROLL for (int v = 0; v < BLOCK_VECTORS; v++) sums[row][v] = (Ints){0};
            do {
                UNROLL for (int step = 0; step < DEPTH_MULTIPLE; step += 2, inputs += 2) {
                    __builtin_prefetch((const char *)weights + PREFETCH_BYTES, 0, 2);
                    UNROLL for (int v = 0; v < BLOCK_VECTORS; v++) block[v] = *weights++;
                    UNROLL for (int row = 0; row < row_count; row++) {
                        Ints pair = (Ints){0} + *(const Pair *)(inputs + row * ROW_STRIDE);
                        NAME(accumulate_block)(sums[row], pair, block);
                    }
                }
            } while (inputs < end);
            Ints *products = (Ints *)scratch->products + panel * MAX_ROWS * BLOCK_VECTORS;
            UNROLL for (int row = 0; row < row_count; row++)
                UNROLL for (int v = 0; v < BLOCK_VECTORS; v++) *products++ = sums[row][v];
        }
    }

    /* A constant row count keeps the sums in registers. */
    NOINLINE void NAME(multiply_panels)(Scratch *scratch, Panels panels, int row_count) {
        #define CASE(n) if (n <= MAX_ROWS && row_count == n) NAME(multiply_rows)(scratch, panels, n)
        CASE(1); CASE(2); CASE(3); CASE(4); CASE(5); CASE(6);
        CASE(7); CASE(8); CASE(9); CASE(10); CASE(11); CASE(12);
    }

    INLINE Floats NAME(load_product)(Scratch *scratch, Panels panels, int panel, int row, int v) {
        const Ints *products = (const Ints *)scratch->products + row * BLOCK_VECTORS + v;
        const Floats *scales = (const Floats *)panels.scales + v;
        return __builtin_convertvector(products[panel * MAX_ROWS * BLOCK_VECTORS], Floats)
            * scales[panel * BLOCK_VECTORS];
    }

    /* The largest magnitude on an item's required cells, after the ReLU if there is one. */
    INLINE float NAME(measure_range)(
        const Operation *operation, Batch *batch, int item, int has_relu
    ) {
        int size = operation->input_size, width = operation->input_width;
        const float *line = batch->tensors + operation->input + item * size * size * width;
        int32_t bits = has_relu ? -1 : INT32_MAX;
        Floats maxima[4] = {{0}};
        for (int y = 0; y < size; y++, line += size * width) {
            for (uint64_t mask = get_row_mask(batch->input_masks, item, y, size); mask;) {
                CellRun run = pop_cell_run(&mask);
                const Ints *x = (const Ints *)(line + run.start * width);
                const Ints *end = x + run.count * width / FLOAT_LANES;
                for (; end - x >= 4; x += 4) {
                    UNROLL for (int i = 0; i < 4; i++)
                        maxima[i] = NAME(get_maximum)(maxima[i], (Floats)(x[i] & bits));
                }
                for (; x < end; x++) maxima[0] = NAME(get_maximum)(maxima[0], (Floats)(*x & bits));
            }
        }
        Floats maximum = NAME(get_maximum)(
            NAME(get_maximum)(maxima[0], maxima[1]), NAME(get_maximum)(maxima[2], maxima[3])
        );
        float range = MIN_RANGE;
        UNROLL for (int i = 0; i < FLOAT_LANES; i++)
            range = maximum[i] > range ? maximum[i] : range;
        if (range > batch->max_range) batch->max_range = range;
        return range;
    }

    INLINE void NAME(quantize_values)(
        int16_t *output, const float *input, int count, float factor, int has_relu
    ) {
        for (int i = 0; i < count; i += BLOCK_WIDTH)
            NAME(quantize_block)(output + i, input + i, factor, has_relu ? 0 : INT16_MIN);
    }

    /* Linear layers, and the 2x2 convolutions as linear layers over rearranged cells. */

    NOINLINE void NAME(flush_linear_rows)(const Operation *operation, Batch *batch, int row_count) {
        Scratch *scratch = batch->scratch;
        int width = operation->output_width, is_upsample = operation->opcode == UPSAMPLE;
        int depth = operation->input_width * (operation->opcode == DOWNSAMPLE ? 4 : 1);
        int has_addend = operation->addend_type != NO_ADDEND;
        int addend_step = operation->addend_type == RESIDUAL_ADDEND;
        for (int quadrant = 0; quadrant < (is_upsample ? 4 : 1); quadrant++) {
            Panels panels = get_panels(operation, quadrant, width / BLOCK_WIDTH, depth, 0);
            int offset = (quadrant / 2 * 2 * operation->input_size + quadrant % 2) * width;
            NAME(multiply_panels)(scratch, panels, row_count);
            for (int row = 0; row < row_count; row++) {
                RowTarget target = scratch->targets[row];
                Floats *output = (Floats *)(target.output + offset);
                const Floats *addend = (const Floats *)(target.addend + offset * addend_step);
                for (int panel = 0; panel < panels.count; panel++) {
                    UNROLL for (int v = 0; v < BLOCK_VECTORS; v++) {
                        int i = panel * BLOCK_VECTORS + v;
                        Floats y = NAME(load_product)(scratch, panels, panel, row, v);
                        y *= target.scale;
                        if (has_addend) y += addend[i];
                        output[i] = y;
                    }
                }
            }
        }
    }

    NOINLINE void NAME(run_linear)(const Operation *operation, Batch *batch) {
        Scratch *scratch = batch->scratch;
        int opcode = operation->opcode, has_relu = operation->has_relu;
        int size = operation->input_size, width = operation->input_width;
        int input_step = opcode == DOWNSAMPLE ? 2 : 1, output_step = opcode == UPSAMPLE ? 2 : 1;
        int grid_size = size / input_step, output_size = grid_size * output_step;
        int count = size * size * width, row_count = 0;
        for (int item = 0; item < batch->item_count; item++) {
            const float *input = batch->tensors + operation->input + item * count;
            float scale = 1.0f / 256, factor = 0;
            if (opcode != BYTE_LINEAR) {
                float range = NAME(measure_range)(operation, batch, item, has_relu);
                scale = range / operation->input_limit;
                factor = operation->input_limit / range;
            }
            for (int y = 0; y < grid_size; y++) for (int x = 0; x < grid_size; x++) {
                if (!(get_row_mask(batch->input_masks, item, y, size) >> x & 1)) continue;
                int16_t *row = scratch->rows[row_count];
                int offset = (y * size + x) * input_step * width;
                if (opcode == BYTE_LINEAR) {
                    const uint8_t *bytes = batch->bytes[size > 1] + item * count + offset;
                    for (int i = 0; i < width; i += DEPTH_MULTIPLE) widen_bytes(row + i, bytes + i);
                } else for (int line = 0; line < input_step; line++) {
                    NAME(quantize_values)(
                        row + line * 2 * width, input + offset + line * size * width,
                        input_step * width, factor, has_relu
                    );
                }
                int cell = item * output_size * output_size + (y * output_size + x) * output_step;
                scratch->targets[row_count] = get_row_target(operation, batch, item, cell, scale);
                if (++row_count == MAX_ROWS) {
                    NAME(flush_linear_rows)(operation, batch, row_count);
                    row_count = 0;
                }
            }
        }
        if (row_count) NAME(flush_linear_rows)(operation, batch, row_count);
    }

    /* Winograd's F(tile_size, 3). The input transform is exact in int16, so it does not amplify
       the rounding of the activations. packing.py has the transforms as matrices. */

    INLINE void NAME(transform_input_line)(
        Shorts *output, const Shorts *d, int step, const int tile_size
    ) {
        Shorts d0 = d[0], d1 = d[step], d2 = d[2 * step], d3 = d[3 * step], d4 = d[4 * step];
        Shorts odd = d3 - d1, even = d4 - d2;
        if (tile_size == 4) {
            Shorts p = d4 - (d2 << 2), q = d3 - (d1 << 2);
            output[0] = ((d0 - d2) << 2) + even;
            output[1] = p + q;
            output[2] = p - q;
            output[3] = even + (odd + odd);
            output[4] = even - (odd + odd);
            output[5] = (d[5 * step] - d3) - (odd << 2);
        } else {
            Shorts p = d1 - d2, q = d3 - d2;
            output[0] = ((d0 - d2) << 1) + odd;
            output[1] = q - (d1 + d1);
            output[2] = q + (p + p);
            output[3] = odd;
            output[4] = even - (odd + odd);
        }
    }

    INLINE void NAME(transform_output_line)(
        Floats *output, const Floats *m, int step, const int tile_size
    ) {
        Floats sum = m[step] + m[2 * step], difference = m[step] - m[2 * step];
        Floats outer_sum = m[3 * step], outer_difference = m[3 * step];
        if (tile_size == 4) {
            outer_sum += m[4 * step];
            outer_difference -= m[4 * step];
        }
        output[0] = (m[0] + sum) + outer_sum;
        output[1] = NAME(add_scaled)(outer_difference, 2, difference);
        output[2] = NAME(add_scaled)(outer_sum, 4, sum);
        if (tile_size == 4) output[3] = NAME(add_scaled)(outer_difference, 8, difference);
        output[tile_size - 1] += m[(tile_size + 1) * step];
    }

    /* Rounds the width up to whole vectors: the excess lanes are written and never read. */
    #define TERM_STEP(width) (((width) + SHORT_LANES - 1) / SHORT_LANES * SHORT_LANES)

    INLINE void NAME(transform_input_tile)(
        int16_t *terms, const int16_t *patch, int line_step, int width, const int tile_size
    ) {
        const int n = tile_size + 2;
        for (int channel = 0; channel < width; channel += SHORT_LANES) {
            Shorts line[6], lines[6][6];
            const int16_t *cell = patch + channel;
            UNROLL for (int y = 0; y < n; y++, cell += line_step - n * width) {
                UNROLL for (int x = 0; x < n; x++, cell += width) {
                    OPAQUE(cell);
                    line[x] = *(const Shorts *)cell;
                }
                NAME(transform_input_line)(lines[y], line, 1, tile_size);
            }
            int16_t *term = terms + channel;
            UNROLL for (int x = 0; x < n; x++) {
                NAME(transform_input_line)(line, &lines[0][x], 6, tile_size);
                UNROLL for (int y = 0; y < n; y++, term += TERM_STEP(width)) {
                    OPAQUE(term);
                    *(Shorts *)term = line[y];
                }
            }
        }
    }

    INLINE void NAME(flush_tiles)(
        const Operation *operation, Scratch *scratch, int row_count, const int tile_size
    ) {
        const int n = tile_size + 2;
        ptrdiff_t width = operation->input_width;
        ptrdiff_t line_gap = (operation->input_size - tile_size) * width;
        int has_addend = operation->addend_type != NO_ADDEND;
        for (int block = 0; block < width / BLOCK_WIDTH; block++) {
            Panels panels = get_panels(operation, block, n * n, width, TERM_STEP(width));
            NAME(multiply_panels)(scratch, panels, row_count);
            for (int row = 0; row < row_count; row++) for (int v = 0; v < BLOCK_VECTORS; v++) {
                RowTarget target = scratch->targets[row];
                Floats line[6], columns[6][4];
                UNROLL for (int x = 0; x < n; x++) {
                    UNROLL for (int y = 0; y < n; y++)
                        line[y] = NAME(load_product)(scratch, panels, x * n + y, row, v);
                    NAME(transform_output_line)(columns[x], line, 1, tile_size);
                }
                ptrdiff_t offset = block * BLOCK_WIDTH + v * FLOAT_LANES;
                UNROLL for (int y = 0; y < tile_size; y++, offset += line_gap) {
                    NAME(transform_output_line)(line, &columns[0][y], 4, tile_size);
                    UNROLL for (int x = 0; x < tile_size; x++, offset += width) {
                        OPAQUE(offset);
                        Floats value = line[x] * target.scale;
                        if (has_addend) value += *(const Floats *)(target.addend + offset);
                        *(Floats *)(target.output + offset) = value;
                    }
                }
            }
        }
    }

    INLINE void NAME(run_convolution)(
        const Operation *operation, Batch *batch, const int tile_size
    ) {
        Scratch *scratch = batch->scratch;
        int size = operation->input_size, width = operation->input_width;
        int line_step = (size + 2) * width, row_count = 0;
        clear_padding(scratch->padded, size, width);
        for (int item = 0; item < batch->item_count; item++) {
            const float *input = batch->tensors + operation->input + item * size * size * width;
            float range = NAME(measure_range)(operation, batch, item, 1);
            float scale = range / operation->input_limit, factor = operation->input_limit / range;
            for (int y = 0; y < size; y++) {
                int16_t *line = scratch->padded + (y + 1) * line_step + width;
                uint64_t mask = get_row_mask(batch->input_masks, item, y, size);
                /* With rounded weights, a stale cell would leak into the rest of its tile. */
                if (mask != get_row_mask(NULL, item, y, size))
                    memset(line, 0, size * width * sizeof *line);
                while (mask) {
                    CellRun run = pop_cell_run(&mask);
                    NAME(quantize_values)(
                        line + run.start * width, input + (y * size + run.start) * width,
                        run.count * width, factor, 1
                    );
                }
            }
            for (int y = 0; y < size; y += tile_size) for (int x = 0; x < size; x += tile_size) {
                if (!is_tile_required(batch, item, y, x, size, tile_size)) continue;
                const int16_t *patch = scratch->padded + y * line_step + x * width;
                NAME(transform_input_tile)(
                    scratch->rows[row_count], patch, line_step, width, tile_size
                );
                int cell = (item * size + y) * size + x;
                scratch->targets[row_count] = get_row_target(operation, batch, item, cell, scale);
                if (++row_count == MAX_ROWS) {
                    NAME(flush_tiles)(operation, scratch, MAX_ROWS, tile_size);
                    row_count = 0;
                }
            }
        }
        if (row_count) NAME(flush_tiles)(operation, scratch, row_count, tile_size);
    }

    NOINLINE void NAME(run_global_pool)(const Operation *operation, Batch *batch) {
        int cell_count = operation->input_size * operation->input_size;
        int vector_count = operation->input_width / FLOAT_LANES;
        const Floats *input = (const Floats *)(batch->tensors + operation->input);
        Floats *output = (Floats *)(batch->tensors + operation->output);
        for (int item = 0; item < batch->item_count; item++, input += cell_count * vector_count) {
            for (int v = 0; v < vector_count; v++) {
                Floats sum = {0};
                for (int cell = 0; cell < cell_count; cell++)
                    sum += NAME(get_maximum)(input[cell * vector_count + v], (Floats){0});
                *output++ = sum * (1.0f / cell_count);
            }
        }
    }

    NOINLINE void NAME(run_addition)(const Operation *operation, Batch *batch) {
        int cell_count = operation->input_size * operation->input_size;
        const Floats *input = (const Floats *)(batch->tensors + operation->input);
        for (int item = 0; item < batch->item_count; item++) {
            for (int cell = item * cell_count; cell < (item + 1) * cell_count; cell++) {
                RowTarget target = get_row_target(operation, batch, item, cell, 1);
                for (int v = 0; v < operation->input_width / FLOAT_LANES; v++)
                    ((Floats *)target.output)[v] = *input++ + ((const Floats *)target.addend)[v];
            }
        }
    }

    NOINLINE void NAME(run_operation)(const Operation *operation, Batch *batch) {
        switch (operation->opcode) {
        case CONVOLUTION_3: NAME(run_convolution)(operation, batch, 3); break;
        case CONVOLUTION_4: NAME(run_convolution)(operation, batch, 4); break;
        case GLOBAL_POOL: NAME(run_global_pool)(operation, batch); break;
        case ADDITION: NAME(run_addition)(operation, batch); break;
        default: NAME(run_linear)(operation, batch);
        }
    }
    """
