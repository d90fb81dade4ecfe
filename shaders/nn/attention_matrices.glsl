// Attention on cooperative matrices. Each team has 16 queries. Which invocation holds which score is the driver's
// secret, so scores go through the team's own area of the stage, where SHARERS invocations work on each row.

#include "nn/attention.glsl"

layout(local_size_x = THREADS) in;
#if ROWS_IN_EIGHTS
layout(binding = SECOND + 2) readonly restrict buffer KeyEights { uvec4 key_eights[]; };
layout(binding = THIRD + 2) readonly restrict buffer ValueEights { uvec4 value_eights[]; };
#endif

// Lengths in matrices.
const int KEY_PARTS = (KEY_WIDTH + 15) / 16;
const int VALUE_PARTS = (VALUE_WIDTH + 15) / 16;
const int BLOCK_PARTS = TILE_KEYS / 16;
// The stage has a line for each key, one for each value, and one of scores for each query.
const int KEY_LINE = 2 * KEY_PARTS + 1;
const int VALUE_LINE = 2 * VALUE_PARTS + 1;
const int SCORE_LINE = TILE_KEYS / 4 + 1;
const int FIRST_VALUE = TILE_KEYS * KEY_LINE;
const int FIRST_SCORE = FIRST_VALUE + TILE_KEYS * VALUE_LINE;
const int KEY_LOADS = (TILE_KEYS * 2 * KEY_PARTS + THREADS - 1) / THREADS;
const int VALUE_LOADS = (TILE_KEYS * 2 * VALUE_PARTS + THREADS - 1) / THREADS;
const int SHARERS = TEAM_SIZE / 16;
const int OWN_QUADS = TILE_KEYS / 4 / SHARERS;
shared uvec4 stage[STAGE_SIZE];
shared float exchange[THREADS];

#include "nn/matrices.glsl"

uvec4 next_keys[KEY_LOADS];
uvec4 next_values[VALUE_LOADS];

void fetch(int first, int thread) {
    [[unroll]] for (int i = 0; i < KEY_LOADS; ++i) {
        int row = first + (i * THREADS + thread) / (2 * KEY_PARTS);
        int column = (i * THREADS + thread) % (2 * KEY_PARTS) * 8;
#if ROWS_IN_EIGHTS
        next_keys[i] = key_eights[(starts[SECOND] + min(row, KEYS - 1) * ROW_STEP(SECOND) + column) >> 3];
#else
        next_keys[i] = to_halves(read_key(row, column), read_key(row, column + 4));
#endif
    }
    [[unroll]] for (int i = 0; i < VALUE_LOADS; ++i) {
        int row = first + (i * THREADS + thread) / (2 * VALUE_PARTS);
        int column = (i * THREADS + thread) % (2 * VALUE_PARTS) * 8;
#if ROWS_IN_EIGHTS
        next_values[i] = value_eights[(starts[THIRD] + min(row, KEYS - 1) * ROW_STEP(THIRD) + column) >> 3];
#else
        next_values[i] = to_halves(read_value(row, column), read_value(row, column + 4));
#endif
    }
}

void share(int thread) {
    barrier();
    [[unroll]] for (int i = 0; i < KEY_LOADS; ++i) {
        int at = i * THREADS + thread;
        if (at < TILE_KEYS * 2 * KEY_PARTS) {
            stage[at / (2 * KEY_PARTS) * KEY_LINE + at % (2 * KEY_PARTS)] = next_keys[i];
        }
    }
    [[unroll]] for (int i = 0; i < VALUE_LOADS; ++i) {
        int at = i * THREADS + thread;
        if (at < TILE_KEYS * 2 * VALUE_PARTS) {
            stage[FIRST_VALUE + at / (2 * VALUE_PARTS) * VALUE_LINE + at % (2 * VALUE_PARTS)] = next_values[i];
        }
    }
    barrier();
}

