// A plain loop over random inputs.
#include <random>

#include "peer.hpp"

int main() {
    std::mt19937_64 random(std::stoul(race::setting("RACE_SEED")));
    std::uniform_int_distribution<std::size_t> size(race::kShortestInput, race::kLongestInput);
    std::array<std::uint64_t, race::kLongestInput / 8 + 1> words{};
    for (;;) {
        for (auto& word : words) word = random();
        race::try_input({reinterpret_cast<const std::uint8_t*>(words.data()), size(random)});
    }
}
