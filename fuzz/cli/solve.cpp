// solve and validate: the two commands that play whole files and say something about each game.
#include <fmt/ranges.h>

#include "fuzz/cli/commands.hpp"
#include "fuzz/games/legality.hpp"
#include "fuzz/linux/game_files.hpp"
#include "fuzz/linux/terminal.hpp"
#include "solver/text.hpp"

namespace ruins::cli {
namespace {

using harness::GameStream;

/// Has `tell` add a line to the text for each game. It returns false on a finding.
ExitStatus tell_of_each_game(Files files, const std::string& engine, const Context& context,
                             auto tell) {
    constexpr std::size_t kChunkGames = 1024;
    if (files.empty()) files = {"-"};
    GameStream stream(files, os::open_games);
    ExitStatus status = kNothingWrong;
    const auto take = [&](std::span<const Game> games, std::span<const Outcome> outcomes) {
        std::string text;
        for (std::size_t i = 0; i < games.size(); ++i)
            if (!tell(text, stream, i, games[i], outcomes[i])) status = kFoundSomething;
        os::print(text);
    };
    stream.play(engine.empty() ? harness::fastest_engine(context.instruction_set)
                               : harness::engine_named(context.engines, engine),
                context.instruction_set, std::ranges::any_of(files, os::is_typed) ? 1 : kChunkGames,
                take);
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
    return tell_of_each_game(options.files, options.engine, context, tell_answer);
}

ExitStatus run(const Validate& options, const Context& context) {
    return tell_of_each_game(options.files, "", context, tell_legality);
}

}  // namespace ruins::cli
