// A sorted list of profiles with their counts, modulo 10^9+7. It is merged without branches, which is
// several times faster than a hash table.
#include <algorithm>
#include <cstdint>
#include <vector>

const uint32_t modulus = 1000000007;

struct Run {  // profiles in rising order, each with its count
    std::vector<uint64_t> profiles;
    std::vector<uint32_t> counts;
    size_t size = 0;

    void clear(size_t room) {
        if (profiles.size() <= room) profiles.resize(2 * room + 1), counts.resize(2 * room + 1);
        size = 0;
    }
    // The profiles of `from` whose `tested` bits equal `wanted`, with `added` set, shifted.
    void select(const Run& from, uint64_t tested, uint64_t wanted, uint64_t added, int shift) {
        clear(from.size);
        size_t n = 0;
        for (size_t i = 0; i < from.size; i++) {
            const uint64_t profile = from.profiles[i];
            profiles[n] = (profile | added) >> shift, counts[n] = from.counts[i];
            n += (profile & tested) == wanted;
        }
        size = n;
    }
    void merge(const Run& a, const Run& b) {
        clear(a.size + b.size);
        size_t i = 0, j = 0, n = 0;
        while (i < a.size && j < b.size) {
            const uint64_t x = a.profiles[i], y = b.profiles[j];
            const uint32_t left = x <= y, right = y <= x;
            const uint32_t sum = (a.counts[i] & -left) + (b.counts[j] & -right);
            profiles[n] = std::min(x, y), counts[n++] = std::min(sum, sum - modulus);
            i += left, j += right;
        }
        for (; i < a.size; i++) profiles[n] = a.profiles[i], counts[n++] = a.counts[i];
        for (; j < b.size; j++) profiles[n] = b.profiles[j], counts[n++] = b.counts[j];
        size = n;
    }
};
