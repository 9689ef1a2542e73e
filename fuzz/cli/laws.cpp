#include "fuzz/laws/laws.hpp"

#include "fuzz/cli/sanitized_pass.hpp"
#include "fuzz/cli/saving.hpp"
#include "fuzz/finding/minimise.hpp"
#include "fuzz/games/built_in.hpp"
#include "fuzz/report/laws_report.hpp"

namespace ruins::cli {
namespace {

using harness::Subjects;
using report::LawResult;

/// A law restarts the engine, so the thousands of games that lead up to a failure tell it nothing.
std::vector<Game> last_of_each(const harness::GameLists& files) {
    constexpr std::ptrdiff_t kMost = 16;
    std::vector<Game> games;
    for (const std::vector<Game>& file : files)
        games.insert(games.end(), file.end() - std::min(kMost, std::ssize(file)), file.end());
    return games;
}

/// Tries one engine, which has a subject for each of its functions.
class LawRun {
  public:
    LawRun(const Laws& options, Subjects engine, const harness::GameLists& kept, const Stop& stop)
        : options_(options),
          engine_(std::move(engine)),
          stop_(stop),
          generator_(options.search.seed, harness::kMix, engine_[0]->traits.takes_illegal_games),
          kept_files_(kept),
          kept_(last_of_each(after_kept(kept, {}, engine_))) {}

    /// An engine can keep every law and still play another game, so this comes first.
    LawResult agreement() const {
        return result_of(report::kAgreementLaw, run_agreement(comparison(), stop_));
    }

    LawResult law(const harness::Law& law) const {
        LawResult result{name(), law.name};
        harness::LawCases cases;
        const auto& set = os::chosen_instruction_set();
        const harness::Test test = law_test(law, engine_, set, locating(options_.limits), &cases);
        for (std::uint64_t i = 0; i < kept_.size() + games() && !stop_.requested(); ++i) {
            const bool is_kept = i < kept_.size();
            const std::uint64_t number = is_kept ? i : i - kept_.size();
            auto finding = test(to_text(is_kept ? kept_[number] : generator_(number)), Wait::kFull);
            // An engine that a signal cut short seems to break any law.
            if (finding && !stop_.requested()) {
                finding->origin = {.game = number, .stored = is_kept};
                result.finding =
                    minimise_and_replay(*finding, test, {.runs = kRunsToShrink}, stop_);
                break;
            }
        }
        const auto& [tried, left_out] = cases[name()];
        result.cases = tried;
        if (tried == 0 && !result.finding && !left_out.empty())
            result.skipped = std::ranges::max_element(left_out, {}, [](const auto& reason) {
                                 return reason.second;
                             })->first;
        return result;
    }

    LawResult sanitizers() const {
        if (!options_.sanitize) return {name(), report::kSanitizersLaw, 0, "--no-sanitize"};
        const SanitizedPass pass = sanitized_pass(comparison(), stop_);
        if (!pass.error.empty()) return {name(), report::kSanitizersLaw, 0, "", pass.error};
        if (pass.subjects.empty())
            return {name(), report::kSanitizersLaw, 0, "it cannot be built with them"};
        return result_of(report::kSanitizersLaw, pass.agreement);
    }

    std::string name() const { return engine_.front()->id.name; }

  private:
    static constexpr int kRunsToShrink = 300;
    /// Each case of a law starts a few processes, so it costs as much as many compared games.
    static constexpr std::uint64_t kComparedForEachCase = 25;

    std::uint64_t games() const {
        return options_.search.games.value_or(harness::kDefaultGames / kComparedForEachCase);
    }

    harness::AgreementPlan comparison() const {
        const auto& set = os::chosen_instruction_set();
        Subjects subjects = engine_;
        subjects.insert(subjects.begin(), engine_named(harness::engines_for(set), "batch"));
        return {.subjects = subjects,
                .feed = generated_feed(generator_, {games() * kComparedForEachCase}),
                .jobs = options_.search.jobs,
                .instruction_set = set,
                .limits = options_.limits,
                .stored_games = after_kept(kept_files_, harness::stored_games(), engine_),
                .is_quick = true};
    }

    LawResult result_of(const std::string& law, const harness::Agreement& agreement) const {
        LawResult result{name(), law,
                         agreement.efforts.back().games + agreement.efforts.back().stored_games};
        if (!agreement.findings.empty()) result.finding = agreement.findings.front();
        return result;
    }

