#include "fuzz/engines/guest.hpp"

#include <map>

namespace ruins::harness {

const char* name_of(Entry entry) {
    constexpr std::array kNames{"ruins_play_steps", "ruins_play_many", "ruins_play"};
    return kNames[static_cast<int>(entry)];
}

Engine as_engine(const std::string& name, Guest guest) {
    const auto shared = std::make_shared<const Guest>(std::move(guest));
    const auto seats = std::make_shared<std::map<Entry, std::unique_ptr<Seat>>>();
    const auto play = [=](const GameBatch& batch, const Results& results) {
        const Entry entry = results.traces.empty() ? shared->fastest_entry() : Entry::kSteps;
        std::unique_ptr<Seat>& seat = (*seats)[entry];
        if (!seat) seat = shared->seat(entry);
        seat->restart(false);
        const Progress progress = seat->play(addresses_of(batch.games), results);
        if (progress.fault) throw GuestFailed(name, progress.answered, *progress.fault);
    };
    return {name, shared->file, play, {.tells_steps = shared->entries[0] == Entry::kSteps}, shared};
}

std::vector<const Game*> addresses_of(std::span<const Game> games) {
    std::vector<const Game*> addresses(games.size());
    std::ranges::transform(games, addresses.begin(), [](const Game& game) { return &game; });
    return addresses;
}

}  // namespace ruins::harness