void main() {
    if (!find_matrix()) {
        return;
    }
    int thread = int(gl_LocalInvocationIndex % THREADS);
    int area = FIRST_SCORE + TEAM * 16 * SCORE_LINE;
    int row = MEMBER % 16;
    int sharer = MEMBER % TEAM_SIZE / 16;
    int line = area + row * SCORE_LINE;
    int query = first_query + TEAM * 16 + row;
    int row_in_exchange = TEAM * TEAM_SIZE + row;
    fetch(0, thread);

    Left queries[KEY_PARTS];
    [[unroll]] for (int part = 0; part < KEY_PARTS; ++part) {
        for (int eight = sharer; eight < 2; eight += SHARERS) {
            int column = part * 16 + eight * 8;
            stage[line + eight] = to_halves(read_query(query, column), read_query(query, column + 4));
        }
        TEAM_BARRIER;
        LOAD_LEFT(queries[part], area, SCORE_LINE);
        TEAM_BARRIER;
    }
    Sums sums[VALUE_PARTS];
    [[unroll]] for (int part = 0; part < VALUE_PARTS; ++part) {
        CLEAR(sums[part]);
    }
    float top = LOWEST_SCORE;
    float total = 0.0;

    for (int first = 0; first < KEYS; first += TILE_KEYS) {
        share(thread);
        // Also after the last block, in vain: after a branch, a driver waits for the reads at once.
        fetch(first + TILE_KEYS, thread);
        Sums products[BLOCK_PARTS];
        [[unroll]] for (int i = 0; i < KEY_PARTS * BLOCK_PARTS; ++i) {
            if (i < BLOCK_PARTS) {
                CLEAR(products[i]);
            }
            Right keys;
            LOAD_RIGHT(keys, i % BLOCK_PARTS * 16 * KEY_LINE + i / BLOCK_PARTS * 2, KEY_LINE);
            MULTIPLY_ADD(products[i % BLOCK_PARTS], queries[i / BLOCK_PARTS], keys);
        }
        [[unroll]] for (int i = 0; i < BLOCK_PARTS; ++i) {
            STORE_SUMS(products[i], area + 4 * i, SCORE_LINE);
        }
        TEAM_BARRIER;

        vec4 scores[OWN_QUADS];
        float old_top = top;
        [[unroll]] for (int i = 0; i < OWN_QUADS; ++i) {
            int quad = sharer * OWN_QUADS + i;
            scores[i] = scores_of(uintBitsToFloat(stage[line + quad]), query, first + 4 * quad);
            top = max(top, largest_of(scores[i]));
        }
        exchange[row_in_exchange + 16 * sharer] = top;
        TEAM_BARRIER;
        [[unroll]] for (int i = 0; i < SHARERS; ++i) {
            top = max(top, exchange[row_in_exchange + 16 * i]);
        }
        // The line now takes the weights in its first half, and after them what the sums are divided by.
        float divisor = exp2(min(top - old_top, 100.0));
        total /= divisor;
        [[unroll]] for (int i = 0; i < OWN_QUADS; i += 2) {
            vec4 a = exp2(scores[i] - top);
            vec4 b = exp2(scores[i + 1] - top);
            total += dot(a + b, vec4(1));
            stage[line + (sharer * OWN_QUADS + i) / 2] = pack_halves(a, b);
        }
        [[unroll]] for (int i = 0; i < 4 / SHARERS; ++i) {
            stage[line + TILE_KEYS / 8 + i * SHARERS + sharer] = uvec4(floatBitsToUint(divisor));
        }
        TEAM_BARRIER;

        Sums divisors;
        LOAD_SUMS(divisors, area + TILE_KEYS / 8, SCORE_LINE);
        [[unroll]] for (int part = 0; part < VALUE_PARTS; ++part) {
            DIVIDE(sums[part], divisors);
        }
        [[unroll]] for (int i = 0; i < BLOCK_PARTS; ++i) {
            Left weights;
            LOAD_LEFT(weights, area + 2 * i, SCORE_LINE);
            [[unroll]] for (int part = 0; part < VALUE_PARTS; ++part) {
                Right values;
                LOAD_RIGHT_BY_ROWS(values, FIRST_VALUE + i * 16 * VALUE_LINE + 2 * part, VALUE_LINE);
                MULTIPLY_ADD(sums[part], weights, values);
            }
        }
    }

    exchange[row_in_exchange + 16 * sharer] = total;
    TEAM_BARRIER;
    [[unroll]] for (int part = 0; part < VALUE_PARTS; ++part) {
        STORE_SUMS(sums[part], area, SCORE_LINE);
        TEAM_BARRIER;
        [[unroll]] for (int turn = 0; turn < 64 / TEAM_SIZE; ++turn) {
            int i = turn * TEAM_SIZE + MEMBER % TEAM_SIZE;
            total = 0.0;
            [[unroll]] for (int j = 0; j < SHARERS; ++j) {
                total += exchange[TEAM * TEAM_SIZE + 16 * j + i / 4];
            }
            vec4 values = uintBitsToFloat(stage[area + i / 4 * SCORE_LINE + i % 4]);
            finish_query(first_query + TEAM * 16 + i / 4, part * 16 + i % 4 * 4, values / total);
        }
        TEAM_BARRIER;
    }
}
