#include <ruins/solver.hpp>

#include "fuzz/cli/commands.hpp"
#include "solver/text.hpp"

namespace ruins::cli {
namespace {

void print_games(const harness::Generator& generator, std::uint64_t count) {
    constexpr std::size_t kBlockBytes = 1 << 16;
    std::string text;
    Game game;
    for (std::uint64_t index = 0; index < count; ++index) {
        generator.make(index, game);
        detail::append_text(text, game);
        if (text.size() < kBlockBytes) continue;
        os::print(text);
        text.clear();
    }
    os::print(text);
}

void save_games(const harness::Generator& generator, const Gen& options, Stop& stop) {
    os::stop_on_signals(stop);
    for (std::uint64_t index = 0; index < options.count && !stop.requested(); ++index) {
        const Game game = generator(index);
        const std::string stem = os::fs::path(options.out) / fmt::format("{:06}", index);
        const std::string answer = to_text(play(game));
        // Looked at first, so that no game is ever left beside another game's answer.
        os::require_free(stem + ".ans", answer);
        os::write_new_file(stem + ".in", to_text(game));
        os::write_new_file(stem + ".ans", answer);
    }
}

}  // namespace

ExitStatus run(const Gen& options, Stop& stop) {
    const harness::Generator generator(options.seed, options.profile);
    if (!options.out.empty()) os::prepare_directory(options.out);
    os::note(fmt::format("seed {}", options.seed));
    if (options.out.empty())
        print_games(generator, options.count);
    else
        save_games(generator, options, stop);
    return kNothingWrong;
}

}  // namespace ruins::cli
