// Finds a small set of boards that exposes every stuck-at fault of the move circuit, except those
// that Z3 shows to be harmless. Each is written as a game of one turn with no wall.
//
//     ruins-find-gate-boards FILE
#include <fmt/format.h>
#include <ruins/solver.hpp>

#include "fuzz/base/errors.hpp"
#include "fuzz/games/construction.hpp"
#include "fuzz/os/files.hpp"
#include "fuzz/os/terminal.hpp"
#include "props/tools/gate_faults.hpp"

namespace {

using namespace ruins;
using namespace harness;
using props::Fault;

/// The faults that random boards miss need high scores, from two moves at once. So this walks among
/// boards towards a high score for one move, and a score close to that for another.
std::vector<Board> hill_climb(Random& random) {
    constexpr int kSteps = 4000;
    constexpr int kStepsApart = 125;
    const bool quiet = !random.one_in(4);
    const int colours = random.between(2, 5);
    const int first = random.below(detail::kMoves);
    const int second = random.below(detail::kMoves);
    const auto merit = [&](const Bitboard& board) {
        const int a = count_cells(relics_on(detail::rotated(board, first)));
        const int b = count_cells(relics_on(detail::rotated(board, second)));
        const int ahead = detail::choose_move(board).score - a;
        return a + b - ahead - (quiet ? 2 * count_cells(relics_on(board)) : 0);
    };
    std::vector<Board> passed;
    Bitboard board = scattered({}, detail::kAllCells, random, colours);
    int reached = merit(board);
    for (int step = 1; step <= kSteps; ++step) {
        const Cells one = only(random.below(detail::kCells));
        const Cells another = only(random.below(detail::kCells));
        const Bitboard next = scattered(board, one | another, random, colours);
        if (const int found = merit(next); found + std::countr_zero(random.bits()) >= reached) {
            board = next;
            reached = found;
        }
        if (step % kStepsApart == 0) passed.push_back(detail::to_board(board));
    }
    return passed;
}

/// Greedy set cover: takes from `faults` all that `boards` expose, and returns the boards needed.
std::vector<Board> cover(const props::MoveCircuit& circuit, std::vector<Fault>& faults,
                         std::span<const Board> boards) {
    std::vector<std::vector<int>> exposed = exposures(circuit, faults, boards);
    std::vector<bool> is_covered(faults.size());
    std::vector<Board> needed;
    for (;;) {
        const auto best = std::ranges::max_element(exposed, {}, std::ranges::size);
        if (best->empty()) break;
        // The lists are brought up to date only when they lead.
        if (std::erase_if(*best, [&](int place) { return is_covered[place]; }) > 0) continue;
        for (const int place : std::exchange(*best, {})) is_covered[place] = true;
        needed.push_back(boards[best - exposed.begin()]);
    }
    std::vector<Fault> left;
    for (std::size_t place = 0; place < faults.size(); ++place)
        if (!is_covered[place]) left.push_back(faults[place]);
    faults = std::move(left);
    return needed;
}

std::vector<Board> find_boards(const props::MoveCircuit& circuit) {
    // Z3 needs seconds for a board that a climb finds in milliseconds, so it is asked last.
    constexpr int kRoundsInVain = 100;
    constexpr std::size_t kBoardsInRound = 1024;
    Random random(1);
    std::vector<Fault> open = circuit.faults;
    std::vector<Board> found;
    for (int in_vain = 0; in_vain < kRoundsInVain;) {
        std::vector<Board> boards;
        while (boards.size() < kBoardsInRound)
            std::ranges::copy(hill_climb(random), std::back_inserter(boards));
        const std::vector<Board> useful = cover(circuit, open, boards);
        found.insert(found.end(), useful.begin(), useful.end());
        in_vain = useful.empty() ? in_vain + 1 : 0;
        os::show_progress(fmt::format("{} faults left", open.size()));
    }
    props::FaultProver prover(circuit);
    while (!open.empty()) {
        const Fault fault = open.back();
        const std::optional<Board> board = prover.board_exposing(fault);
        open.pop_back();
        if (!board) continue;
        found.push_back(*board);
        open = unexposed(circuit, open, {&*board, 1});
    }
    open = circuit.faults;
    return cover(circuit, open, found);
}

}  // namespace

int main(int count, char** arguments) try {
    if (count != 2) throw std::invalid_argument("usage: ruins-find-gate-boards FILE");
    os::prepare_directory(os::fs::absolute(arguments[1]).parent_path());
    const props::MoveCircuit circuit;
    const std::vector<Board> boards = find_boards(circuit);
    std::string text;
    for (const Board& board : boards) text += to_text(Game{.board = board});
    os::replace_file(arguments[1], text);
    const std::size_t harmless = unexposed(circuit, circuit.faults, boards).size();
    os::show_progress("");
    os::print(fmt::format("{} boards expose {} faults, and the other {} are harmless\n",
                          boards.size(), circuit.faults.size() - harmless, harmless));
} catch (const std::exception& error) {
    os::note(error.what());
    return kCouldNotDoTheJob;
}
