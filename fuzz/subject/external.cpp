#include "fuzz/subject/external.hpp"

#include <map>
#include <stdexcept>

namespace ruins::harness {

const char* name_of(Entry entry) {
    constexpr std::array kNames{"ruins_play_steps", "ruins_play_many", "ruins_play"};
    return kNames[static_cast<int>(entry)];
}

Engine as_engine(const std::string& name, External external) {
    struct Use {
        std::map<Entry, std::unique_ptr<Subject>> subjects;
        bool has_hung = false;
    };
    const auto shared = std::make_shared<const External>(std::move(external));
    const auto play = [=, use = std::make_shared<Use>()](const GameBatch& batch,
                                                         const Results& results) {
        const Entry entry = results.traces.empty() ? shared->fastest_entry() : Entry::kSteps;
        std::unique_ptr<Subject>& subject = use->subjects[entry];
        if (!subject) subject = shared->subject(entry);
        // Once it has failed so, the calls are a search for a smaller game.
        subject->restart(use->has_hung);
        const Progress progress = subject->play(addresses_of(batch.games), results);
        if (!progress.fault) return;
        use->has_hung |= progress.fault->kind == Fault::Kind::kTimeout;
        throw std::runtime_error(name + ' ' + progress.fault->what);
    };
    const bool tells_steps = shared->entries.front() == Entry::kSteps;
    return {name, shared->file, play, {.tells_steps = tells_steps, .plays_in_bulk = true}, shared};
}

Engine through(const Engine& external, Entry entry) {
    External narrowed = *external.external;
    narrowed.entries = {entry};
    return as_engine(external.name, std::move(narrowed));
}

std::vector<const Game*> addresses_of(std::span<const Game> games) {
    std::vector<const Game*> addresses(games.size());
    std::ranges::transform(games, addresses.begin(), [](const Game& game) { return &game; });
    return addresses;
}

}  // namespace ruins::harness
