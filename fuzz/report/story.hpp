// A played game, arranged for telling: turn by turn, with the reason for each move.
#pragma once

#include <optional>

#include "fuzz/report/language.hpp"
#include "fuzz/subject/engines.hpp"
#include "solver/bitboard/geometry.hpp"

namespace ruins::report {

/// One picture: a board, some of its cells marked, and what it shows.
struct Scene {
    enum class Kind { kChoice, kWave, kRefill };

    Kind kind;
    Board board;
    detail::Cells marked;
    std::string caption;

    bool operator==(const Scene&) const = default;
};

struct Turn {
    /// The true first-wave score of each move, by rank.
    std::array<int, detail::kMoves> scores;
    std::optional<int> chosen;  ///< The rank of the move made; none on a dead turn.
    std::string reason;
    std::vector<Scene> scenes;  ///< The choice, then each wave and its refill.
    int collected = 0;
};

struct Story {
    std::vector<Turn> turns;
    Outcome outcome;
    std::string ending;
};

/// `game` as the dfs engine plays it by `rules`.
Story tell(const Game& game, Translator say, const reference::Rules& rules = {});

/// Why the rules make their first move, and how the move of rank `made` compares with it.
std::string explain_first_move(const Game& game, std::optional<int> made, Translator say);

/// One sentence on where `mistaken` play first leaves the `right` one; empty if it never does.
std::string first_departure(const Story& right, const Story& mistaken, Translator say);

/// "(3,2) by 90°"
std::string describe(detail::Move move, Translator say = kEnglish);

}  // namespace ruins::report
