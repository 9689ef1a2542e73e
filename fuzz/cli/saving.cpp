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
    harness::GameStream stream(os::game_files_in(keep_), os::open_games);
    for (Game game; stream.next(game);) kept_games_.push_back(game);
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
        const bool was_kept =
            finding.origin.stored && finding.origin.game < harness::made_legal(kept_games_).size();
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

std::vector<Game> after_kept(std::vector<Game> kept, const std::vector<Game>& others,
                             std::span<const std::shared_ptr<harness::Subject>> engines) {
    kept.insert(kept.end(), others.begin(), others.end());
    const auto takes_illegal = [](const auto& one) { return one->traits.takes_illegal_games; };
    return std::ranges::any_of(engines, takes_illegal) ? kept : harness::made_legal(kept);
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
