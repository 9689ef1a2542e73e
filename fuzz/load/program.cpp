#include "fuzz/load/program.hpp"

#include <ruins/solver.hpp>

#include <sstream>

#include "fuzz/load/ending.hpp"

namespace ruins::os {
namespace {

using harness::Played;

class Program : public harness::Subject {
  public:
    Program(Identity identity, Command command, std::uint64_t address_space, const Stop& stop,
            Review review)
        : Subject(std::move(identity), kProgramTraits),
          command_(std::move(command)),
          address_space_(address_space),
          stop_(stop),
          review_(std::move(review)) {}

    Played play(const harness::GameBatch& batch, const harness::Results& results,
                const Limits& limits) override {
        return play_as_text(batch, results, [&](auto input) { return run(input, limits); });
    }

    std::shared_ptr<Subject> for_another_job() const override {
        return std::make_shared<Program>(id, command_, address_space_, stop_, review_);
    }

  private:
    Played run(std::string_view input, const Limits& limits) {
        Run run = process_.run(input, limits);
        require_packages(run, command_.words.front());
        require_sound_machine(run.exit, "the solution", address_space_);
        const bool answered = run.exit.succeeded();
        Played played{.answered = answered ? 1U : 0U,
                      .fault = answered ? std::nullopt : fault_in(run.exit, limits),
                      .time = run.exit.time,
                      .output = std::move(run.output),
                      .errors = std::move(run.errors),
                      .read_input = run.exit.read_input,
                      .read_by_name = run.exit.read_by_name,
                      .written_file = run.written_file};
        review_(played, limits);
        return played;
    }

    Command command_;
    std::uint64_t address_space_;
    const Stop& stop_;
    Review review_;
    Process process_{command_, stop_};
};

}  // namespace

Played play_as_text(const harness::GameBatch& batch, const harness::Results& results,
                    const PlayText& play) {
    Played last;
    for (std::size_t i = 0; i < batch.games.size() && last.answered == i; ++i) {
        last = play(batch.text.empty() ? to_text(batch.games[i]) : std::string(batch.text));
        last.answered += i;
        Outcome& outcome = results.outcomes[i] = {};
        std::istringstream scores(last.output);
        while (outcome.turns < kMaxTurns && scores >> outcome.scores[outcome.turns])
            ++outcome.turns;
    }
    return last;
}

std::shared_ptr<harness::Subject> program_subject(harness::Subject::Identity identity,
                                                  const Command& command,
                                                  std::uint64_t address_space, const Stop& stop,
                                                  const Review& review) {
    return std::make_shared<Program>(std::move(identity), command, address_space, stop, review);
}

}  // namespace ruins::os
