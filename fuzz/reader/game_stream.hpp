// The games of several files as one stream, a chunk at a time, in constant memory.
#pragma once

#include "fuzz/reader/reader.hpp"
#include "fuzz/subject/engines.hpp"

namespace ruins::harness {

class GameStream {
  public:
    using Open = std::function<GameReader(const std::string& path)>;

    GameStream(std::vector<std::string> paths, Open open)
        : paths_(std::move(paths)), open_(std::move(open)) {}

    /// Returns how many games it put into `room`. Fewer than fit means the end, or an error.
    std::size_t fill(std::span<Game> room);

    /// A chunk of one game. False at the end, and an error is thrown at once.
    bool next(Game& game) {
        if (fill({&game, 1}) == 0 && error_) std::rethrow_exception(error_);
        return !origins_.empty();
    }

    /// What ended the stream early, for the caller to throw once it has dealt with the games.
    std::exception_ptr error() const { return error_; }

    /// Hands each chunk of games to `take` with their outcomes, then throws any error.
    using Take = std::function<void(std::span<const Game>, std::span<const Outcome>)>;
    void play(Subject& engine, const detail::InstructionSet& set, std::size_t chunk_size,
              const Take& take);

    /// Of a game in the last chunk.
    std::string place(std::size_t game) const;
    std::string_view flaw(std::size_t game) const { return origins_[game].flaw; }

  private:
    struct Origin {
        std::size_t file;
        std::int64_t line;
        std::string_view flaw;
    };

    std::vector<std::string> paths_;
    Open open_;
    std::vector<std::string> names_;  // Of the files opened so far.
    std::optional<GameReader> reader_;
    std::vector<Origin> origins_;
    std::exception_ptr error_;
};

}  // namespace ruins::harness
