#include "props/tools/gate_faults.hpp"

#include <fmt/format.h>

#include "solver/bitboard/relics.hpp"
#include "solver/circuit/moves-inl.hpp"

namespace ruins::props {
namespace {

using namespace detail;
using namespace portable;

constexpr int kOtherGames = MoveCircuit::kInputs - 1;

/// Each board takes two cases: alone, and among other games.
constexpr std::size_t kBoardsAtOnce = Cases::kSize / 2;

constexpr int input_of(int cell, int plane) { return cell * kPlanes + plane; }

std::vector<int> gates_of(const MoveScores<Wire>& scores) {
    std::vector<int> gates;
    for (const auto& score : scores)
        for (const Wire digit : score) gates.push_back(digit.gate);
    return gates;
}

std::vector<int> shown_by(const SlicedBoard<Wire>& moved, const ChosenMoves<Wire>& chosen) {
    EqualPairs<Wire> equal;
    for (int cell = 0; cell < kCells; ++cell)
        for (const auto [edge, other] : std::span(kNeighbours[cell]).first(kEarlierSides))
            if (edge != kNoEdge)
                equal[edge] = AndNot(differing(moved[cell], moved[other]), Wire(1U));
    const Wire scores = with_relic(equal);
    std::vector<int> shown{scores.gate};
    for (const auto& cell : moved)
        for (const Wire bit : cell) shown.push_back((scores & bit).gate);
    // A trace names the first of the chosen moves, should a fault make them several.
    Wire unnamed = scores;
    for (const Wire rank : chosen) {
        shown.push_back((unnamed & rank).gate);
        unnamed = AndNot(rank, unnamed);
    }
    return shown;
}

std::vector<bool> gates_feeding(const Netlist& netlist, std::span<const int> outputs) {
    std::vector<bool> feeds(netlist.size());
    for (const int gate : outputs) feeds[gate] = true;
    for (std::size_t gate = netlist.size(); gate-- > 0;)
        if (feeds[gate]) feeds[netlist[gate].a] = feeds[netlist[gate].b] = true;
    return feeds;
}

Simulation<Cases> simulation_of(const MoveCircuit& circuit, std::span<const Board> boards) {
    std::array<Cases, MoveCircuit::kInputs> inputs;
    for (std::size_t i = 0; i < Cases::kSize; ++i) {
        const Bitboard board = to_bitboard(boards[i / 2 % boards.size()]);
        for (int cell = 0; cell < kCells; ++cell)
            for (int plane = 0; plane < kPlanes; ++plane)
                inputs[input_of(cell, plane)].bits[i] = holds(board[plane], cell);
        inputs[kOtherGames].bits[i] = i % 2 != 0;
    }
    return {circuit.netlist, inputs};
}

/// Calls `visit(place, cases)` for each of `faults`, with the cases that expose it.
void simulate(const MoveCircuit& circuit, std::span<const Fault> faults,
              std::span<const Board> boards, auto visit) {
    Simulation<Cases> simulation = simulation_of(circuit, boards);
    for (std::size_t place = 0; place < faults.size(); ++place) {
        simulation.plant(faults[place]);
        visit(place, simulation.change_in(circuit.shown).bits);
    }
}

std::span<const Board> block_from(std::span<const Board> boards, std::size_t first) {
    return boards.subspan(first, std::min(kBoardsAtOnce, boards.size() - first));
}

}  // namespace

// The engine branches between the two circuits, and a netlist cannot. So this is make_best_moves
// with a selector of our own, whose gates have no faults.
MoveCircuit::MoveCircuit() : netlist(kConstants) {
    const auto begin = [&](const char* part) { parts_.emplace_back(netlist.size(), part); };
    begin(nullptr);
    SlicedBoard<Wire> board;
    for (auto& cell : board)
        for (Wire& bit : cell) bit = Wire(netlist, {});
    const Wire other_games(netlist, {});

    EqualPairs<Wire> equal;
    MoveScores<Wire> quiet;
    MoveScores<Wire> scores;
    begin("compare_pairs");
    compare_pairs(board, equal);
    begin("with_relic");
    const Wire has_relic = with_relic(equal);
    begin("score_quiet_board");
    score_quiet_board(equal, quiet);
    begin("score_any_board");
    score_any_board(equal, scores);
    quiet_scores = gates_of(quiet);
    general_scores = gates_of(scores);

    begin(nullptr);
    const Wire general = other_games | has_relic;
    takes_general = general.gate;
    for (int rank = 0; rank < kMoves; ++rank) {
        for (std::size_t digit = 0; digit < kScoreDigits; ++digit) {
            const Wire if_general = general & scores[rank][digit];
            scores[rank][digit] = if_general | AndNot(general, quiet[rank][digit]);
        }
    }

    first_after_scores = static_cast<int>(netlist.size());
    begin("best_moves");
    const ChosenMoves<Wire> chosen = best_moves(scores);
    begin("split_moves");
    const SlicedMove<Wire> move = split_moves(chosen);
    begin("moved_plane");
    SlicedBoard<Wire> moved;
    for (int plane = 0; plane < kPlanes; ++plane) {
        const SlicedCells<Wire> cells = moved_plane(board, plane, move);
        for (int cell = 0; cell < kCells; ++cell) moved[cell][plane] = cells[cell];
    }
    begin(nullptr);
    shown = shown_by(moved, chosen);

    const std::vector<bool> is_used = gates_feeding(netlist, shown);
    for (std::size_t part = 0; part + 1 < parts_.size(); ++part)
        for (int gate = parts_[part].first; gate < parts_[part + 1].first; ++gate)
            if (parts_[part].second && is_used[gate])
                faults.insert(faults.end(), {{gate, false}, {gate, true}});
}

std::string MoveCircuit::describe(Fault fault) const {
    const auto [first, part] = *std::prev(
        std::ranges::upper_bound(parts_, fault.gate, {}, &std::pair<int, const char*>::first));
    return fmt::format("gate {} of {} stuck at {:d}", fault.gate - first, part, fault.value);
}

std::vector<bool> shown_for(const MoveCircuit& circuit, const Board& board) {
    const Simulation<Cases> simulation = simulation_of(circuit, {&board, 1});
    std::vector<bool> shown;
    shown.reserve(circuit.shown.size());
    for (const int gate : circuit.shown) shown.push_back(simulation.sound(gate).bits[0]);
    return shown;
}

std::vector<std::vector<int>> exposures(const MoveCircuit& circuit, std::span<const Fault> faults,
                                        std::span<const Board> boards) {
    std::vector<std::vector<int>> exposed(boards.size());
    for (std::size_t first = 0; first < boards.size(); first += kBoardsAtOnce) {
        const std::span<const Board> block = block_from(boards, first);
        simulate(circuit, faults, block, [&](int place, const auto& cases) {
            if (cases.none()) return;
            for (std::size_t i = 0; i < block.size(); ++i)
                if (cases[2 * i] || cases[2 * i + 1]) exposed[first + i].push_back(place);
        });
    }
    return exposed;
}

std::vector<Fault> unexposed(const MoveCircuit& circuit, std::vector<Fault> faults,
                             std::span<const Board> boards) {
    for (std::size_t first = 0; first < boards.size(); first += kBoardsAtOnce) {
        std::vector<Fault> left;
        simulate(circuit, faults, block_from(boards, first), [&](int place, const auto& cases) {
            if (cases.none()) left.push_back(faults[place]);
        });
        faults = std::move(left);
    }
    return faults;
}

FaultProver::FaultProver(const MoveCircuit& circuit)
    : circuit_(circuit),
      inputs_(unknown_bits<MoveCircuit::kInputs>("input")),
      simulation_(circuit.netlist, inputs_) {}

/// The two circuits are proved to score a quiet board alike, which Z3 would never find out here. So
/// a fault that only sends more boards to the general circuit counts as no change.
BitTerm FaultProver::change_in_scores() const {
    const BitTerm& general = simulation_.faulty(circuit_.takes_general);
    return (general & simulation_.change_in(circuit_.general_scores)) |
           AndNot(general, simulation_.sound(circuit_.takes_general) |
                               simulation_.change_in(circuit_.quiet_scores));
}

std::optional<Board> FaultProver::board_exposing(Fault fault) {
    simulation_.plant(fault);
    BitTerm wanted(1U);
    for (int cell = 0; cell < kCells; ++cell)  // No piece is 0.
        wanted = wanted & (inputs_[input_of(cell, 0)] | inputs_[input_of(cell, 1)] |
                           inputs_[input_of(cell, 2)]);
    // Most harmless faults change no score, and that is a far smaller question.
    if (fault.gate < circuit_.first_after_scores) {
        wanted = wanted & change_in_scores();
        if (!example_of(wanted.term)) return std::nullopt;
    }
    const auto model = example_of((wanted & simulation_.change_in(circuit_.shown)).term);
    if (!model) return std::nullopt;
    Bitboard board{};
    for (int cell = 0; cell < kCells; ++cell)
        for (int plane = 0; plane < kPlanes; ++plane)
            if (model->eval(inputs_[input_of(cell, plane)].term, true).is_true())
                board[plane] |= only(cell);
    return to_board(board);
}

}  // namespace ruins::props
