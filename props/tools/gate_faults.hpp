// The stuck-at faults of the batch engine's move circuit, and the boards that expose them.
#pragma once

#include <optional>
#include <string>

#include "props/proofs/terms.hpp"
#include "props/tools/netlist.hpp"

namespace ruins::props {

/// Both circuits for the scores, and all that they share. The inputs are the bits of the board, and
/// last whether another board of the round holds a relic.
struct MoveCircuit {
    static constexpr int kInputs = detail::kCells * detail::kPlanes + 1;

    MoveCircuit();

    /// Names the part of the circuit, too.
    std::string describe(Fault fault) const;

    Netlist netlist;
    /// Two for each of the solver's gates that an output depends on.
    std::vector<Fault> faults;
    /// What a trace shows: whether the moved board holds a relic, and if so, it and the move.
    std::vector<int> shown;
    std::vector<int> quiet_scores;
    std::vector<int> general_scores;
    int takes_general = 0;
    int first_after_scores = 0;

  private:
    std::vector<std::pair<int, const char*>> parts_;  // Each with its first gate.
};

/// The values of MoveCircuit::shown for a board alone, with no fault.
std::vector<bool> shown_for(const MoveCircuit& circuit, const Board& board);

/// A board exposes a fault if the fault changes what is shown, when the board is played alone or
/// beside one that holds a relic. Returns for each board the places in `faults` that it exposes.
std::vector<std::vector<int>> exposures(const MoveCircuit& circuit, std::span<const Fault> faults,
                                        std::span<const Board> boards);

/// Those of `faults` that none of `boards` exposes.
std::vector<Fault> unexposed(const MoveCircuit& circuit, std::vector<Fault> faults,
                             std::span<const Board> boards);

class FaultProver {
  public:
    explicit FaultProver(const MoveCircuit& circuit);

    /// None means that the fault is harmless: no board exposes it.
    std::optional<Board> board_exposing(Fault fault);

  private:
    BitTerm change_in_scores() const;

    const MoveCircuit& circuit_;
    std::array<BitTerm, MoveCircuit::kInputs> inputs_;
    Simulation<BitTerm> simulation_;
};

}  // namespace ruins::props
