#include "fuzz/check/external.hpp"

#include <ruins/solver.hpp>

namespace ruins::check {
namespace {

/// A program that reads a game, has a fresh copy of the external engine play it, and prints the
/// scores.
class ExternalAsProgram : public Solution {
  public:
    explicit ExternalAsProgram(harness::Subject& subject) : subject_(subject) {}

    Run run(int /*job*/, std::string_view input, const Limits& /*limits*/) override {
        using enum Exit::Cause;
        const Stopwatch stopwatch;
        const Game game = parse(input);
        harness::Playthrough played;
        subject_.restart(true);
        const harness::Progress progress =
            subject_.play(std::array{&game}, {{&played.outcome, 1}, {&played.trace, 1}});
        if (progress.answered == 1)
            return {{kReturned, 0, stopwatch.elapsed(), true}, to_text(played.outcome), ""};
        if (!progress.fault) return {{kInterrupt}, "", ""};
        const bool hung = progress.fault->kind == harness::Fault::Kind::kTimeout;
        return {{hung ? kTime : kSignal, 0, stopwatch.elapsed(), true}, "", ""};
    }

  private:
    harness::Subject& subject_;
};

}  // namespace

Naming name_mistakes(harness::Subject& subject, const Game& game, std::uint64_t seed,
                     const Stop& stop) {
    constexpr Seconds kMostTime{30};
    ExternalAsProgram program(subject);
    ProgramRunner runner(program, {kMostTime, 0}, 1, stop);
    runner.allow(kMostTime);
    return name_mistakes(runner, seed, {game, play(game), {}}, kOutputsForAName);
}

}  // namespace ruins::check
