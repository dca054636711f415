// Baseline: a broken-profile DP for each of three models on a square board, modulo 10^9+7.
// A profile is the last cells' states, newest highest, and only those that are reached are kept.
// Build: g++ -O3 -march=native marks.cpp -o marks
// Run:   ./marks hard|ice|colourings SIDE
#include <cstdio>
#include <cstdlib>
#include <string>

#include "run.h"

Run ways{{0}, {1}, 1}, after, part, spare;

// Of the profiles whose `tested` bits equal `wanted`, drop the lowest bits and put `top` above.
void branch(uint64_t tested, uint64_t wanted, uint64_t top, int bits) {
    part.select(ways, tested, wanted, top, bits);
    spare.merge(after, part);
    std::swap(after, spare);
}

void hard_cell(int side, int col) {
    const uint64_t left = col ? uint64_t(1) << (side - 1) : 0;
    branch(1, 0, 0, 1);
    branch(1, 1, 0, 1);
    branch(1 | left, 0, uint64_t(1) << side, 1);
}

// Two bits a cell, where 0 is above the board.
void colouring_cell(int side, int row, int col) {
    const int last = 2 * (side - 1);
    for (uint64_t colour = 1; colour < 4; colour++)
        for (uint64_t above = row ? 1 : 0; above < (row ? 4 : 1); above++)
            for (uint64_t left = col ? 1 : 0; left < (col ? 4 : 1); left++)
                if (colour != above && colour != left)
                    branch(3 | uint64_t(col ? 3 : 0) << last, above | left << last, colour << 2 * side, 2);
}

// The lowest bit is the side above, and the highest the side to the left. Paths enter at the top
// and leave to the right.
void ice_cell(int side, int col) {
    const uint64_t left = uint64_t(1) << side;
    for (uint64_t entering : {uint64_t(0), uint64_t(1), left, left | 1})
        for (uint64_t leaving : {0, 1, 2, 3}) {
            const bool is_last = col == side - 1;
            if (__builtin_popcountll(entering) != __builtin_popcountll(leaving) || (is_last && leaving < 2)) continue;
            part.select(ways, left | 1, entering, 0, 1);
            const uint64_t flipped = ((entering >> side) ^ (is_last ? leaving & 1 : leaving)) << (side - 1);
            for (size_t i = 0; i < part.size; i++) part.profiles[i] ^= flipped;
            spare.merge(after, part);
            std::swap(after, spare);
        }
}

int main(int, char** argv) {
    const std::string model = argv[1];
    const int side = atoi(argv[2]);
    if (model == "ice") ways.profiles[0] = (uint64_t(1) << side) - 1;
    for (int row = 0; row < side; row++)
        for (int col = 0; col < side; col++) {
            after.size = 0;
            if (model == "hard") hard_cell(side, col);
            else if (model == "ice") ice_cell(side, col);
            else colouring_cell(side, row, col);
            std::swap(ways, after);
        }
    uint64_t total = 0;
    for (size_t i = 0; i < ways.size; i++) total += ways.counts[i];
    printf("%u\n", unsigned(total % modulus));
}
