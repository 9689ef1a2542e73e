// Finds the stage of the game in which a solution goes wrong, by playing the probes level by level.
#pragma once

#include "fuzz/check/output_forms.hpp"
#include "fuzz/check/probes.hpp"
#include "fuzz/check/program_runner.hpp"
#include "reference/rules.hpp"

namespace ruins::check {

enum class Stage { kMove, kRelics, kRefill, kTies, kCarry, kStop };
using Stages = std::vector<Stage>;

std::string_view name_of(Stage stage);

/// The rank of the right first move.
inline int move_in(const Attempt& attempt) { return first_choice(attempt.game).rank(); }

/// How a solution did on one level. Runs that gave no answer are in neither list.
struct LevelResult {
    Level level;
    Attempts right{};
    Attempts wrong{};
};

struct Placement {
    std::vector<LevelResult> passed{};
    std::optional<LevelResult> failed{};
    /// The trouble is in one of these. None if the probes cannot tell.
    Stages stages{};
    /// With stages: a probe that failed, with no more wall than it needs.
    std::optional<Attempt> example{};
    /// The rank of the only move that gives what it printed there, if that is another than the
    /// best.
    std::optional<int> move_taken{};
    Attempts attempts{};
    bool cut_short = false;
};

/// Where the form of the output hides later turns, `read` is trusted only for a single turn, and
/// only if the right score is not printed somewhere else.
Placement find_stage(ProgramRunner& runner, ScoreReader read, bool single_turns_only);

/// The stages that `rules` change.
Stages stages_of(const reference::Rules& rules);

}  // namespace ruins::check
