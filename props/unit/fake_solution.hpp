// Solutions that need no compiler and no clock.
#pragma once

#include <ruins/solver.hpp>

#include "fuzz/check/check.hpp"

namespace ruins::check {

using Behaviour = std::function<Played(const Game&)>;
using Kind = harness::Fault::Kind;

struct Fake : harness::Subject {
    using OnText = std::function<Played(std::string_view input, const Limits&)>;

    explicit Fake(OnText given)
        : Subject({"fake"}, harness::kProgramTraits), on_text(std::move(given)) {}

    Played play(const harness::GameBatch& batch, const harness::Results& /*results*/,
                const Limits& limits) override {
        Played run = on_text(batch.text.empty() ? to_text(batch.games[0]) : batch.text, limits);
        if (run.fault && run.fault->kind == Kind::kTimeout) run.time = limits.time;
        if (run.fault && !limits.locate) run.fault->lines.clear();
        return run;
    }

    std::shared_ptr<Subject> for_another_job() const override {
        return std::make_shared<Fake>(*this);
    }

    OnText on_text;
};

inline Played printing(const std::string& output) { return {.answered = 1, .output = output}; }
inline Played right(const Game& game) { return printing(to_text(play(game))); }
inline Played ending(Kind kind, const std::string& signal = "SIGABRT") {
    return {.fault = {{kind, "fails", kind == Kind::kCrash ? signal : "", 6, {7}}},
            .read_input = false};
}

/// It prints nothing on an input that is not one game.
inline std::shared_ptr<Fake> fake(const Behaviour& behaviour) {
    return std::make_shared<Fake>([=](std::string_view input, const Limits&) {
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
