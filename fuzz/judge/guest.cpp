#include "fuzz/judge/guest.hpp"

#include <ruins/solver.hpp>

namespace ruins::judge {
namespace {

/// A program that reads a game, has a fresh copy of the guest play it, and prints the scores.
class GuestAsProgram : public Solution {
  public:
    explicit GuestAsProgram(harness::Seat& seat) : seat_(seat) {}

    Run run(int /*job*/, std::string_view input, const Limits& /*limits*/) override {
        using enum Exit::Cause;
        const Stopwatch stopwatch;
        const Game game = parse(input);
        harness::Playthrough played;
        seat_.restart(true);
        const harness::Progress progress =
            seat_.play(std::array{&game}, {{&played.outcome, 1}, {&played.trace, 1}});
        if (progress.answered == 1)
            return {{kReturned, 0, stopwatch.elapsed(), true}, to_text(played.outcome), ""};
        if (!progress.fault) return {{kInterrupt}, "", ""};
        const bool hung = progress.fault->kind == harness::Fault::Kind::kTimeout;
        return {{hung ? kTime : kSignal, 0, stopwatch.elapsed(), true}, "", ""};
    }

  private:
    harness::Seat& seat_;
};

}  // namespace

Naming name_mistakes(harness::Seat& seat, const Game& game, std::uint64_t seed, const Stop& stop) {
    constexpr Seconds kMostTime{30};
    GuestAsProgram program(seat);
    Referee referee(program, {kMostTime, 0}, 1, stop);
    referee.allow(kMostTime);
    return name_mistakes(referee, seed, {game, play(game), {}}, kOutputsForAName);
}

}  // namespace ruins::judge
