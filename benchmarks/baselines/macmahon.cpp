// Baseline: a plain backtracker for MacMahon's 24 triangles on the hexagon of side 2, with a border
// of the first colour. It fills the rows in turn, from lists of the pieces that fit the known sides.
// Build: g++ -O3 -march=native macmahon.cpp -o macmahon
#include <algorithm>
#include <array>
#include <cstdio>
#include <map>
#include <vector>

struct Turn { int bit, right, level; };  // its piece, and the colours of its right and level sides
struct Cell { bool is_up, is_first, is_last; int row, col; };

std::vector<Turn> fitting[2][4][5];  // [points up][left side][level side, or 4 for any]
std::vector<Cell> cells;
int below[5][7];  // [row][column] the colour on top of that row

long count(size_t at, int left, int used) {
    if (at == cells.size()) return 1;
    const Cell& cell = cells[at];
    const int level = !cell.is_up ? below[cell.row][cell.col] : cell.row == 3 ? 0 : 4;
    long total = 0;
    for (const Turn& turn : fitting[cell.is_up][cell.is_first ? 0 : left][level]) {
        if (used & turn.bit || (cell.is_last && turn.right)) continue;
        if (cell.is_up) below[cell.row + 1][cell.col] = turn.level;
        total += count(at + 1, turn.right, used | turn.bit);
    }
    return total;
}

int main() {
    std::map<std::array<int, 3>, int> pieces;
    for (int code = 0; code < 64; code++) {
        const int a = code & 3, b = code >> 2 & 3, c = code >> 4;  // clockwise from the level side
        const auto least = std::min({std::array{a, b, c}, std::array{b, c, a}, std::array{c, a, b}});
        const int bit = 1 << pieces.emplace(least, pieces.size()).first->second;
        for (int level : {a, 4}) {
            fitting[0][c][level].push_back({bit, b, a});
            fitting[1][b][level].push_back({bit, c, a});
        }
    }
    for (int row = 0; row < 4; row++) {
        const int first = row == 0 || row == 3;
        for (int col = first; col < 7 - first; col++)
            cells.push_back({(row + col) % 2 == 1, col == first, col == 6 - first, row, col});
    }
    printf("%ld\n", count(0, 0, 0));
}
