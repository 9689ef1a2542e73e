// Somebody's program as a subject: a process for each game.
#include <ruins/solver.hpp>

#include <sstream>

#include "fuzz/base/text.hpp"
#include "fuzz/load/build.hpp"
#include "fuzz/load/ending.hpp"
#include "fuzz/subject/complaints.hpp"

namespace ruins::os {
namespace {

/// Throws if `run` failed for want of a module or library that `program` does not have.
void require_packages(const Run& run, const std::string& program) {
    if (run.exit.cause != Exit::Cause::kReturned || run.exit.succeeded()) return;
    if (const auto line = line_with(
            run.errors, {": No module named ", "Error: Cannot find module",
                         "cannot open shared object file", "Could not find or load main class"}))
        throw std::runtime_error(fmt::format(
            "{} lacks something that the solution needs: {}. If the name is right, install it "
            "or do without it: the judge may lack it too.",
            program, *line));
}

class ProgramSubject : public harness::Subject {
  public:
    ProgramSubject(Program program, const Stop& stop)
        : Subject(program.identity, harness::kProgramTraits),
          program_(std::move(program)),
          stop_(stop) {}

    Played play(const harness::GameBatch& batch, const harness::Results& results,
                const Limits& limits) override {
        Played last;
        for (std::size_t i = 0; i < batch.games.size() && last.answered == i; ++i) {
            last =
                run(batch.text.empty() ? to_text(batch.games[i]) : std::string(batch.text), limits);
            last.answered += i;
            auto& [turns, ending, scores] = results.outcomes[i] = {};
            for (std::istringstream text(last.output); turns < kMaxTurns && text >> scores[turns];)
                ++turns;
        }
        return last;
    }

    void restart() override { is_restarted_ = true; }

    std::shared_ptr<Subject> for_another_job() const override {
        return subject_of(program_, stop_);
    }

  private:
    /// The judge has no input.txt, and many solutions do something else where there is one. So only
    /// those get it that cannot read the game without it.
    bool needs_input_file(std::string_view input, Limits limits) {
        const Exit with = process_.run(input, limits, true).exit;
        if (with.read_input && !with.read_by_name) return false;
        // One that reads nothing may well loop for ever.
        limits.time = std::min(limits.time, 4 * with.time + Seconds(0.2));
        const Run without = process_.run(input, limits);
        const bool has_other_trouble = shows_exception(without.errors) &&
                                       !missing_file_complaint(without.errors) &&
                                       !line_with(without.errors, {std::string(kNote) + "open "});
        return !without.exit.read_input && !has_other_trouble;
    }

    Played run(std::string_view input, const Limits& limits) {
        if (!std::exchange(is_restarted_, false) && program_.reuse)
            if (auto played = program_.reuse(input, limits)) return *played;
        if (!gets_input_file_) gets_input_file_ = needs_input_file(input, limits);
        Run run = process_.run(input, limits, *gets_input_file_);
        require_packages(run, program_.command.words.front());
        require_sound_machine(run.exit, "the solution", program_.address_space);
        const bool answered = run.exit.succeeded();
        Played played{.answered = answered ? 1U : 0U,
                      .fault = answered ? std::nullopt : fault_in(run.exit, limits),
                      .time = run.exit.time,
                      .output = std::move(run.output),
                      .errors = std::move(run.errors),
                      .memory = run.exit.memory,
                      .read_input = run.exit.read_input,
                      .read_by_name = run.exit.read_by_name,
                      .written_file = run.written_file};
        if (program_.review) program_.review(played, limits);
        return played;
    }

    Program program_;
    const Stop& stop_;
    Process process_{program_.command, stop_};
    bool is_restarted_ = false;
    std::optional<bool> gets_input_file_;
};

}  // namespace

std::shared_ptr<harness::Subject> subject_of(Program program, const Stop& stop) {
    return std::make_shared<ProgramSubject>(std::move(program), stop);
}

Submission submission_of(const Program& program, const Stop& stop) {
    const auto on_large_stack = [program, &stop] {
        return subject_of(
            {program.identity, with_large_stack(program.command), program.address_space}, stop);
    };
    return {.subject = subject_of(program, stop), .with_large_stack = on_large_stack};
}

}  // namespace ruins::os
