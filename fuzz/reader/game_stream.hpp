// Plays all the games of a text, a chunk at a time, in constant memory.
#pragma once

#include "fuzz/engines/engines.hpp"
#include "fuzz/reader/reader.hpp"

namespace ruins::harness {

struct Chunk {
    struct Origin {
        std::int64_t line;
        bool exact;
    };

    std::span<const Game> games;
    std::span<const Outcome> outcomes;
    std::span<const Origin> origins;
};

class BulkPlayer {
  public:
    /// Without an `engine`, each chunk gets the fastest for its size.
    explicit BulkPlayer(const Engine* engine, std::size_t chunk_size = 1024);

    /// If the text has an error, the games before it still reach `take` before it is thrown.
    void play(GameReader& reader, const std::function<void(const Chunk&)>& take);

  private:
    Chunk play_chunk(std::size_t count);

    const Engine* engine_;
    std::vector<Game> games_;
    std::vector<Outcome> outcomes_;
    std::vector<Chunk::Origin> origins_;
    detail::PackedGames packed_;
};

}  // namespace ruins::harness
