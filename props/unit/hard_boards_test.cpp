// The default games must expose a solver that cuts corners on large moves.
#include "fuzz/games/hard_boards.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <ranges>

#include "fuzz/compare/agreement.hpp"
#include "fuzz/games/builder.hpp"
#include "fuzz/subject/walk.hpp"

namespace ruins::harness {
namespace {

using detail::kMoves;
using Scores = std::array<int, kMoves>;

Scores scores_of_moves(const Bitboard& board) {
    const auto keys = detail::keys_of_moves(board);
    Scores scores;
    for (int rank = 0; rank < kMoves; ++rank) scores[rank] = score_of_rank(keys, rank);
    return scores;
}

/// A turn whose best move is large, and for each move, whether making it would change the answer.
struct HardTurn {
    bool is_first;
    Scores scores;
    std::bitset<kMoves> shows;
};

constexpr int kLarge = 12;

std::vector<HardTurn> hard_turns(std::uint64_t seed) {
    std::vector<HardTurn> turns;
    for (const Game& game : Generator(seed).first(kDefaultGames)) {
        const Playthrough played = playthrough_of(game, *fastest_engine());
        walk(detail::to_bitboard(game.board), played.trace,
             [&](const Moment& now, const Step& step) {
                 if (!step.is_move() || detail::choose_move(now.board).score < kLarge) return;
                 HardTurn& turn = turns.emplace_back(now.turn == 1, scores_of_moves(now.board));
                 for (int rank = 0; rank < kMoves; ++rank) {
                     const Chain chain(now.board, rank, game, step.wall_used);
                     turn.shows[rank] = !chain.ran_off_the_wall &&
                                        chain.score != played.outcome.scores[now.turn - 1];
                 }
             });
    }
    return turns;
}

int first_best(const Scores& scores) {
    return static_cast<int>(std::ranges::max_element(scores) - scores.begin());
}

using Shortcuts = std::map<std::string, std::function<int(Scores)>>;

void add_shortcuts_at(int limit, Shortcuts& all) {
    const auto add = [&](std::string_view name, auto choose) {
        all[fmt::format("{} {}", name, limit)] = choose;
    };
    add("stop at the first move of", [=](Scores scores) {
        for (int& score : scores) score = std::min(score, limit);
        return first_best(scores);
    });
    add("stop at a move of exactly", [=](Scores scores) {
        const auto met = std::ranges::find(scores, limit) - scores.begin();
        std::fill(scores.begin() + std::min<int>(met + 1, kMoves), scores.end(), 0);
        return first_best(scores);
    });
    add("going backwards, stop at", [=](const Scores& scores) {
        for (int rank = kMoves - 1; rank >= 0; --rank)
            if (scores[rank] >= limit) return rank;
        return first_best(scores);
    });
    add("take the last of a tie from", [=](const Scores& scores) {
        const auto last = std::ranges::max_element(scores | std::views::reverse);
        return *last < limit ? first_best(scores) : static_cast<int>(scores.rend() - last) - 1;
    });
    add("ask for a lead of two from", [=](const Scores& scores) {
        int best = 0;
        for (int rank = 1; rank < kMoves; ++rank)
            if (scores[rank] > scores[best] + static_cast<int>(scores[best] >= limit)) best = rank;
        return best;
    });
    add("try no further angle after", [=](Scores scores) {
        for (int end = detail::kSquares; end < kMoves; end += detail::kSquares)
            if (*std::max_element(scores.begin(), scores.begin() + end) >= limit)
                std::fill(scores.begin() + end, scores.end(), 0);
        return first_best(scores);
    });
}

Shortcuts shortcuts() {
    Shortcuts all;
    // No board is known on which a move of 23 is beaten.
    for (int limit = kLarge; limit <= 22; ++limit) add_shortcuts_at(limit, all);
    for (int rank = 0; rank < kMoves; ++rank) {
        all[fmt::format("lose the largest score of move {}", rank)] = [=](Scores scores) {
            if (scores[rank] >= largest_score(rank)) scores[rank] = 0;
            return first_best(scores);
        };
        all[fmt::format("cap move {} at 16", rank)] = [=](Scores scores) {
            scores[rank] = std::min(scores[rank], 16);
            return first_best(scores);
        };
    }
    return all;
}

TEST(HardBoards, TheDefaultGamesExposeEveryShortcutOnFirstAndLaterTurns) {
    for (const std::uint64_t seed : {1, 2, 3}) {
        const std::vector<HardTurn> turns = hard_turns(seed);
        for (const auto& [name, choose] : shortcuts()) {
            std::array<int, 2> exposed{};
            for (const HardTurn& turn : turns)
                exposed[turn.is_first ? 0 : 1] += turn.shows[choose(turn.scores)] ? 1 : 0;
            // One that concerns a single move has a 27th of the chances.
            const bool any_turn = name.starts_with("cap move");
            EXPECT_GT(any_turn ? exposed[0] + exposed[1] : std::ranges::min(exposed), 0)
                << name << ", seed " << seed << ": " << exposed[0] << " on turn 1";
        }
    }
}

TEST(HardBoards, TheDefaultGamesReachEverySituation) {
    for (const std::uint64_t seed : {1, 2, 3}) {
        const Census census =
            run_agreement({{fastest_engine()}, generated_feed(Generator(seed), {kDefaultGames})})
                .tally.census;
        for (int situation = 0; situation < kLegalSituations; ++situation)
            EXPECT_GT(census[situation], 0U) << situation_name(situation) << ", seed " << seed;
    }
}

TEST(HardBoards, ReflectionsAreEightBoardsWithTheSameScores) {
    Random random(1);
    const Bitboard board = hard_board_for(Goal::kRival, random);
    std::set<Bitboard> images;
    for (int symmetry = 0; symmetry < kSymmetries; ++symmetry) {
        images.insert(reflected(board, symmetry));
        EXPECT_TRUE(std::ranges::is_permutation(scores_of_moves(reflected(board, symmetry)),
                                                scores_of_moves(board)));
    }
    EXPECT_EQ(images.size(), 8U);
}

TEST(Generator, GivesUpWhereItWouldHang) {
    const Profile hopeless{"", 1, "",
                           [](Random&) { return Recipe{.turn_limit = 1, .wall_size = 0}; },
                           [](const Game&, int) { return false; }};
    Game game;
    Random random(1);
    EXPECT_THROW(hopeless.make(game, random), std::logic_error);
    EXPECT_THROW(quiet_board(random, 1), std::logic_error);
}

}  // namespace
}  // namespace ruins::harness
