// A convolution's sums on cooperative matrices. Teams form a grid, and each keeps TEAM_ROWS x TEAM_COLUMNS matrices.

#include "nn/matrices.glsl"

const int TEAMS_ACROSS = TILE_OUTPUTS / 16 / TEAM_COLUMNS;
#define TEAM_TOP (TEAM / TEAMS_ACROSS * TEAM_ROWS)
#define TEAM_LEFT (TEAM % TEAMS_ACROSS * TEAM_COLUMNS)

Sums sums[TEAM_ROWS][TEAM_COLUMNS];

void clear_sums() {
    [[unroll]] for (int i = 0; i < TEAM_ROWS * TEAM_COLUMNS; ++i) {
        CLEAR(sums[i / TEAM_COLUMNS][i % TEAM_COLUMNS]);
    }
}

// Defined by the including file: the column, the row and the image of a pixel of the tile.
ivec3 pixel_of_sums(int matrix, int row);

// Which invocation holds which sum is the driver's secret, so they go through `stage` to get to the epilogue.
void finish_all_sums(int first_output, int end_image) {
    // An invocation keeps to the same channels in each row, so that it reads their biases once.
    const int AT_ONCE = TEAM_COLUMNS % 2 == 0 ? 2 : 1;
    const int QUADS = 4 * AT_ONCE;
    const int TURNS = 16 * QUADS / TEAM_SIZE;
    // Two spare elements put the rows that are stored together in different banks.
    const int SUMS_LINE = QUADS + 2;
    int area = TEAM * 16 * SUMS_LINE;
    int quad = int(uint(MEMBER) % QUADS);
    int top = int(uint(MEMBER) % TEAM_SIZE / QUADS);
    float unit = intBitsToFloat(COUNT(6)); // of the weights
    barrier();
    [[unroll]] for (int part = 0; part < TEAM_ROWS * TEAM_COLUMNS / AT_ONCE; ++part) {
        int row = part % TEAM_ROWS;
        int column = part / TEAM_ROWS * AT_ONCE;
        [[unroll]] for (int i = 0; i < AT_ONCE; ++i) {
            STORE_SUMS(sums[row][column + i], area + i * 4, SUMS_LINE);
        }
        TEAM_BARRIER;
        [[unroll]] for (int turn = 0; turn < TURNS; ++turn) {
            int y = turn * (TEAM_SIZE / QUADS) + top;
            finish_at(uintBitsToFloat(stage[area + y * SUMS_LINE + quad]) * unit, pixel_of_sums(TEAM_TOP + row, y),
                      first_output + (TEAM_LEFT + column) * 16 + quad * 4, end_image);
        }
        TEAM_BARRIER;
    }
    report_faults();
}
