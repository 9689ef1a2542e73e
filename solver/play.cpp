#include <ruins/solver.hpp>

#include <cstring>

#include "solver/bitboard/playable.hpp"
#include "solver/engines/engines.hpp"

namespace ruins {
namespace {

/// Outcomes in a fraction of their room: the first bytes of each, in as many blocks as it fills.
class HeldOutcomes {
  public:
    explicit HeldOutcomes(std::size_t count) { blocks_.reserve(count); }

    void add(std::span<const Outcome> outcomes) {
        for (const Outcome& outcome : outcomes)
            for (std::size_t at = 0; at < used_bytes(outcome); at += sizeof(Block))
                std::memcpy(&blocks_.emplace_back(),
                            reinterpret_cast<const std::byte*>(&outcome) + within(at),
                            sizeof(Block));
    }

    void release(std::span<Outcome> outcomes) const {
        constexpr std::ptrdiff_t kAhead = 16;
        const Block* block = blocks_.data();
        for (Outcome& outcome : outcomes) {
            if (&outcomes.back() - &outcome >= kAhead) detail::prefetch((&outcome)[kAhead]);
            for (std::size_t at = 0; at == 0 || at < used_bytes(outcome); at += sizeof(Block))
                std::memcpy(reinterpret_cast<std::byte*>(&outcome) + within(at), block++,
                            sizeof(Block));
        }
    }

  private:
    using Block = std::array<std::byte, 32>;

    static std::size_t used_bytes(const Outcome& outcome) {
        return offsetof(Outcome, scores) + outcome.turn_scores().size_bytes();
    }
    static std::size_t within(std::size_t at) {
        return std::min(at, sizeof(Outcome) - sizeof(Block));
    }

    std::vector<Block> blocks_;
};

}  // namespace

Outcome play(const Game& game) { return detail::play_one(game, detail::best_instruction_set()); }

Outcome detail::play_one(const Game& game, const InstructionSet& set) {
    if (!is_playable(game)) refuse_unplayable();
    Outcome outcome;
    play_simd(PackedSingle(game).view(), {{&outcome, 1}}, set);
    return outcome;
}

void play(std::span<const Game> games, std::span<Outcome> outcomes) {
    detail::play_many(games, outcomes, detail::best_instruction_set());
}

void detail::play_many(std::span<const Game> games, std::span<Outcome> outcomes,
                       const InstructionSet& set) {
    // Enough games to keep the batch engine's rounds full, and few enough to stay in cache.
    constexpr std::size_t kChunk = 2048;

    if (games.size() != outcomes.size())
        throw std::invalid_argument("play needs one outcome for each game");
    // Games are read once, so a bad one may come to light in the last chunk. Until then, the
    // outcomes are held back.
    const std::size_t held_count = games.empty() ? 0 : (games.size() - 1) / kChunk * kChunk;
    std::vector<Outcome> scratch(std::min(held_count, kChunk));
    HeldOutcomes held(held_count);
    PackedGames packed;
    for (std::size_t first = 0; first < held_count; first += kChunk) {
        if (!packed.try_assign(games.subspan(first, kChunk), set)) refuse_unplayable();
        play_batch(packed.view(), {scratch}, set);
        held.add(scratch);
    }
    if (!packed.try_assign(games.subspan(held_count), set)) refuse_unplayable();
    play_fastest(packed.view(), {outcomes.subspan(held_count)}, set);
    held.release(outcomes.first(held_count));
}

}  // namespace ruins
