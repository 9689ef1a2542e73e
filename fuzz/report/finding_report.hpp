// A finding in words.
#pragma once

#include "fuzz/check/naming.hpp"
#include "fuzz/finding/finding.hpp"

namespace ruins::report {

/// Such as "simd disagrees with reference".
std::string headline(const harness::Finding& finding);

/// To follow the headline: the games, where and how it fails, and what the finding lacks.
std::string describe(const harness::Finding& finding);

/// A few lines: where and how it fails.
std::string describe_failure(const harness::Finding& finding, bool with_boards);

/// A line that names the known mistakes that play like it, if any do.
std::string describe_mistakes(const harness::Finding& finding);

/// The two boards after the first step that differs, side by side. Empty if no step does.
std::string draw_boards(const harness::Evidence& evidence);

/// For the author of an engine: the right play of `game` turn by turn, and the mistake if it is
/// known.
std::string lesson(const Game& game, const check::Naming& naming, bool colour);

}  // namespace ruins::report
