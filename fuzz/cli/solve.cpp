// solve and validate: the two commands that play whole files and say something about each game.
#include <fmt/ranges.h>

#include "fuzz/cli/commands.hpp"
#include "fuzz/games/legality.hpp"
#include "fuzz/load/game_files.hpp"
#include "fuzz/os/terminal.hpp"
#include "solver/text.hpp"

namespace ruins::cli {
namespace {

using harness::GameStream;

constexpr std::size_t kChunkGames = 1024;

/// Hands each chunk of games to `take`, with the outcomes that `engine` gives.
void play_files(Files files, const harness::Engine& engine, const Context& context,
                const std::function<void(const GameStream&, std::span<const Game>,
                                         std::span<const Outcome>)>& take) {
    if (files.empty()) files = {"-"};
    GameStream stream(files, os::open_games);
    stream.play(engine, context.instruction_set,
                std::ranges::any_of(files, os::is_typed) ? 1 : kChunkGames,
                [&](auto games, auto outcomes) { take(stream, games, outcomes); });
}

/// Has `tell` add a line to the text for each game. It returns false on a finding.
ExitStatus tell_of_each_game(const Files& files, const harness::Engine& engine,
                             const Context& context, auto tell) {
    ExitStatus status = kNothingWrong;
    play_files(files, engine, context, [&](const GameStream& stream, auto games, auto outcomes) {
        std::string text;
        for (std::size_t i = 0; i < games.size(); ++i)
            if (!tell(text, stream, i, games[i], outcomes[i])) status = kFoundSomething;
        os::print(text);
    });
    return status;
}

bool tell_answer(std::string& text, const GameStream& stream, std::size_t i, const Game& /*game*/,
                 const Outcome& outcome) {
    detail::append_text(text, outcome);
    if (outcome.ending != Ending::kWallExhausted) return true;
    os::note(fmt::format("{}: wall exhausted in turn {}. Only the finished turns are printed.",
                         stream.place(i), outcome.turns + 1));
    return false;
}

/// Ends an external engine's solving at the game that it failed on.
struct Stumble : InputError {
    using InputError::InputError;
};

/// Our own outcomes only tell which games it may be given, and where the wall runs out.
ExitStatus solve_on_external(const Files& files, const harness::Engine& engine,
                             const Context& context) try {
    const harness::External& external = *engine.external;
    const auto subject = external.subject(harness::Entry::kOne);
    ExitStatus status = kNothingWrong;
    const auto take = [&](const GameStream& stream, std::span<const Game> games, auto ours) {
        std::size_t given = 0;
        while (given < games.size() &&
               (external.takes_illegal_games || harness::keeps_promises(games[given], ours[given])))
            ++given;
        std::vector<Outcome> outcomes(given);
        const auto [answered, fault, time] =
            subject->play(harness::addresses_of(games.first(given)), {outcomes});
        std::string text;
        for (std::size_t i = 0; i < answered; ++i) {
            outcomes[i].ending = ours[i].ending;
            if (!tell_answer(text, stream, i, games[i], outcomes[i])) status = kFoundSomething;
        }
        os::print(text);
        if (fault)
            throw Stumble(
                fmt::format("{}: {} {}.", stream.place(answered), engine.name, fault->what));
        if (given < games.size())
            throw InputError(fmt::format(
                "{}: {} takes only legal games, and here {}.", stream.place(given), engine.name,
                fmt::join(harness::broken_promises(games[given], ours[given]), "; ")));
    };
    play_files(files, harness::fastest_engine(context.instruction_set), context, take);
    return status;
} catch (const Stumble& stumble) {
    os::note(stumble.what());
    return kFoundSomething;
}

bool tell_legality(std::string& text, const GameStream& stream, std::size_t i, const Game& game,
                   const Outcome& outcome) {
    const auto broken = harness::broken_promises(game, outcome);
    text += printable(stream.place(i));
    if (!broken.empty())
        text += fmt::format(": illegal: {}\n", fmt::join(broken, "; "));
    else if (stream.flaw(i).empty())
        text += ": legal\n";
    else
        text += fmt::format(
            ": legal, but not in the exact layout that solutions reading by line need: {}\n",
            stream.flaw(i));
    return broken.empty();
}

}  // namespace

ExitStatus run(const Solve& options, const Context& context) {
    harness::Engines engines = context.engines;
    os::add_externals(engines, options.externals, context.stop);
    if (options.engine.empty() && options.externals.size() > 1)
        throw std::invalid_argument("say with --engine which of your engines is to play.");
    const harness::Engine usual = options.externals.empty()
                                      ? harness::fastest_engine(context.instruction_set)
                                      : engines.back();
    const harness::Engine& engine =
        options.engine.empty() ? usual : harness::engine_named(engines, options.engine);
    return engine.external ? solve_on_external(options.files, engine, context)
                           : tell_of_each_game(options.files, engine, context, tell_answer);
}

ExitStatus run(const Validate& options, const Context& context) {
    return tell_of_each_game(options.files, harness::fastest_engine(context.instruction_set),
                             context, tell_legality);
}

}  // namespace ruins::cli
