#include "fuzz/linux/resident.hpp"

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

/// A game that takes longer gains little here, and only a process of its own can time it fairly.
constexpr Seconds kLongestGame = 400ms;
constexpr Seconds kLongestStart = 10s;
constexpr std::uint64_t kMostMemory = 128 << 20;

struct Reply {
    std::uint8_t is_played;
    std::uint8_t status;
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
          runner_(with_pipes(in_utf8(hosting.command)), build.options.stop) {}

    std::optional<Run> play(std::string_view input, Seconds patience) {
        const std::scoped_lock lock(mutex_);
        // A game that is declined is paid for twice.
        if (declined_ > 3 + played_ / 4) return std::nullopt;
        std::optional<Run> run = games_.is_open() || start() ? ask(input, patience) : std::nullopt;
        if (!run)
            ++declined_;
        else if (++played_ % games_in_a_life_ == 0)
            end();
        return run;
    }

  private:
    Command with_pipes(Command command) const {
        command.environment.emplace_back("RUINS_GAMES", games_path_);
        command.environment.emplace_back("RUINS_REPLIES", replies_path_);
        return command;
    }

    bool start() {
        games_ = open_pipe(games_path_);
        replies_ = open_pipe(replies_path_);
        runner_.start("", {Seconds(1e9), kMostMemory});
        return await(kLongestStart).has_value();
    }

    std::optional<Run> ask(std::string_view input, Seconds patience) {
        const Stopwatch stopwatch;
        write_all(games_.get(), input, games_path_);
        const std::optional<Reply> reply = await(patience);
        if (!reply || reply->is_played == 0) return std::nullopt;
        return Run{.exit = {.code = reply->status,
                            .time = stopwatch.elapsed(),
                            .read_input = reply->read_input != 0},
                   .output = read_file(runner_.scratch() / "output", SIZE_MAX),
                   .errors = "",
                   .resident = true};
    }

    /// Ends the host if no reply comes.
    std::optional<Reply> await(Seconds patience) {
        std::array<pollfd, 2> events{
            {{replies_.get(), POLLIN, 0}, {runner_.end_of_run(), POLLIN, 0}}};
        ::poll(events.data(), events.size(), static_cast<int>(patience / 1ms));
        Reply reply{};
        if (events[0].revents != 0 && ::read(replies_.get(), &reply, sizeof reply) == sizeof reply)
            return reply;
        end();
        return std::nullopt;
    }

    void end() {
        runner_.cut_short();
        runner_.finish();
        games_ = Descriptor();
        replies_ = Descriptor();
    }

    fs::path games_path_;
    fs::path replies_path_;
    int games_in_a_life_;
    Runner runner_;
    std::mutex mutex_;
    Descriptor games_;  // Open while the host runs, as is the next.
    Descriptor replies_;
    int played_ = 0;
    int declined_ = 0;
};

struct Hosted : judge::Solution {
    Run run(int job, std::string_view input, const Limits& limits) override {
        const bool may_share =
            !limits.own_process && !limits.locate && limits.memory >= kMostMemory;
        const Seconds patience = std::min(limits.time / 2, kLongestGame);
        if (may_share && !stop->requested())
            if (auto run = hosts[job % hosts.size()].play(input, patience)) return std::move(*run);
        return apart->run(job, input, limits);
    }

    const Stop* stop = nullptr;
    std::deque<Host> hosts;
    std::unique_ptr<Solution> apart;
};

}  // namespace

std::unique_ptr<judge::Solution> with_hosts(const Build& build, const Hosting& hosting,
                                            std::unique_ptr<judge::Solution> apart) {
    auto hosted = std::make_unique<Hosted>();
    hosted->stop = &build.options.stop;
    hosted->apart = std::move(apart);
    for (int number = 0; number < std::min(hosting.most_hosts, build.options.jobs); ++number)
        hosted->hosts.emplace_back(build, hosting, number);
    return hosted;
}

}  // namespace ruins::os
