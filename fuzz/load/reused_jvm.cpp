#include "fuzz/load/reused_jvm.hpp"

#include <mutex>

#include "fuzz/load/ending.hpp"

namespace ruins::os {
namespace {

using harness::Played;

/// One serves all jobs, as each would have to warm up.
class ReusedJvm {
  public:
    static constexpr std::uint64_t kMemory = 128 << 20;

    ReusedJvm(const Command& command, const Stop& stop) : process_(command, stop) {}

    std::optional<Played> play(std::string_view input, Seconds limit) {
        constexpr int kGamesInALife = 2000;
        constexpr Seconds kLongestThatGains{0.4};
        const std::scoped_lock lock(mutex_);
        if (in_vain_ > 3 + played_ / 4) return std::nullopt;
        if (!process_.is_running()) process_.start({Seconds(10), kMemory});
        std::optional<Played> played =
            process_.is_running() ? ask(input, {limit, kMemory}) : std::nullopt;
        if (!played || played->hit_limit() || played->time > kLongestThatGains)
            ++in_vain_;
        else if (++played_ % kGamesInALife == 0)
            process_.end();
        return played;
    }

  private:
    std::optional<Played> ask(std::string_view input, const Limits& limits) {
        const Stopwatch stopwatch;
        const Process::Answer answer = process_.ask(input, limits);
        Played played{.time = stopwatch.elapsed(), .reused = true};
        if (const Run* const end = std::get_if<Run>(&answer)) {
            played.fault = fault_in(end->exit, limits);
            return end->exit.cause == Exit::Cause::kTime ? std::optional(played) : std::nullopt;
        }
        // Whether it played, its exit status, and whether it read the game.
        const auto& reply = std::get<std::string>(answer);
        // The start of a JVM might take a slow game over the limit.
        if (reply.at(0) == 0 || played.time > limits.time / 2) return std::nullopt;
        const int status = static_cast<unsigned char>(reply.at(1));
        if (status != 0) played.fault = fault_in({Exit::Cause::kReturned, status}, limits);
        played.answered = status == 0 ? 1 : 0;
        played.read_input = reply.at(2) != 0;
        played.output = read_file(process_.scratch() / "output", SIZE_MAX);
        return played;
    }

    Process process_;
    std::mutex mutex_;
    int played_ = 0;
    int in_vain_ = 0;
};

class JavaProgramSubject : public harness::Subject {
  public:
    JavaProgramSubject(std::shared_ptr<Subject> fresh, std::shared_ptr<ReusedJvm> jvm)
        : Subject(fresh->id, fresh->traits), fresh_(std::move(fresh)), jvm_(std::move(jvm)) {}

    Played play(const harness::GameBatch& batch, const harness::Results& results,
                const Limits& limits) override {
        return play_as_text(batch, results, [&](std::string_view input) {
            if (!std::exchange(is_restarted_, false) && limits.memory >= ReusedJvm::kMemory)
                if (auto played = jvm_->play(input, limits.time)) return *played;
            Outcome unused;
            return fresh_->play({batch.games.first(1), {}, input}, {{&unused, 1}}, limits);
        });
    }

    void restart() override { is_restarted_ = true; }

    std::shared_ptr<Subject> for_another_job() const override {
        return std::make_shared<JavaProgramSubject>(fresh_->for_another_job(), jvm_);
    }

  private:
    std::shared_ptr<Subject> fresh_;
    std::shared_ptr<ReusedJvm> jvm_;
    bool is_restarted_ = false;
};

}  // namespace

std::shared_ptr<harness::Subject> with_reused_jvm(std::shared_ptr<harness::Subject> fresh,
                                                  Command command, const Stop& stop) {
    command.stays = true;
    return std::make_shared<JavaProgramSubject>(std::move(fresh),
                                                std::make_shared<ReusedJvm>(command, stop));
}

}  // namespace ruins::os
