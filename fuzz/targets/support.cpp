#include "fuzz/targets/support.hpp"

#include <fmt/format.h>
#include <ruins/solver.hpp>

#include <cstdlib>
#include <map>
#include <set>
#include <thread>

#include "fuzz/base/errors.hpp"
#include "fuzz/compare/symptom.hpp"
#include "fuzz/load/external_engines.hpp"
#include "fuzz/load/library.hpp"
#include "fuzz/os/environment.hpp"
#include "fuzz/os/files.hpp"
#include "fuzz/os/terminal.hpp"
#include "fuzz/reader/reader.hpp"
#include "fuzz/targets/features.hpp"

namespace ruins::fuzzing {
namespace {

using os::setting;

/// Misbehaves on games with a dead turn, to show that a campaign survives that.
harness::Engine faulty_engine(const std::string& kind) {
    const auto play = [kind](const harness::GameBatch& batch, const harness::Results& results) {
        harness::fastest_engine().play(batch, results);
        if (std::ranges::count(results.outcomes, Ending::kDeadTurn, &Outcome::ending) == 0) return;
        if (kind == "crash") std::abort();
        for (std::vector<std::string> hoard;;) {
            if (kind == "hog") hoard.emplace_back(1 << 24, 'x');
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
    };
    return {kind, "", play};
}

std::span<const detail::InstructionSet> sets_for(std::string_view input) {
    const std::string named = setting("RUINS_TARGET");
    const auto& sets = detail::runnable_instruction_sets();
    if (named == "all") return sets;
    if (!named.empty()) return {&os::chosen_instruction_set(), 1};
    return {&sets[random_from(input).below(static_cast<int>(sets.size()))], 1};
}

harness::Comparison comparison_on(std::string_view oracle, const detail::InstructionSet& set) {
    const std::string plant = setting("RUINS_PLANT");
    const bool sabotage = plant == "crash" || plant == "hang" || plant == "hog";
    harness::Engines all = harness::engines_for(set);
    for (const std::string& library : os::externals_in_environment())
        all.push_back(os::external_in_this_process(library));
    harness::Engines engines = harness::line_up(all, oracle, sabotage ? "" : plant);
    if (sabotage) engines.push_back(faulty_engine(plant));
    return harness::Comparison(std::move(engines), set);
}

/// A campaign reads this line to learn how many turns were compared. A signal or a crash skips
/// `atexit`, so it is also said twice a second. That must not pass for an input's coverage, so the
/// first input says it too, and libc formats it.
void count_turns(int turns) {
    static unsigned long long total = 0;
    static const Stopwatch stopwatch;
    static Seconds due = setting("RUINS_FINDINGS").empty() ? Seconds::max() : Seconds::zero();
    constexpr auto kSay = [] { std::fprintf(stderr, "stat::turns_compared: %llu\n", total); };
    [[maybe_unused]] static const int at_exit = std::atexit(kSay);
    total += turns;
    if (stopwatch.elapsed() < due) return;
    due = stopwatch.elapsed() + Seconds(0.5);
    kSay();
}

void report(const harness::Comparison& comparison, const harness::Disagreement& disagreement,
            const Game& game, const detail::InstructionSet& set, std::string_view input) {
    constexpr int kMostSavedForSymptom = 2;
    static std::map<std::string, int> saved;
    const std::string symptom = harness::symptom_of(disagreement, comparison.engines());
    if (saved[symptom]++ >= kMostSavedForSymptom) return;
    const std::string directory = setting("RUINS_FINDINGS");
    if (directory.empty()) {
        std::fputs(to_text(game).c_str(), stderr);
        os::note(fmt::format("symptom: {} on {}", symptom, set.name));
        require(false, comparison.engines()[disagreement.engine].name + " agrees with the oracle");
    }
    const os::fs::path file =
        os::fs::path(directory) /
        fmt::format("disagreement_{}_{:016x}", set.name, TextHash().add(input).value);
    if (!os::fs::exists(file)) os::write_new_file(file, input);
}

harness::Comparison& kept_comparison(std::string_view oracle, const detail::InstructionSet& set) {
    static std::map<std::pair<std::string, std::string>, harness::Comparison> comparisons;
    const std::pair key(std::string(oracle), set.name);
    if (!comparisons.contains(key)) comparisons.emplace(key, comparison_on(oracle, set));
    return comparisons.at(key);
}

/// An engine that is wrong on a game that a law plays has one bug, and not one for each law.
bool reports_disagreement_behind(const Law& law, const Game& game,
                                 const detail::InstructionSet& set) {
    harness::Engines engines = harness::engines_for(set);
    std::set<std::string> texts;
    for (harness::Engine& engine : engines)
        engine.play = [&texts, play = engine.play](const harness::GameBatch& batch,
                                                   const harness::Results& results) {
            for (const Game& played : batch.games) texts.insert(to_text(played));
            play(batch, results);
        };
    breach(law, game, engines);
    harness::Comparison& comparison = kept_comparison("reference", set);
    return std::ranges::any_of(texts, [&](const std::string& text) {
        const auto found = comparison.run(parse(text));
        if (found) report(comparison, *found, parse(text), set, text);
        return found.has_value();
    });
}

}  // namespace

std::vector<Game> leading_games(std::string_view text) {
    std::vector<Game> games;
    harness::GameReader reader = harness::games_in(text);
    try {
        for (Game game; reader.next(game);) games.push_back(game);
    } catch (const InputError&) {
        return games;
    }
    return games;
}

void require(bool holds, std::string_view promise) {
    if (holds) return;
    os::note(fmt::format("broken promise: {}", promise));
    std::abort();
}

void require_law(const Law& law, const Game& game, std::string_view input) {
    for (const detail::InstructionSet& set : sets_for(input))
        if (const auto broken = breach(law, game, harness::engines_for(set)))
            require(reports_disagreement_behind(law, game, set), *broken);
}

const harness::Comparison* compare_engines(std::string_view oracle, std::span<const Game> games,
                                           std::string_view input) {
    static const bool with_features = setting("RUINS_FEATURES") != "off";
    const auto sets = sets_for(input);
    bool agree = true;
    for (const detail::InstructionSet& set : sets) {
        harness::Comparison& comparison = kept_comparison(oracle, set);
        for (const auto& [i, found] : comparison.run_all(games)) {
            report(comparison, found, games[i], set, input);
            agree = false;
        }
    }
    const harness::Comparison& last = kept_comparison(oracle, sets.back());
    for (std::size_t i = 0; i < games.size(); ++i) {
        count_turns(last.outcome(i).turns);
        if (with_features) note_features(games[i], last.outcome(i), last.trace(i));
    }
    return agree ? &last : nullptr;
}

}  // namespace ruins::fuzzing
