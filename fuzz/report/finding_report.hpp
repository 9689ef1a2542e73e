// A finding in words.
#pragma once

#include "fuzz/finding/finding.hpp"
#include "fuzz/report/page.hpp"

namespace ruins::report {

/// Where a finding was saved, if it could be, and the command that shows it again.
struct Saved {
    std::string file{};  ///< Its games, as contest text.
    std::string finding{};
    std::string replay{};
    std::string page{};
    std::string kept{};  ///< In the folder of --keep.
};

/// Such as "simd disagrees with reference".
std::string headline(const harness::Finding& finding);

/// To follow the headline: the games, where and how it fails, and what the finding lacks.
std::string describe(const harness::Finding& finding);

/// The same on one screen, for a finding that has a page.
std::string describe_briefly(harness::Finding finding);

/// A few lines: where and how it fails.
std::string describe_failure(const harness::Finding& finding, bool with_boards);

/// A line that names the known mistakes that play like it, if any do.
std::string describe_mistakes(const harness::Finding& finding);

/// The two boards after the first step that differs, side by side. Empty if no step does.
std::string draw_boards(const harness::Evidence& evidence);

/// All of it, with the right play turn by turn, and the engine's where its mistake is known.
Page finding_page(const harness::Finding& finding);

std::string where_saved(const Saved& saved, Translator say = kEnglish);

}  // namespace ruins::report
