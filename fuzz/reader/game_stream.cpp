#include "fuzz/reader/game_stream.hpp"

namespace ruins::harness {

std::size_t GameStream::fill(std::span<Game> room) {
    origins_.clear();
    try {
        while (origins_.size() < room.size() && !error_) {
            if (reader_ && reader_->next(room[origins_.size()]))
                origins_.push_back({names_.size() - 1, reader_->line(), reader_->flaw()});
            else if (names_.size() < paths_.size())
                names_.push_back(reader_.emplace(open_(paths_[names_.size()])).name());
            else
                break;
        }
    } catch (const std::exception&) {
        error_ = std::current_exception();
    }
    return origins_.size();
}

void GameStream::play(Subject& engine, const detail::InstructionSet& set, std::size_t chunk_size,
                      const Take& take) {
    std::vector<Game> games(chunk_size);
    std::vector<Outcome> outcomes(chunk_size);
    detail::PackedGames packed;
    while (games.size() == chunk_size) {
        games.resize(fill(games));
        outcomes.resize(games.size());
        packed.assign(games, set);
        engine.play({games, packed.view()}, {outcomes}, {});
        take(games, outcomes);
    }
    if (error_) std::rethrow_exception(error_);
}

std::string GameStream::place(std::size_t game) const {
    return names_[origins_[game].file] + ':' + std::to_string(origins_[game].line);
}

}  // namespace ruins::harness
