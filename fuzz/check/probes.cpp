#include "fuzz/check/probes.hpp"

#include <map>
#include <sstream>

#include "fuzz/subject/engines.hpp"
#include "probes_text.hpp"

namespace ruins::check {
namespace {

using detail::kMoves;
using detail::kSquares;
using detail::rotated;
using harness::Bitboard;
using harness::Cells;
using harness::Members;
using harness::relics_on;
using Games = std::vector<Game>;

/// A line of probes.txt holds the name of a group, K, the board row by row, and the wall.
std::map<std::string, Games> read_probes() {
    std::map<std::string, Games> groups;
    std::istringstream text(kProbesText);
    std::string group;
    std::string board;
    std::string wall;
    for (Game game; text >> group >> game.turn_limit >> board >> wall; game = {}) {
        game.board = harness::board_of(board);
        for (const char digit : wall) game.wall[game.wall_size++] = digit - '0';
        groups[group].push_back(game);
    }
    return groups;
}

const Games& probes_named(const std::string& group) {
    static const std::map<std::string, Games> groups = read_probes();
    return groups.at(group);
}

/// The moves that are the one best way to `after`, each from a board without a relic.
std::uint32_t ways_to(const Bitboard& after) {
    std::uint32_t ranks = 0;
    for (int rank = 0; rank < kMoves; ++rank) {
        const Bitboard start = before_move(after, rank);
        if (relics_on(start) == 0 && detail::choose_move(start).best == 1U << rank)
            ranks |= 1U << rank;
    }
    return ranks;
}

}  // namespace

const Games& probes(Level level) {
    constexpr std::array kGroups{"moves", "relics", "waves", "choice", "ties", "turns", "stop"};
    static_assert(kGroups.size() == kLevels.size());
    return probes_named(kGroups[static_cast<int>(level)]);
}

Games more_tie_probes() { return probes_named("more-ties"); }

Bitboard before_move(const Bitboard& after, int rank) {
    return rotated(after, (2 - rank / kSquares) * kSquares + rank % kSquares);
}

detail::Choice first_choice(const Game& game) {
    return detail::choose_move(detail::to_bitboard(game.board));
}

std::vector<int> wave_sizes(const Game& probe) {
    std::vector<int> sizes;
    for (const detail::Step& step :
         harness::playthrough_of(probe, *harness::fastest_engine()).trace)
        if (!step.is_move()) sizes.push_back(harness::count_cells(step.vanished));
    return sizes;
}

Bitboard after_move(const Game& probe) {
    return rotated(detail::to_bitboard(probe.board), first_choice(probe).rank());
}

Game without_later_waves(Game probe) {
    // Three colours that touch no hole, taken in turn: six holes get no three of a kind.
    const Bitboard after = after_move(probe);
    const Cells holes = relics_on(after);
    std::vector<Piece> unused;
    for (Piece piece = 1; piece <= kColours; ++piece)
        if ((harness::cells_holding(after, piece) & (holes | harness::around(holes))) == 0)
            unused.push_back(piece);
    probe.wall_size = kProbeWall;
    for (int i = 0; i < kProbeWall; ++i) probe.wall[i] = unused.at(i % 3);
    return probe;
}

Games twins(const Game& probe) {
    const Bitboard after = after_move(probe);
    Games games;
    for (const int rank : Members{ways_to(after) & ~(1U << first_choice(probe).rank())}) {
        games.push_back(probe);
        games.back().board = detail::to_board(before_move(after, rank));
    }
    return games;
}

}  // namespace ruins::check
