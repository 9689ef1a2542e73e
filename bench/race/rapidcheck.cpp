// One property over RapidCheck's own generators. It draws words, as each draw is costly.
#include <rapidcheck.h>

#include "peer.hpp"

int main() {
    const auto property = [] {
        // Unless resized, numbers are small for most of a run.
        const auto size = *rc::gen::resize(
            100, rc::gen::inRange<std::size_t>(race::kShortestInput, race::kLongestInput + 1));
        const auto words = *rc::gen::container<std::vector<std::uint64_t>>(
            size / 8 + 1, rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()));
        race::try_input({reinterpret_cast<const std::uint8_t*>(words.data()), size});
    };
    // It reserves memory for every test of a run, so there are many runs.
    rc::detail::TestParams parameters;
    parameters.maxSuccess = 100'000;
    for (parameters.seed = std::stoul(race::setting("RACE_SEED")) << 32;; ++parameters.seed)
        rc::detail::checkTestable(property, rc::detail::TestMetadata{}, parameters);
}
