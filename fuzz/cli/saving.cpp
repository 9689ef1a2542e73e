#include "fuzz/cli/saving.hpp"

#include "fuzz/games/built_in.hpp"
#include "fuzz/load/game_files.hpp"

namespace ruins::cli {

FindingSaver::FindingSaver(const Search& search) : directory(search.out), keep_(search.keep) {
    if (keep_.empty()) return;
    if (!os::fs::is_directory(keep_)) os::prepare_directory(keep_);
    for (const std::string& file : os::game_files_in(keep_)) {
        harness::GameReader reader = os::open_games(file);
        for (Game game; reader.next(game);) kept_games_.push_back(game);
    }
}

report::Saved FindingSaver::save(const harness::Finding& finding) {
    report::Saved saved;
    try {
        const std::string stem = directory.free_stem("disagreement", {".in", ".html"});
        os::write_new_file(stem + ".in", finding.input);
        os::write_new_file(stem + ".html",
                           to_html(report::finding_page(finding), report::kEnglish));
        const std::string file = directory.save_finding(to_json_text(finding));
        saved = {stem + ".in", file, os::replay_command(file), stem + ".html"};
        const bool was_kept = finding.origin.stored && finding.origin.game < kept_games_.size();
        if (!was_kept) saved.kept = keep(finding.input);
    } catch (const std::runtime_error&) {
        unsaved_ = std::current_exception();
    }
    return saved;
}

void FindingSaver::throw_if_unsaved() const {
    if (unsaved_) std::rethrow_exception(unsaved_);
}

std::string FindingSaver::keep(const std::string& input) const {
    if (keep_.empty()) return "";
    const os::fs::path file = keep_ / fmt::format("{:016x}.in", TextHash().add(input).value);
    // Git may have given it other line ends.
    if (!os::fs::exists(file)) os::write_new_file(file, input);
    return file;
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
    return report::advice(
        finding, check::name_mistakes(subject_of(finding.conditions, subjects), finding, stop));
}

}  // namespace ruins::cli
