// solve and validate: the two commands that play whole files and say something about each game.
#include <fmt/ranges.h>

#include "fuzz/cli/commands.hpp"
#include "fuzz/games/legality.hpp"
#include "fuzz/load/game_files.hpp"
#include "solver/text.hpp"

namespace ruins::cli {
namespace {

using harness::GameStream;

constexpr std::size_t kChunkGames = 1024;

/// Calls `take(stream, games, outcomes)` for each chunk, with the outcomes that `engine` gives.
void play_files(Files files, harness::Subject& engine, const auto& take) {
    if (files.empty()) files = {"-"};
    GameStream stream(os::game_files(files), os::open_games);
    stream.play(engine, os::chosen_instruction_set(),
                std::ranges::any_of(files, os::is_typed) ? 1 : kChunkGames,
                [&](auto games, auto outcomes) { take(stream, games, outcomes); });
}

/// Prints the answers. False if a wall was exhausted.
bool tell_answers(const GameStream& stream, std::span<const Outcome> outcomes) {
    std::string text;
    bool all_finished = true;
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
        detail::append_text(text, outcomes[i]);
        if (outcomes[i].ending != Ending::kWallExhausted) continue;
        os::note(fmt::format("{}: wall exhausted in turn {}. Only the finished turns are printed.",
                             stream.place(i), outcomes[i].turns + 1));
        all_finished = false;
    }
    os::print(text);
    return all_finished;
}

/// Ends the solving at the game that an engine failed on.
struct EngineFailed : InputError {
    using InputError::InputError;
};

/// For an engine that may fail, or refuse a game. `ours` only tell which games it may be given, and
/// where the wall runs out.
bool tell_answers_of(harness::Subject& engine, const GameStream& stream,
                     std::span<const Game> games, std::span<const Outcome> ours) {
    std::size_t given = 0;
    while (given < games.size() && (engine.traits.takes_illegal_games ||
                                    harness::keeps_promises(games[given], ours[given])))
        ++given;
    std::vector<Outcome> outcomes(given);
    const harness::Played played = engine.play({games.first(given)}, {outcomes}, {});
    outcomes.resize(played.answered);
    for (std::size_t i = 0; i < outcomes.size(); ++i) outcomes[i].ending = ours[i].ending;
    const bool all_finished = tell_answers(stream, outcomes);
    if (played.fault)
        throw EngineFailed(fmt::format("{}: {} {}.", stream.place(played.answered), engine.id.name,
                                       played.fault->what));
    if (given < games.size())
        throw InputError(fmt::format(
            "{}: {} takes only legal games, and here {}.", stream.place(given), engine.id.name,
            fmt::join(harness::broken_promises(games[given], ours[given]), "; ")));
    return all_finished;
}

std::string legality_in_words(const std::vector<std::string>& broken, std::string_view flaw) {
    if (!broken.empty()) return fmt::format("illegal: {}", fmt::join(broken, "; "));
    if (flaw.empty()) return "legal";
    return fmt::format("legal, but not in the exact layout that solutions reading by line need: {}",
                       flaw);
}

}  // namespace

ExitStatus run(const Solve& options, const Stop& stop) try {
    const auto& set = os::chosen_instruction_set();
    const harness::Subjects engines =
        os::with_external_engines(harness::engines_for(set), options.with, stop);
    if (options.engine.empty() && options.with.size() > 1)
        throw std::invalid_argument("say with --engine which of your engines is to play.");
    const auto fastest = harness::fastest_engine(set);
    const auto usual = options.with.empty() ? fastest : engines.back();
    const auto engine = options.engine.empty() ? usual : engine_named(engines, options.engine);
    const bool needs_ours = !engine->traits.tells_ending;
    bool all_finished = true;
    play_files(options.files, needs_ours ? *fastest : *engine,
               [&](const GameStream& stream, auto games, auto outcomes) {
                   all_finished &= needs_ours ? tell_answers_of(*engine, stream, games, outcomes)
                                              : tell_answers(stream, outcomes);
               });
    return all_finished ? kNothingWrong : kFoundSomething;
} catch (const EngineFailed& failure) {
    os::note(failure.what());
    return kFoundSomething;
}

ExitStatus run(const Validate& options, const Stop& /*stop*/) {
    bool all_legal = true;
    const auto tell = [&](const GameStream& stream, auto games, auto outcomes) {
        std::string text;
        for (std::size_t i = 0; i < games.size(); ++i) {
            const auto broken = harness::broken_promises(games[i], outcomes[i]);
            text += printable(stream.place(i)) + ": " + legality_in_words(broken, stream.flaw(i)) +
                    '\n';
            all_legal &= broken.empty();
        }
        os::print(text);
    };
    play_files(options.files, *harness::fastest_engine(os::chosen_instruction_set()), tell);
    return all_legal ? kNothingWrong : kFoundSomething;
}

}  // namespace ruins::cli
