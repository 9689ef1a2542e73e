#include "fuzz/reader/game_stream.hpp"

#include "solver/engines/engines.hpp"

namespace ruins::harness {

BulkPlayer::BulkPlayer(const Engine* engine, std::size_t chunk_size)
    : engine_(engine), games_(chunk_size), outcomes_(chunk_size), origins_(chunk_size) {}

void BulkPlayer::play(GameReader& reader, const std::function<void(const Chunk&)>& take) {
    for (std::size_t count = games_.size(); count == games_.size();) {
        try {
            for (count = 0; count < games_.size() && reader.next(games_[count]); ++count)
                origins_[count] = {reader.line(), reader.exact()};
        } catch (...) {
            take(play_chunk(count));
            throw;
        }
        take(play_chunk(count));
    }
}

Chunk BulkPlayer::play_chunk(std::size_t count) {
    const auto games = std::span(games_).first(count);
    const auto outcomes = std::span(outcomes_).first(count);
    packed_.assign(games, chosen_target());
    if (engine_)
        engine_->play({games, packed_.view()}, {outcomes});
    else
        detail::play_fastest(packed_.view(), {outcomes}, chosen_target());
    return {games, outcomes, std::span(origins_).first(count)};
}

}  // namespace ruins::harness
