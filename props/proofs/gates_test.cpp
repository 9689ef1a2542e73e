// The boards of corpus/gates expose every stuck-at fault of the move circuit that any board can.
#include <gtest/gtest.h>

#include "props/support/gate_boards.hpp"
#include "props/tools/gate_faults.hpp"
#include "solver/engines/engines.hpp"

namespace ruins::props {
namespace {

std::vector<Board> gate_boards() {
    std::vector<Board> boards;
    for (const Game& game : gate_games()) boards.push_back(game.board);
    return boards;
}

/// The first fault that `boards` leave unexposed though it is not harmless.
std::optional<Fault> first_survivor(const MoveCircuit& circuit, std::span<const Board> boards) {
    FaultProver prover(circuit);
    for (const Fault fault : unexposed(circuit, circuit.faults, boards)) {
        if (const std::optional<Board> board = prover.board_exposing(fault)) {
            EXPECT_TRUE(unexposed(circuit, {fault}, {&*board, 1}).empty())
                << "Z3 and the simulation differ on " << circuit.describe(fault);
            return fault;
        }
    }
    return std::nullopt;
}

TEST(Gates, EveryFaultIsExposedOrHarmless) {
    const MoveCircuit circuit;
    if (const auto survivor = first_survivor(circuit, gate_boards()))
        FAIL() << "No board exposes " << circuit.describe(*survivor) << ". Find new boards:\n"
               << ".build/release/bin/ruins-find-gate-boards corpus/gates/boards.txt";
}

TEST(Gates, TwinThatLacksTheLastBoard) {
    std::vector<Board> boards = gate_boards();
    boards.pop_back();
    EXPECT_TRUE(first_survivor(MoveCircuit(), boards));
}

/// Otherwise the faults would be those of some other circuit.
TEST(Gates, TheNetlistShowsWhatTheEngineShows) {
    using namespace detail;
    const MoveCircuit circuit;
    for (const Game& game : gate_games()) {
        Outcome outcome;
        Trace trace;
        play_batch(PackedSingle(game).view(), {{&outcome, 1}, {&trace, 1}}, best_instruction_set());
        std::vector<bool> expected{!trace.empty()};
        const Step step = trace.empty() ? Step{} : trace.front();
        for (int bit = 0; bit < kCells * kPlanes; ++bit)
            expected.push_back(holds(step.board[bit % kPlanes], bit / kPlanes));
        for (int rank = 0; rank < kMoves; ++rank)
            expected.push_back(step.move == move_of_rank(rank));
        ASSERT_EQ(shown_for(circuit, game.board), expected) << to_text(game);
    }
}

}  // namespace
}  // namespace ruins::props
