#include "fuzz/cli/saving.hpp"

#include <fmt/ranges.h>

#include "fuzz/check/naming.hpp"
#include "fuzz/games/built_in.hpp"
#include "fuzz/load/game_files.hpp"
#include "fuzz/report/check_report.hpp"

namespace ruins::cli {

FindingSaver::FindingSaver(const Search& search) : directory_(search.out), keep_(search.keep) {
    if (keep_.empty()) return;
    if (!os::fs::is_directory(keep_)) os::prepare_directory(keep_);
    for (const std::string& file : os::game_files_in(keep_)) {
        harness::GameStream stream({file}, os::open_games);
        std::vector<Game>& games = kept_files_.emplace_back();
        for (Game game; stream.next(game);) games.push_back(game);
    }
}

report::Saved FindingSaver::save(const harness::Finding& finding, const report::Page& page,
                                 report::Translator say) {
    report::Saved saved;
    try {
        if (!page.plays.empty()) {
            const bool of_solution = finding.conditions.test == "check";
            const std::string stem = directory_.free_stem(
                of_solution ? "counterexample" : "disagreement", {".in", ".ans", ".html"});
            os::write_new_file(stem + ".in", finding.input);
            if (of_solution)
                os::write_new_file(stem + ".ans", finding.evidence.expected.output + '\n');
            os::write_new_file(stem + ".html", to_html(page, say));
            saved = {.file = stem + ".in", .page = stem + ".html"};
        }
        saved.finding = directory_.save_finding(to_json_text(finding));
        saved.replay = os::replay_command(saved.finding);
        // Some of the folder's games may have been left out as illegal.
        const bool was_kept = finding.origin.stored &&
                              finding.origin.game < harness::made_legal(all_in(kept_files_)).size();
        if (keep_.empty() || was_kept) return saved;
        const auto file = keep_ / fmt::format("{:016x}.in", TextHash().add(finding.input).value);
        // Git may have given it other line ends.
        if (!os::fs::exists(file)) os::write_new_file(file, finding.input);
        saved.kept = file;
    } catch (const std::runtime_error&) {
        unsaved_ = std::current_exception();
    }
    return saved;
}

harness::GameLists after_kept(harness::GameLists kept, std::vector<Game> others,
                              harness::SubjectSpan engines) {
    kept.push_back(std::move(others));
    if (!any_has(&harness::Traits::takes_illegal_games, engines))
        std::ranges::transform(kept, kept.begin(), harness::made_legal);
    return kept;
}

std::vector<Game> all_in(const harness::GameLists& lists) {
    std::vector<Game> all;
    for (const std::vector<Game>& games : lists) all.insert(all.end(), games.begin(), games.end());
    return all;
}

std::string advice_for(harness::Finding& finding, const harness::Subjects& subjects,
                       const Stop& stop) {
    if (!check::can_be_named(finding)) return "";
    const auto naming =
        check::name_mistakes(subject_of(finding.conditions, subjects), finding, stop);
    if (!naming.diagnosis)
        return naming.cut_short ? "\nThe search for a known mistake was cut short.\n" : "";
    const auto lines = report::advice_on(*naming.diagnosis, parse(finding.input), report::kEnglish);
    return '\n' + printable_lines(fmt::format("{}", fmt::join(lines, "\n")));
}

}  // namespace ruins::cli
