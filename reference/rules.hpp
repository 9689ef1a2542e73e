// The rules that the dfs engine plays by. Every default is the true game; mistakes.cpp lists the
// changes to it that have names.
#pragma once

#include <array>
#include <compare>
#include <limits>

namespace ruins::reference {

enum class Axis { kAngle, kColumn, kRow };

/// One level of an ordering: by this axis, smaller first unless `descending`.
struct SortKey {
    Axis axis;
    bool descending = false;

    auto operator<=>(const SortKey&) const = default;
};

/// Which moves are tried, and which of them wins.
struct ChoiceRules {
    enum class Measure { kFirstWave, kWholeTurn, kRelicCount };

    /// The clockwise quarter turns that the player takes for 90°, 180° and 270°.
    std::array<int, 3> angles{1, 2, 3};
    int angles_tried = 3;
    int centres_tried = 3;  ///< In each direction, from the top left.
    Measure measure = Measure::kFirstWave;
    std::array<SortKey, 3> ties{{{Axis::kAngle}, {Axis::kColumn}, {Axis::kRow}}};

    bool operator==(const ChoiceRules&) const = default;
};

/// What is a relic, and what it is worth.
struct RelicRules {
    /// Where a cell counts once for each shortest path to it from its relic's first cell.
    enum class Recount { kNever, kInChoice, kEverywhere, kInRefillToo };

    int smallest = 3;
    bool diagonals = false;
    bool largest_only = false;
    Recount recount = Recount::kNever;

    auto operator<=>(const RelicRules&) const = default;
};

struct RefillRules {
    enum class Batch { kWholeWave, kRelicsByRows, kRelicsByColumns };

    std::array<SortKey, 2> order{{{Axis::kColumn}, {Axis::kRow, true}}};
    Batch batch = Batch::kWholeWave;
    bool wall_restarts_each_turn = false;

    auto operator<=>(const RefillRules&) const = default;
};

/// What follows the choice of a move.
struct TurnRules {
    enum class Apply {
        kChosen,
        kFirstAngle,
        kFirstAngleErasingTrial,
        kFirstAngleCreditingTrial,
        kChosenByPiledTrials
    };
    enum class DeadTurn { kStop, kMoveAnyway, kZeroAndStop, kZeroAndGoOn };
    /// What follows a move that was made and scored nothing, as only a mistaken one can.
    enum class Scoreless { kGoOn, kZeroAndGoOn, kStop };

    Apply apply = Apply::kChosen;
    DeadTurn dead_turn = DeadTurn::kStop;
    Scoreless scoreless = Scoreless::kGoOn;
    bool chains = true;

    bool operator==(const TurnRules&) const = default;
};

/// Capacities of the kind that optimised code gets slightly wrong. The true game has none.
struct Faults {
    static constexpr int kNone = std::numeric_limits<int>::max();

    int trial_score_modulus = kNone;
    int turn_score_modulus = kNone;
    int wall_position_modulus = kNone;
    int waves_in_turn = kNone;
    int holes_in_refill = kNone;
    int flood_distance = kNone;
    int moves_compared = kNone;
    int dead_turn_tests = kNone;
    int wall_pieces_unreachable = 0;
    bool rings_take_their_centre = false;

    auto operator<=>(const Faults&) const = default;
};

struct Rules {
    ChoiceRules choice{};
    RelicRules relics{};
    RefillRules refill{};
    TurnRules turn{};
    Faults faults{};

    bool operator==(const Rules&) const = default;
};

}  // namespace ruins::reference
