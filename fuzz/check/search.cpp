#include "fuzz/check/search.hpp"

#include "fuzz/check/games.hpp"
#include "fuzz/games/built_in.hpp"
#include "fuzz/games/generator.hpp"

namespace ruins::check {
namespace {

bool wants(const CheckPlan& plan, std::uint64_t number, Seconds elapsed) {
    if (plan.games) return number < *plan.games;
    if (plan.time) return number == 0 || elapsed < *plan.time;
    return !plan.own_games.empty() || number < fewest_games() || elapsed < plan.usual_time;
}

}  // namespace

std::uint64_t fewest_games() {
    static const std::uint64_t games = harness::built_in_games().size() + 100;
    return games;
}

std::optional<Game> planned_game(const CheckPlan& plan, std::uint64_t number) {
    if (!plan.own_games.empty())
        return number < plan.own_games.size() ? std::optional(plan.own_games[number])
                                              : std::nullopt;
    if (plan.profile) return harness::Generator(plan.seed, *plan.profile)(number);
    return search_game(plan.seed, number);
}

Search search(ProgramRunner& runner, const CheckPlan& plan, Search earlier) {
    const Stopwatch stopwatch;
    const auto elapsed = [&, before = earlier.time] { return before + stopwatch.elapsed(); };
    Search found = std::move(earlier);
    for (found.failure.reset(); !found.failure;) {
        const std::uint64_t first = found.games;
        const auto source = [&](std::uint64_t offset) {
            return wants(plan, first + offset, elapsed()) ? planned_game(plan, first + offset)
                                                          : std::nullopt;
        };
        std::optional<Attempt> failure;
        const auto take = [&](Attempt attempt) {
            ++found.games;
            found.read_by_name |= attempt.run.read_by_name;
            if (attempt.failed()) failure = std::move(attempt);
            return !failure;
        };
        runner.attempt_many(source, take, [&] { plan.on_progress(found.games); });
        if (!failure) break;
        if (failure->is_doubtful()) failure = runner.locate(*failure);
        // A repeat that Ctrl-C cut short has not passed.
        if (failure->was_interrupted()) --found.games;
        if (failure->failed()) found.failure = failure;
    }
    found.time = elapsed();
    return found;
}

}  // namespace ruins::check
