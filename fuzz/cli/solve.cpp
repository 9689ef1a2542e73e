// solve and validate: the two commands that play whole files and say something about each game.
#include <fmt/format.h>
#include <unistd.h>

#include "fuzz/cli/commands.hpp"
#include "fuzz/games/legality.hpp"
#include "fuzz/linux/terminal.hpp"
#include "fuzz/reader/game_stream.hpp"
#include "solver/text.hpp"

namespace ruins::cli {
namespace {

/// Has `tell(text, reader, chunk, i)` add a line for each game. It returns false on a finding.
ExitStatus tell_of_each_game(const Files& files, const harness::Engine* engine, auto tell) {
    const bool typed = files.empty() && ::isatty(STDIN_FILENO) != 0;
    harness::BulkPlayer player =
        typed ? harness::BulkPlayer(engine, 1) : harness::BulkPlayer(engine);
    ExitStatus status = system::kNothingWrong;
    std::string text;
    for (const std::string& file : files.empty() ? Files{"-"} : files) {
        harness::GameReader reader = harness::open_games(file, system::note);
        player.play(reader, [&](const harness::Chunk& chunk) {
            text.clear();
            for (std::size_t i = 0; i < chunk.games.size(); ++i)
                if (!tell(text, reader, chunk, i)) status = system::kFoundSomething;
            system::print(text);
        });
    }
    return status;
}

bool tell_answer(std::string& text, const harness::GameReader& reader, const harness::Chunk& chunk,
                 std::size_t i) {
    const Outcome& outcome = chunk.outcomes[i];
    detail::append_text(text, outcome);
    if (outcome.ending != Ending::kWallExhausted) return true;
    system::note(fmt::format("{}: wall exhausted in turn {}. Only the finished turns are printed.",
                             reader.place(chunk.origins[i].line), outcome.turns + 1));
    return false;
}

bool tell_legality(std::string& text, const harness::GameReader& reader,
                   const harness::Chunk& chunk, std::size_t i) {
    const auto broken = harness::broken_promises(chunk.games[i], chunk.outcomes[i]);
    text += system::printable(reader.place(chunk.origins[i].line));
    if (!broken.empty())
        text += fmt::format(": illegal: {}\n", fmt::join(broken, "; "));
    else if (chunk.origins[i].exact)
        text += ": legal\n";
    else
        text += ": legal, but not in the exact layout that solutions reading by line need\n";
    return broken.empty();
}

}  // namespace

ExitStatus run(const Solve& options) {
    const harness::Engine* const engine =
        options.engine.empty() ? nullptr : &harness::engine_named(options.engine);
    return tell_of_each_game(options.files, engine, tell_answer);
}

ExitStatus run(const Validate& options) {
    return tell_of_each_game(options.files, nullptr, tell_legality);
}

}  // namespace ruins::cli
