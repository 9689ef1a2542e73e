// Solutions that need no compiler and no clock.
#pragma once

#include <ruins/solver.hpp>

#include "fuzz/check/check.hpp"

namespace ruins::check {

using Behaviour = std::function<Run(const Game&)>;

struct Fake : Solution {
    using OnText = std::function<Run(std::string_view input)>;

    explicit Fake(OnText given) : on_text(std::move(given)) {}

    Run run(int /*job*/, std::string_view input, const Limits& limits) override {
        Run run = on_text(input);
        if (run.exit.cause == Exit::Cause::kTime) run.exit.time = limits.time;
        if (!limits.locate) run.lines.clear();
        return run;
    }

    OnText on_text;
};

inline Run printing(const std::string& output) { return {{.read_input = true}, output, ""}; }
inline Run right(const Game& game) { return printing(to_text(play(game))); }
inline Run ending(Exit::Cause cause) {
    return {.exit = {cause, 6}, .output = "", .errors = "", .lines = {7}};
}

/// It prints nothing on an input that is not one game.
inline std::unique_ptr<Solution> fake(const Behaviour& behaviour) {
    return std::make_unique<Fake>([=](std::string_view input) {
        try {
            return behaviour(parse(input));
        } catch (const ParseError&) {
            return printing("");
        }
    });
}

inline CheckPlan usual_plan(int jobs = 1) {
    return {.seed = 1, .games = 200, .limits = {Seconds(2), 1 << 30}, .jobs = jobs};
}

inline CheckResult check_of(const Behaviour& behaviour, const CheckPlan& plan = usual_plan(),
                            const Stop& stop = {}) {
    return check({fake(behaviour)}, plan, stop);
}

inline Words names_in(const CheckResult& result) {
    return result.cause.diagnosis ? result.cause.diagnosis->model.names() : Words{};
}

}  // namespace ruins::check
