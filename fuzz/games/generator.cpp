#include "fuzz/games/generator.hpp"

#include "fuzz/base/named.hpp"

namespace ruins::harness {

Generator::Generator(std::uint64_t seed, std::string_view profile, bool playable)
    : seed_(seed), playable_(playable) {
    if (profile != kMix) {
        tickets_.push_back(&find_named(profiles(), profile, "profile"));
        return;
    }
    Random random(~seed);
    for (const Profile& each : profiles())
        tickets_.insert(tickets_.end(), each.weight * random.between(2, 6), &each);
}

void Generator::make(std::uint64_t index, Game& game) const {
    Random random(seed_, index);
    if (playable_ && random.one_in(3))
        make_illegal(game, random);
    else
        tickets_[random.below(static_cast<int>(tickets_.size()))]->make(game, random);
}

std::vector<Game> Generator::first(std::size_t count) const {
    std::vector<Game> games(count);
    for (std::size_t index = 0; index < count; ++index) make(index, games[index]);
    return games;
}

}  // namespace ruins::harness
