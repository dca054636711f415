// The plug DP as a contest programmer writes it: brackets in two bits each, and a hash table.
//
//     plug ROWS COLS loop|path [blank]
//
// It counts modulo 998244353. A path runs from the first cell to the last.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

using Profile = uint64_t;
constexpr uint32_t MODULUS = 998244353;
enum Plug { NONE, OPENS, CLOSES, FROM_START };

struct Table {
    std::vector<Profile> profiles;
    std::vector<uint32_t> counts;
    std::vector<int32_t> slots = std::vector<int32_t>(1 << 10, -1);

    size_t slot_of(Profile profile) const {
        size_t mask = slots.size() - 1, slot = profile * 0x9E3779B97F4A7C15 >> 32 & mask;
        while (slots[slot] >= 0 && profiles[slots[slot]] != profile) slot = (slot + 1) & mask;
        return slot;
    }

    void add(Profile profile, uint32_t count) {
        int32_t &index = slots[slot_of(profile)];
        if (index >= 0) {
            counts[index] = (counts[index] + count) % MODULUS;
            return;
        }
        index = profiles.size();
        profiles.push_back(profile);
        counts.push_back(count);
        if (2 * profiles.size() <= slots.size()) return;
        slots.assign(2 * slots.size(), -1);
        for (size_t at = 0; at < profiles.size(); at++) slots[slot_of(profiles[at])] = at;
    }

    void clear() {
        profiles.clear();
        counts.clear();
        slots.assign(slots.size(), -1);
    }
};

int plug_at(Profile profile, int place) { return profile >> 2 * place & 3; }

Profile with(Profile profile, int place, int plug) {
    return (profile & ~(Profile(3) << 2 * place)) | Profile(plug) << 2 * place;
}

// The place of the bracket that matches this one.
int mate(Profile profile, int place) {
    int step = plug_at(profile, place) == OPENS ? 1 : -1;
    for (int depth = 0;; place += step) {
        depth += (plug_at(profile, place) == OPENS) - (plug_at(profile, place) == CLOSES);
        if (!depth) return place;
    }
}

int main(int argc, char **argv) {
    int rows = atoi(argv[1]), cols = atoi(argv[2]);
    bool is_path = std::string(argv[3]) == "path", has_blanks = argc > 4;
    Table now, next;
    uint32_t total = 0;
    now.add(is_path ? FROM_START : NONE, 1);
    for (int row = 0; row < rows; row++) {
        for (int col = 0; col < cols; col++) {
            bool is_last = row == rows - 1 && col == cols - 1;
            bool may_go_down = row < rows - 1, may_go_right = col < cols - 1;
            int shift = may_go_right ? 0 : 2;  // into the next row
            for (size_t at = 0; at < now.profiles.size(); at++) {
                Profile profile = now.profiles[at];
                uint32_t count = now.counts[at];
                int left = plug_at(profile, col), up = plug_at(profile, col + 1);
                Profile rest = with(with(profile, col, NONE), col + 1, NONE);
                auto keep = [&](Profile after) { next.add(after << shift, count); };
                if (is_path && is_last) {
                    if (!rest && left + up == FROM_START && !(left && up)) total = (total + count) % MODULUS;
                } else if (!left && !up) {
                    if (has_blanks) keep(rest);
                    if (may_go_down && may_go_right) keep(with(with(rest, col, OPENS), col + 1, CLOSES));
                } else if (!left || !up) {
                    if (may_go_down) keep(with(rest, col, left + up));
                    if (may_go_right) keep(with(rest, col + 1, left + up));
                } else if (left == OPENS && up == CLOSES) {
                    if (!is_path && !rest && (has_blanks || is_last)) total = (total + count) % MODULUS;
                } else if (left == CLOSES && up == OPENS) {
                    keep(rest);
                } else if (left == FROM_START || (left == OPENS && up != FROM_START)) {
                    keep(with(rest, mate(profile, col + 1), left));
                } else {
                    keep(with(rest, mate(profile, col), up));
                }
            }
            std::swap(now, next);
            next.clear();
        }
    }
    printf("%u\n", total);
}
