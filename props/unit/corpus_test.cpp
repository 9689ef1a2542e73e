// Known answers, the traps, and what the generator reaches.
#include "props/support/corpus.hpp"

#include <gtest/gtest.h>

#include "fuzz/games/built_in.hpp"
#include "fuzz/games/construction.hpp"
#include "fuzz/games/generator.hpp"
#include "fuzz/subject/engines.hpp"
#include "props/support/arbitrary.hpp"
#include "props/tools/trap_goals.hpp"

namespace ruins::props {
namespace {

TEST(Corpus, EveryEngineGivesEveryKnownAnswer) {
    const std::vector<Case> cases = cases_in("");
    ASSERT_GT(cases.size(), 29U);
    for (const auto& [name, game, answer] : cases)
        for (const auto& engine : engines())
            EXPECT_EQ(to_text(outcome_of(game, *engine)), answer)
                << engine->id.name << " on " << name;
}

TEST(Corpus, TheTrapsExposeEveryEntryAndEverySituation) {
    const std::vector<Case> traps = cases_in("traps");
    EXPECT_LE(traps.size(), 40U);
    EXPECT_EQ(harness::built_in_games().size(), 2 + traps.size());
    Goals open = all_goals();
    for (const Case& trap : traps) {
        EXPECT_TRUE(harness::is_legal(trap.game)) << trap.name;
        open &= ~goals_met(trap.game);
    }
    EXPECT_EQ(describe(open), "") << "these have no trap; see docs/properties.md";
}

TEST(Corpus, EachEntryShowsOnTheGameThatExposedItInARealSolution) {
    int named = 0;
    for (const auto& [name, game, answer] : cases_in("mistakes")) {
        for (const reference::Mistake& mistake : reference::rule_mistakes()) {
            if (os::fs::path(name).stem() != mistake.name) continue;
            // The real solution may have had any form of the mistake.
            const auto shows = [&](const reference::Mistake& form) {
                return form.name.starts_with(mistake.name) &&
                       to_text(outcome_of(game, *harness::planted(form))) != answer;
            };
            EXPECT_TRUE(std::ranges::any_of(reference::rule_mistakes(), shows)) << name;
            ++named;
        }
    }
    EXPECT_EQ(named, 14);
}

TEST(Catalogue, NoTwoEntriesPlayAlike) {
    std::vector<Game> games = harness::Generator(7, "full").first(40);
    for (const Case& trap : cases_in("traps")) games.push_back(trap.game);
    std::map<std::string, std::string_view> by_answers;
    for (const reference::Mistake& mistake : reference::catalogue()) {
        std::string answers;
        for (const Game& game : games)
            answers += to_text(outcome_of(game, *harness::planted(mistake)));
        const auto [earlier, is_new] = by_answers.emplace(answers, mistake.name);
        EXPECT_TRUE(is_new) << mistake.name << " equals " << earlier->second;
    }
}

TEST(Generator, ThreeHundredGamesOfEachProfileReachEverySituation) {
    for (const std::uint64_t seed : {1, 2, 3}) {
        Goals open = ~(~Goals() << harness::kLegalSituations);
        for (const harness::Profile& profile : harness::profiles())
            for (const Game& game : harness::Generator(seed, profile.name).first(300))
                open &= ~situations_reached(game);
        EXPECT_EQ(describe(open), "") << "seed " << seed;
    }
}

TEST(Generator, FullGamesHaveTheLargestKAndM) {
    for (const Game& game : harness::Generator(1, "full").first(300)) {
        EXPECT_EQ(game.turn_limit, 10);
        EXPECT_EQ(game.wall_size, 300);
    }
}

TEST(Generator, UniformGamesUseEachPieceEquallyOften) {
    std::array<double, kColours + 1> counts{};
    double total = 0;
    for (const Game& game : harness::Generator(1, "uniform").first(2000)) {
        for (const Piece piece : game.wall_pieces()) ++counts[piece];
        total += game.wall_size;
    }
    for (int piece = 1; piece <= kColours; ++piece)
        EXPECT_NEAR(counts[piece] / total, 1.0 / kColours, 0.003);
}

TEST(Generator, EveryInstructionSetPutsThePiecesOnTheWallInRefillOrder) {
    Random random(1);
    for (const detail::InstructionSet& set : detail::runnable_instruction_sets()) {
        for (int draw = 0; draw < 200; ++draw) {
            const detail::Bitboard board = harness::scattered({}, detail::kAllCells, random);
            const detail::Cells cells = detail::kAllCells & (draw == 0 ? ~0U : random.bits());
            std::vector<Piece> expected;
            for (const int cell : detail::Members{cells})
                expected.push_back(detail::piece_at(board, cell));
            std::vector<Piece> wall(expected.size() + 7);
            harness::wall_copier(set)(wall.data(), board, cells);
            wall.resize(expected.size());
            EXPECT_EQ(wall, expected) << set.name;
        }
    }
}

TEST(Situations, TellRingsSnakesAndBlocksApart) {
    const auto shapes_on = [](const std::string& rows) {
        const Game game = parse("1 0\n" + rows);
        const detail::Bitboard board = detail::to_bitboard(game.board);
        const detail::Cells relics = harness::relics_on(board);
        const harness::Situations reached =
            harness::situations_in(game, {}, {{{}, relics, board, std::popcount(relics)}});
        return std::array{reached[harness::kRing], reached[harness::kSnake],
                          reached[harness::kBlock]};
    };
    EXPECT_EQ(shapes_on("1 1 1 2 3\n1 4 1 3 2\n1 1 1 2 3\n5 6 5 6 5\n6 5 6 5 6\n"),
              (std::array{true, false, false}));
    EXPECT_EQ(shapes_on("1 1 1 1 1\n2 3 2 3 1\n1 1 1 1 1\n1 2 3 2 3\n1 1 1 1 1\n"),
              (std::array{false, true, false}));
    EXPECT_EQ(shapes_on("1 1 1 2 3\n1 1 1 3 2\n1 1 1 2 3\n5 6 5 6 5\n6 5 6 5 6\n"),
              (std::array{false, false, true}));
    EXPECT_EQ(shapes_on("1 1 1 1 1\n1 3 2 3 2\n1 1 1 1 1\n1 2 3 2 3\n1 1 1 1 1\n"),
              (std::array{false, false, false}));
}

}  // namespace
}  // namespace ruins::props
