// Laws that need no oracle. Each must hold for every engine by itself.
#include <gtest/gtest.h>

#include <numeric>

#include "fuzz/games/construction.hpp"
#include "fuzz/games/generator.hpp"
#include "fuzz/games/shrinker.hpp"
#include "props/support/arbitrary.hpp"
#include "reference/dfs_board.hpp"

namespace ruins::props {
namespace {

using harness::Engine;

void for_every_engine(const std::function<void(const Game&, const Engine&)>& law) {
    for_all(playable_games(), [&](const Game& game) {
        for (const Engine& engine : engines()) {
            RC_LOG() << engine.name << '\n';
            law(game, engine);
        }
    });
}

std::vector<int> scores_of(const Outcome& outcome) {
    return {outcome.turn_scores().begin(), outcome.turn_scores().end()};
}

TEST(Law, RenamingTheColoursChangesNothing) {
    for_every_engine([](const Game& game, const Engine& engine) {
        std::array<Piece, kColours + 1> name{};
        std::iota(name.begin(), name.end(), 0);
        for (int piece = 2; piece <= kColours; ++piece)
            std::swap(name[piece], name[*between(1, piece)]);
        Game renamed = game;
        for (auto& row : renamed.board)
            for (Piece& piece : row) piece = name[piece];
        for (Piece& piece : renamed.wall) piece = name[piece];
        RC_ASSERT(outcome_of(renamed, engine) == outcome_of(game, engine));
    });
}

TEST(Law, ASmallerKGivesAPrefix) {
    for_every_engine([](const Game& game, const Engine& engine) {
        Game shorter = game;
        shorter.turn_limit = *between(1, game.turn_limit);
        std::vector<int> prefix = scores_of(outcome_of(game, engine));
        prefix.resize(std::min<std::size_t>(prefix.size(), shorter.turn_limit));
        RC_ASSERT(scores_of(outcome_of(shorter, engine)) == prefix);
    });
}

TEST(Law, ExtraWallChangesNothingUnlessItWasExhausted) {
    for_every_engine([](const Game& game, const Engine& engine) {
        const Outcome before = outcome_of(game, engine);
        Outcome after =
            outcome_of(harness::with_wall_size(game, *between(game.wall_size, kMaxWall)), engine);
        if (before.ending == Ending::kWallExhausted) {
            RC_ASSERT(after.turns >= before.turns);
            after = {before.turns, before.ending, after.scores};
        }
        RC_ASSERT(after == before);
    });
}

TEST(Law, WhatLiesPastTheWallChangesNothing) {
    for_every_engine([](const Game& game, const Engine& engine) {
        Game littered = game;
        std::fill(littered.wall.begin() + game.wall_size, littered.wall.end(), *between(0, 255));
        RC_ASSERT(outcome_of(littered, engine) == outcome_of(game, engine));
    });
}

/// The last step of each finished turn.
std::vector<harness::Step> turn_ends(const harness::Playthrough& played) {
    std::vector<harness::Step> ends;
    for (const harness::Step& step : played.trace) {
        if (step.is_move()) ends.emplace_back();
        ends.back() = step;
    }
    ends.resize(played.outcome.turns);
    return ends;
}

TEST(Law, ScoresSumToThePiecesUsed) {
    for_every_engine([](const Game& game, const Engine& engine) {
        const harness::Playthrough played = playthrough_of(game, engine);
        const auto ends = turn_ends(played);
        RC_ASSERT(harness::pieces_used(played.outcome) ==
                  (ends.empty() ? 0 : ends.back().wall_used));
    });
}

TEST(Law, NoRelicIsLeftAfterATurn) {
    for_every_engine([](const Game& game, const Engine& engine) {
        for (const harness::Step& end : turn_ends(playthrough_of(game, engine)))
            RC_ASSERT(reference::find_relics(detail::to_board(end.board)).empty());
    });
}

TEST(Law, FourQuarterTurnsAreTheIdentity) {
    for_all(playable_games(), [](const Game& game) {
        const int rank = *between(0, 8);
        Board naive = game.board;
        detail::Bitboard bits = detail::to_bitboard(game.board);
        for (int turn = 0; turn < 4; ++turn) {
            naive = reference::rotated(naive, detail::move_of_rank(rank));
            bits = detail::rotated(bits, rank);
            RC_ASSERT(detail::to_board(bits) == naive);
        }
        RC_ASSERT(naive == game.board);
    });
}

TEST(Law, AGameResumedFromAnyTurnGivesTheRest) {
    for_all(playable_games(), [](const Game& game) {
        const std::vector<Game> starts = harness::resumptions(game);
        const int last = std::min(play(game).turns, game.turn_limit - 1);
        RC_ASSERT(std::ssize(starts) == last + 1);
        RC_ASSERT(starts.front() == game);
        if (last == 0) return;
        const int turns_done = *between(1, last);
        for (const Engine& engine : engines()) {
            const Outcome whole = outcome_of(game, engine);
            const Outcome rest = outcome_of(starts[turns_done], engine);
            RC_ASSERT(
                std::ranges::equal(rest.turn_scores(), whole.turn_scores().subspan(turns_done)));
            RC_ASSERT(rest.ending == whole.ending);
        }
    });
}

TEST(Law, PlaceInABatchAndItsSizeDoNotMatter) {
    const std::vector<Game> company = harness::Generator(6, harness::kMix, true).first(600);
    for_all(playable_games(), [&](const Game& game) {
        std::vector<Game> games(company.begin(), company.begin() + *between(1, 600));
        const int place = *between(0, static_cast<int>(games.size()) - 1);
        games[place] = game;
        detail::PackedGames packed;
        packed.assign(games);
        for (const Engine& engine : engines()) {
            if (!engine.can.plays_packed) continue;
            std::vector<Outcome> outcomes(games.size());
            engine.play({games, packed.view()}, {outcomes});
            RC_ASSERT(outcomes[place] == outcome_of(game, engine));
        }
    });
}

TEST(Law, PrintThenParseIsTheIdentity) {
    for_all(playable_games(), [](const Game& game) { RC_ASSERT(parse(to_text(game)) == game); });
}

TEST(Law, EveryGeneratedGameIsLegal) {
    for_all(legal_games(), [](const Game& game) {
        RC_ASSERT(harness::is_legal(game));
        RC_ASSERT(reference::find_relics(game.board).empty());
    });
}

TEST(Law, AShrunkGameIsLegalAndStillFails) {
    for_all(legal_games(), [](const Game& game) {
        // Any property of a game can stand for a failure. This one is quick to test.
        const Outcome outcome = play(game);
        const int score = outcome.scores[*between(0, outcome.turns - 1)];
        const auto fails = [&](const Game& g) {
            return std::ranges::count(scores_of(play(g)), score) > 0;
        };
        const Game shrunk = harness::shrink(game, fails, harness::Polish::kNone);
        RC_ASSERT(harness::is_legal(shrunk));
        RC_ASSERT(fails(shrunk));
        RC_ASSERT(shrunk.turn_limit == 1);
        RC_ASSERT(shrunk.wall_size == std::max(score, harness::kMinLegalWall));
    });
}

}  // namespace
}  // namespace ruins::props
