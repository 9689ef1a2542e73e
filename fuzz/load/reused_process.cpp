#include "fuzz/load/reused_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>

#include <deque>
#include <mutex>

#include "fuzz/base/errors.hpp"

namespace ruins::os {
namespace {

using namespace std::chrono_literals;

/// A game that takes longer gains little here.
constexpr Seconds kLongestGame = 400ms;
constexpr Seconds kLongestStart = 10s;
constexpr std::uint64_t kMostHostMemory = 128 << 20;

struct Reply {
    enum : std::uint8_t { kDeclined, kReturned, kSignal } ending;
    std::uint8_t code;
    std::uint8_t read_input;
};

/// Open at both ends, so that nothing waits for the host. Closing it discards what is unread.
Descriptor open_pipe(const fs::path& path) {
    ::mkfifo(path.c_str(), 0600);
    Descriptor pipe(::open(path.c_str(), O_RDWR | O_CLOEXEC));
    if (!pipe.is_open()) throw_errno("cannot make " + path.string());
    return pipe;
}

class Host {
  public:
    /// The hyphens keep the pipes' names from those of Java's packages.
    Host(const Build& build, const Hosting& hosting, int number)
        : games_path_(build.directory / fmt::format("games-{}", number)),
          replies_path_(build.directory / fmt::format("replies-{}", number)),
          games_in_a_life_(hosting.games_in_a_life),
          stop_(build.options.stop),
          runner_(with_pipes(in_utf8(hosting.command)), build.options.stop) {}

    std::optional<Run> play(std::string_view input, Seconds limit) {
        const std::scoped_lock lock(mutex_);
        if (in_vain_ > 3 + played_ / 4 || stop_.requested()) return std::nullopt;
        std::optional<Run> run = is_running() || start() ? ask(input, limit) : std::nullopt;
        const bool hung = run && run->exit.cause == Exit::Cause::kTime;
        // Its own start might take it over the limit.
        if (run && !hung && run->exit.time > limit / 2) run.reset();
        if (!run || hung || run->exit.time > kLongestGame)
            ++in_vain_;
        else if (++played_ % games_in_a_life_ == 0)
            end();
        return run;
    }

  private:
    bool is_running() const { return games_.is_open(); }

    Command with_pipes(Command command) const {
        command.environment.emplace_back("RUINS_GAMES", games_path_);
        command.environment.emplace_back("RUINS_REPLIES", replies_path_);
        return command;
    }

    bool start() {
        games_ = open_pipe(games_path_);
        replies_ = open_pipe(replies_path_);
        runner_.start("", {Seconds(1e9), kMostHostMemory});
        return await(kLongestStart).has_value();
    }

    std::optional<Run> ask(std::string_view input, Seconds limit) {
        const Stopwatch stopwatch;
        write_all(games_.get(), input, games_path_);
        const std::optional<Reply> reply = await(limit);
        Run run{{Exit::Cause::kTime, 0, stopwatch.elapsed(), true}, "", ""};
        run.resident = true;
        if (!reply && run.exit.time >= limit) return run;
        if (!reply || reply->ending == Reply::kDeclined) return std::nullopt;
        run.exit.cause =
            reply->ending == Reply::kSignal ? Exit::Cause::kSignal : Exit::Cause::kReturned;
        run.exit.code = reply->code;
        run.exit.read_input = reply->read_input != 0;
        run.signal = signal_in(run.exit);
        run.output = read_file(runner_.scratch() / "output", SIZE_MAX);
        return run;
    }

    /// Ends the host if no reply comes.
    std::optional<Reply> await(Seconds limit) {
        constexpr int kPollMilliseconds = 20;
        std::array<pollfd, 2> events{
            {{replies_.get(), POLLIN, 0}, {runner_.end_of_run(), POLLIN, 0}}};
        for (const Stopwatch waiting; ::poll(events.data(), events.size(), kPollMilliseconds) <= 0;)
            if (waiting.elapsed() > limit || stop_.requested()) break;
        Reply reply{};
        if (events[0].revents != 0 && ::read(replies_.get(), &reply, sizeof reply) == sizeof reply)
            return reply;
        end();
        return std::nullopt;
    }

    void end() {
        if (!is_running()) return;
        runner_.cut_short();
        runner_.finish();
        games_ = Descriptor();
        replies_ = Descriptor();
    }

    fs::path games_path_;
    fs::path replies_path_;
    int games_in_a_life_;
    const Stop& stop_;
    Runner runner_;
    std::mutex mutex_;
    Descriptor games_;
    Descriptor replies_;
    int played_ = 0;
    int in_vain_ = 0;
};

struct Hosted : check::Solution {
    Run run(int job, std::string_view input, const Limits& limits) override {
        if (limits.may_share)
            if (auto run = hosts[job % hosts.size()].play(input, limits.time))
                return std::move(*run);
        return apart->run(job, input, limits);
    }

    std::deque<Host> hosts;
    std::unique_ptr<Solution> apart;
};

}  // namespace

std::unique_ptr<check::Solution> with_hosts(const Build& build, const Hosting& hosting,
                                            std::unique_ptr<check::Solution> apart) {
    if (build.options.memory < kMostHostMemory) return apart;
    auto hosted = std::make_unique<Hosted>();
    hosted->apart = std::move(apart);
    for (int number = 0; number < std::min(hosting.most_hosts, build.options.jobs); ++number)
        hosted->hosts.emplace_back(build, hosting, number);
    return hosted;
}

}  // namespace ruins::os
