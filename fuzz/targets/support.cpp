#include "fuzz/targets/support.hpp"

#include <ruins/solver.hpp>

#include <cstdlib>
#include <set>
#include <thread>

#include "fuzz/load/external_engines.hpp"
#include "fuzz/load/library.hpp"
#include "fuzz/os/environment.hpp"
#include "fuzz/reader/reader.hpp"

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

harness::Comparison& kept_comparison(std::string_view oracle, const detail::InstructionSet& set) {
    static std::map<std::pair<std::string, std::string>, harness::Comparison> comparisons;
    const std::pair key(std::string(oracle), set.name);
    if (comparisons.contains(key)) return comparisons.at(key);
    const std::string plant = setting("RUINS_PLANT");
    const bool is_fault = plant == "crash" || plant == "hang" || plant == "hog";
    harness::Subjects all = harness::engines_for(set);
    for (const std::string& library : os::engine_files_in_environment())
        std::ranges::move(os::library_in_this_process(library), std::back_inserter(all));
    os::add_acknowledged(all, os::library_in_this_process);
    harness::Subjects subjects = harness::line_up(all, oracle, is_fault ? "" : plant);
    if (is_fault) subjects.push_back(faulty_engine(plant));
    return comparisons.try_emplace(key, std::move(subjects), set).first->second;
}

/// False if they all agree.
bool report_disagreements(harness::Comparison& comparison, std::span<const Game> games) {
    const harness::Disagreements all = comparison.run_all(games);
    for (const auto& [game, found] : all)
        if (is_wanted(comparison.signature_of(found))) report(comparison.finding_for(found, games));
    return !all.empty();
}

/// An engine that is wrong on a game that a law plays has one bug, and not one for each law.
bool reports_disagreement_behind(const harness::Law& law, const Game& game,
                                 const detail::InstructionSet& set) {
    std::set<std::string> texts;
    harness::Subjects recording;
    for (const auto& engine : harness::engines_for(set)) {
        const auto play = [&texts, engine](const harness::GameBatch& batch, const auto& results) {
            for (const Game& played : batch.games) texts.insert(to_text(played));
            engine->play(batch, results, {});
        };
        recording.push_back(harness::make_engine(engine->id, play, engine->traits));
    }
    breach(law, game, recording, set);
    return std::ranges::any_of(texts, [&](const std::string& text) {
        return report_disagreements(kept_comparison("reference", set), harness::games_of(text));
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
    static const bool with_features = setting("RUINS_FEATURES") != "off";
    const auto sets = sets_for(input);
    bool agree = true;
    for (const detail::InstructionSet& set : sets)
        agree &= !report_disagreements(kept_comparison(oracle, set), games);
    const harness::Comparison& last = kept_comparison(oracle, sets.back());
    for (std::size_t i = 0; i < games.size(); ++i) {
        count_turns(last.outcome(i).turns, oracle == "reference");
        if (with_features) note_features(games[i], last.outcome(i), last.trace(i));
    }
    return agree ? &last : nullptr;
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
