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

// Ice reaches about a sixth of all profiles, so an array of them all is quicker.
uint32_t ice(int side) {
    std::vector<uint32_t> counts(size_t(2) << side), next(counts.size());
    counts[counts.size() - 1] = 1;  // bit `col` is the side on the left, and the next the one above
    for (int row = 0; row < side; row++) {
        for (int col = 0; col < side; col++)
            for (size_t high = 0; high < counts.size(); high += size_t(4) << col)
                for (size_t low = high; low < high + (size_t(1) << col); low++) {
                    uint32_t &left = counts[low + (size_t(1) << col)], &above = counts[low + (size_t(2) << col)];
                    const uint32_t sum = left + above;
                    left = above = std::min(sum, sum - modulus);
                }
        if (row == side - 1) break;
        for (size_t profile = 0; profile < counts.size() / 2; profile++) next[2 * profile + 1] = counts[profile];
        counts = next;
    }
    return counts[0];
}

int main(int, char** argv) {
    const std::string model = argv[1];
    const int side = atoi(argv[2]);
    if (model == "ice") return printf("%u\n", ice(side)) < 0;
    for (int row = 0; row < side; row++)
        for (int col = 0; col < side; col++) {
            after.size = 0;
            model == "hard" ? hard_cell(side, col) : colouring_cell(side, row, col);
            std::swap(ways, after);
        }
    uint64_t total = 0;
    for (size_t i = 0; i < ways.size; i++) total += ways.counts[i];
    printf("%u\n", unsigned(total % modulus));
}