    const Laws& options_;
    Subjects engine_;
    const Stop& stop_;
    harness::Generator generator_;
    harness::GameLists kept_files_;
    std::vector<Game> kept_;
};

/// Calls `take` with each result as it comes.
void try_laws(const LawRun& run, const std::function<void(LawResult)>& take) {
    std::string obstacle;
    bool has_failed = false;
    const auto attempt = [&](const std::string& law, const auto& work) {
        os::show_progress(law);
        const Stopwatch stopwatch;
        LawResult result = obstacle.empty() ? work() : LawResult{run.name(), law, 0, obstacle};
        has_failed |= result.finding.has_value();
        // It would crash or hang again and again.
        if (result.finding && !result.finding->evidence.fault.empty())
            obstacle = "mend the failure above first";
        result.time = stopwatch.elapsed();
        take(std::move(result));
    };
    attempt(report::kAgreementLaw, [&] { return run.agreement(); });
    const bool disagrees = has_failed;
    for (const harness::Law& law : harness::laws())
        if (std::holds_alternative<harness::Law::OfEngine>(law.holds))
            attempt(law.name, [&] { return run.law(law); });
    // The same wrong answer would end this pass.
    if (disagrees) obstacle = "mend its answers first";
    attempt(report::kSanitizersLaw, [&] { return run.sanitizers(); });
}

/// Where any link leads. Throws if something other than earlier results would be lost there.
os::fs::path junit_file_at(const std::string& name) {
    const auto is_junit = [](const std::string& text) {
        return text.empty() || (text.starts_with('<') && line_with(text, {"<testsuite"}));
    };
    if (name.ends_with('/') || (os::fs::exists(name) && !(os::fs::is_regular_file(name) &&
                                                          is_junit(os::read_file(name, 4096)))))
        throw std::invalid_argument(name +
                                    " is no JUnit file. Give --junit the name of a new one.");
    const os::fs::path file = os::fs::weakly_canonical(os::fs::absolute(name));
    os::prepare_directory(file.parent_path());
    return file;
}

}  // namespace

ExitStatus run(const Laws& options, Stop& stop) {
    const bool in_words = !options.search.json;
    const os::fs::path junit = options.junit.empty() ? "" : junit_file_at(options.junit);
    const auto write_junit = [&](const std::vector<LawResult>& results) {
        if (!junit.empty()) os::replace_file(junit, report::to_junit(results));
    };
    // A build that fails, or a kill, must not leave the last run's results.
    LawResult unfinished{
        .engine = "ruins", .law = "TheRunFinished", .error = "It was cut short, or refused."};
    write_junit({unfinished});
    if (options.with.empty())
        throw std::invalid_argument("name your engine with --with or --build. See --help.");
    FindingSaver saver(options.search);
    os::stop_on_signals(stop);
    Subjects all = harness::engines_for(os::chosen_instruction_set());
    try {
        all = os::with_external_engines(all, options.with, stop);
    } catch (const std::exception& error) {
        unfinished.error = error.what();
        write_junit({unfinished});
        throw;
    }
    if (in_words) os::print(fmt::format("seed {}\n", options.search.seed));

    std::vector<LawResult> results;
    for (const os::EngineSource& source : options.with) {
        Subjects engine = all;
        std::erase_if(engine, [&](const auto& one) { return one->id.name != source.name; });
        if (in_words) os::print(fmt::format("\n{}\n", printable(source.name)));
        try_laws(LawRun(options, engine, saver.kept_files(), stop), [&](LawResult result) {
            if (stop.requested() && !result.finding) return;
            if (result.finding) {
                result.finding->origin.seed = options.search.seed;
                result.advice = advice_for(*result.finding, all, stop);
                result.saved = saver.save(*result.finding, report::finding_page(*result.finding));
            }
            if (in_words) os::print(report::law_line(result));
            results.push_back(std::move(result));
        });
    }
    const bool is_whole =
        !stop.requested() && std::ranges::all_of(results, &std::string::empty, &LawResult::error);
    os::print(in_words ? report::laws_conclusion(results, is_whole)
                       : report::to_json(results, options.search.seed, is_whole, stop.requested()));
    if (!stop.requested()) write_junit(results);
    saver.throw_if_unsaved();
    if (std::ranges::any_of(results, [](auto& result) { return result.finding.has_value(); }))
        return kFoundSomething;
    return is_whole ? kNothingWrong : kCouldNotDoTheJob;
}

}  // namespace ruins::cli
