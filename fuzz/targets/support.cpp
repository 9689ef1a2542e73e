#include "fuzz/targets/support.hpp"

#include <ruins/solver.hpp>

#include <cstdlib>
#include <set>
#include <thread>

#include "fuzz/load/external_engines.hpp"
#include "fuzz/load/library.hpp"
#include "fuzz/os/environment.hpp"
#include "fuzz/reader/reader.hpp"
#include "solver/text.hpp"

namespace ruins::fuzzing {
namespace {

using os::setting;

struct BrokenPromise : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Misbehaves on games with a dead turn, to show that a campaign survives that.
std::shared_ptr<harness::Subject> faulty_engine(const std::string& kind) {
    const auto play = [kind](const harness::GameBatch& batch, const harness::Results& results) {
        harness::fastest_engine()->play(batch, results, {});
        if (std::ranges::count(results.outcomes, Ending::kDeadTurn, &Outcome::ending) == 0) return;
        if (kind == "crash") std::abort();
        for (std::vector<std::string> blocks;;) {
            if (kind == "hog") blocks.emplace_back(1 << 24, 'x');
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
    };
    return harness::make_engine({kind}, play);
}

std::span<const detail::InstructionSet> sets_for(std::string_view input) {
    const std::string named = setting("RUINS_TARGET");
    const auto& sets = detail::runnable_instruction_sets();
    if (named == "all") return sets;
    if (!named.empty()) return {&os::chosen_instruction_set(), 1};
    return {&sets[random_from(input).below(static_cast<int>(sets.size()))], 1};
}

/// If `only` names one of our engines, the oracle meets no other of ours.
harness::Comparison& kept_comparison(std::string_view oracle, const detail::InstructionSet& set,
                                     std::string_view only = "") {
    static std::map<std::array<std::string, 3>, harness::Comparison> comparisons;
    const std::array key{std::string(oracle), set.name, std::string(only)};
    if (const auto kept = comparisons.find(key); kept != comparisons.end()) return kept->second;
    const std::string plant = setting("RUINS_PLANT");
    const bool is_fault = plant == "crash" || plant == "hang" || plant == "hog";
    harness::Subjects all = harness::engines_for(set);
    if (!only.empty()) all = {engine_named(all, oracle), engine_named(all, only)};
    std::ranges::move(users_engines(), std::back_inserter(all));
    harness::Subjects subjects = harness::line_up(all, oracle, is_fault ? "" : plant);
    if (is_fault) subjects.push_back(faulty_engine(plant));
    return comparisons.try_emplace(key, std::move(subjects), set).first->second;
}

void report_each(const harness::Disagreements& all, const harness::Comparison& comparison,
                 std::span<const Game> games) {
    for (const auto& [game, found] : all)
        if (is_wanted(comparison.signature_of(found))) report(comparison.finding_for(found, games));
}

/// An engine that is wrong on a game that a law plays has one bug, and not one for each law.
bool reports_disagreement_behind(const harness::Law& law, const Game& game,
                                 const detail::InstructionSet& set) {
    std::set<std::string> texts;
    const auto note = [&](std::span<const Game> games) {
        for (const Game& played : games) texts.insert(to_text(played));
    };
    breach(law, game, harness::engines_for(set), set, {}, nullptr, note);
    return std::ranges::any_of(texts, [&](const std::string& text) {
        return report_disagreements(kept_comparison("reference", set), harness::games_of(text));
    });
}

}  // namespace

harness::Subjects users_engines() {
    harness::Subjects all;
    for (const std::string& library : os::engine_files_in_environment())
        std::ranges::move(os::library_in_this_process(library), std::back_inserter(all));
    os::add_acknowledged(all, os::library_in_this_process);
    // What they print would fill a campaign's logs.
    if (!all.empty()) os::silence(STDOUT_FILENO);
    return all;
}

bool report_disagreements(harness::Comparison& comparison, std::span<const Game> games) {
    const harness::Disagreements all = comparison.run_all(games);
    report_each(all, comparison, games);
    return !all.empty();
}

void note_played(const harness::Comparison& comparison, std::span<const Game> games) {
    const bool against_reference = comparison.subjects().front() == harness::reference_engine();
    for (std::size_t i = 0; i < games.size(); ++i) {
        count_turns(comparison.outcome(i).turns, against_reference);
        const bool is_copy = &*std::ranges::find(games, games[i]) != &games[i];
        if (!is_copy) note_features(games[i], comparison.outcome(i), comparison.trace(i));
    }
}

std::vector<Game> leading_games(std::string_view text) {
    std::vector<Game> games;
    // The mutator writes clean text, and reading that takes less time than setting up a reader.
    std::string_view rest = text;
    for (Game game; const auto clean = detail::parse_clean(rest, game); games.push_back(game))
        rest.remove_prefix(clean->length);
    if (rest.empty()) return games;
    games.clear();
    harness::GameReader reader = harness::games_in(text);
    try {
        for (Game game; reader.next(game);) games.push_back(game);
    } catch (const InputError&) {
        return games;
    }
    return games;
}

void require(bool holds, std::string_view promise) {
    if (!holds) throw BrokenPromise(std::string(promise));
}

void require_law(const harness::Law& law, const Game& game, std::string_view input) {
    for (const detail::InstructionSet& set : sets_for(input)) {
        auto broken = breach(law, game, harness::engines_for(set), set);
        if (!broken || !is_wanted(broken->signature) || reports_disagreement_behind(law, game, set))
            continue;
        broken->input = input;  // It picks the law.
        report(*broken);
    }
}

const harness::Comparison* compare_engines(std::string_view oracle, std::span<const Game> games,
                                           std::string_view input) {
    const auto sets = sets_for(input);
    bool agree = true;
    for (const detail::InstructionSet& set : sets)
        agree &= !report_disagreements(kept_comparison(oracle, set), games);
    const harness::Comparison& last = kept_comparison(oracle, sets.back());
    note_played(last, games);
    return agree ? &last : nullptr;
}

bool gets_full_test(std::string_view input) {
    // The full test then has about half of the time.
    constexpr int kMutantsPerFullTest = 32;
    return !is_mutating || Random(random_from(input).bits()).one_in(kMutantsPerFullTest);
}

void compare_quickly(std::string_view engine, std::span<const Game> games, std::string_view input) {
    for (const detail::InstructionSet& set : sets_for(input)) {
        harness::Comparison& quick = kept_comparison("scalar", set, engine);
        const auto all = quick.run_all(games, harness::Comparison::Play::kWatched);
        note_played(quick, games);
        // The reference says who is wrong, unless it is too slow or the failure does not repeat.
        if (all.empty() || games.size() > 1 ||
            !report_disagreements(kept_comparison("reference", set), games))
            report_each(all, quick, games);
    }
}

}  // namespace ruins::fuzzing

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
    if (*count != 2 || std::string_view((*arguments)[1]) != "--version") return 0;
    std::puts("ruins " RUINS_VERSION);
    std::exit(ruins::kNothingWrong);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace ruins::fuzzing;
    const std::string_view input = as_text(data, size);
    count_execution();
    try {
        test_input(input);
    } catch (const BrokenPromise& promise) {
        const ruins::harness::Signature signature{program_name(), "promise", promise.what()};
        if (is_wanted(signature))
            report({signature, {.test = "run"}, std::string(input), {.legal = false}});
    }
    return 0;
}
