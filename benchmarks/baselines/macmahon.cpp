// Baseline: a plain backtracker for MacMahon's 24 triangles on the hexagon of side 2, with a border
// of the first colour. It goes round the outer ring and then the inner, and takes its pieces from
// lists of those that fit the known sides.
// Build: g++ -O3 -march=native macmahon.cpp -o macmahon
#include <algorithm>
#include <array>
#include <cstdio>
#include <map>
#include <vector>

using Three = std::array<int, 3>;  // clockwise
struct Turn { int bit; Three colours; };
const int ANY = 4;

std::vector<Turn> fitting[5][5][5];
std::vector<Three> cells;  // the numbers of their sides, where 0 is the border
int colour[31];

long count(size_t at, int used) {
    if (at == cells.size()) return 1;
    const auto [a, b, c] = cells[at];
    const Three known{colour[a], colour[b], colour[c]};
    long total = 0;
    for (const Turn& turn : fitting[known[0]][known[1]][known[2]]) {
        if (used & turn.bit) continue;
        colour[a] = turn.colours[0], colour[b] = turn.colours[1], colour[c] = turn.colours[2];
        total += count(at + 1, used | turn.bit);
    }
    colour[a] = known[0], colour[b] = known[1], colour[c] = known[2];
    return total;
}

int main() {
    std::map<Three, int> pieces;
    for (int code = 0; code < 64; code++) {
        const int a = code & 3, b = code >> 2 & 3, c = code >> 4;
        const Three least = std::min({Three{a, b, c}, Three{b, c, a}, Three{c, a, b}});
        const int bit = 1 << pieces.emplace(least, pieces.size()).first->second;
        for (int x : {a, ANY})
            for (int y : {b, ANY})
                for (int z : {c, ANY}) fitting[x][y][z].push_back({bit, {a, b, c}});
    }
    // Sides 1 to 18 cross the outer ring, 19 to 24 lie between the rings, and 25 to 30 are spokes.
    for (int n = 0; n < 18; n++) {
        const int before = 1 + n, after = 1 + (n + 1) % 18;
        cells.push_back(n % 3 == 1 ? Three{before, after, 19 + n / 3} : Three{before, 0, after});
    }
    for (int n = 0; n < 6; n++) cells.push_back({25 + n, 19 + n, 25 + (n + 1) % 6});
    std::fill(colour + 1, colour + 31, ANY);
    printf("%ld\n", count(0, 0));
}
