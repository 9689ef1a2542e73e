// What `ruins check` tells about one solution.
#pragma once

#include "fuzz/check/check.hpp"
#include "fuzz/report/page.hpp"

namespace ruins::report {

/// The result as a page, of which the terminal shows all but the plays.
Page check_page(const std::string& solution, const check::CheckResult& result,
                const check::CheckPlan& plan, Translator say);

std::string to_terminal(const Page& page, bool passed, bool colour);

struct SummaryRow {
    std::string solution;
    check::CheckResult result;
};

std::string summary_table(std::span<const SummaryRow> rows, Translator say);

/// The right play, and the model's if its mistake in the rules shows on `game`.
std::vector<Page::Play> plays_of(const Game& game, const check::Model& model, Translator say);

/// A line for each mistake, one on how far they can be trusted, and where they show in `game`.
check::Words advice_on(const check::Diagnosis& diagnosis, const Game& game, Translator say);

/// What went wrong in one run, with its line if it has one.
std::string describe(const check::Attempt& failure, const Limits& limits, Translator say);

std::string describe(const check::Warning& warning, Translator say);

/// The last line of every verdict.
std::string next_step(const check::CheckResult& result, const check::CheckPlan& plan,
                      Translator say);

struct RelicTrait {
    std::string_view english;
    std::string_view korean;
    bool (*holds)(detail::Cells relic);
};

/// The one that all the wrong probes have and the fewest right ones, if it sets them apart.
const RelicTrait* telling_trait(const check::LevelResult& result);

/// What is known to work, and where the trouble starts. Each sentence says only what was seen.
std::vector<std::string> describe(const check::Placement& placement, Translator say);

/// "Look at how you rotate." `stages` must not be empty.
std::string where_to_look(const check::Stages& stages, Translator say);

}  // namespace ruins::report
