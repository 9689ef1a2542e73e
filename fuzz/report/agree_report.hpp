// What `ruins agree` tells about a run.
#pragma once

#include "fuzz/check/naming.hpp"
#include "fuzz/compare/agreement.hpp"

namespace ruins::report {

std::string speed_table(const harness::Engines& engines, const harness::Tally& tally);

std::string situation_table(const harness::Census& census, bool with_illegal);

/// The first step at which two engines part.
struct Difference {
    int turn;  ///< From 1; 0 for a fault.
    int wave;  ///< From 1; 0 for the move, and for a difference in the outcome alone.
    std::string expected;
    std::string got;
    std::string drawing;
};

Difference first_difference(const harness::Disagreement& disagreement);

/// A few lines: who disagrees, where, and how.
std::string describe(const harness::Disagreement& disagreement, const harness::Engines& engines);

/// For the author of an external engine: the right play of `game` turn by turn, and the mistake if
/// it is known.
std::string lesson(const Game& game, const check::Naming& naming, bool colour);

/// A line that says what an example lacks, or nothing if it is legal and its printed answer
/// differs.
std::string caveat(bool legal, bool changes_output = true);

}  // namespace ruins::report
