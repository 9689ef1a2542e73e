#include "fuzz/linux/resident_jvm.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <mutex>

#include "fuzz/base/errors.hpp"
#include "host_text.hpp"

namespace ruins::os {
namespace {

using namespace std::chrono_literals;

/// A game that takes longer gains little here, and only a process of its own can time it fairly.
constexpr Seconds kLongestGame = 400ms;
constexpr Seconds kLongestStart = 10s;

/// The host sends one when it is ready, and one for each game. The output is then in a file.
struct Reply {
    std::uint8_t has_ended;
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

class ResidentJvm : public judge::Solution {
  public:
    ResidentJvm(const Build& build, const Words& host, std::unique_ptr<Solution> apart)
        : games_path_(build.directory / "games"),
          replies_path_(build.directory / "replies"),
          runner_(in_utf8({joined(host, {games_path_, replies_path_})}), build.options.stop),
          apart_(std::move(apart)) {}

    Run run(int job, std::string_view input, const Limits& limits) override {
        if (!limits.own_process && !limits.locate) {
            const std::scoped_lock lock(mutex_);
            // A run that is declined has been paid for twice.
            if (declined_ <= 3 + played_ / 4) {
                std::optional<Run> run = play(input, std::min(limits.time / 2, kLongestGame));
                ++(run ? played_ : declined_);
                if (run) return std::move(*run);
            }
        }
        return apart_->run(job, input, limits);
    }

  private:
    std::optional<Run> play(std::string_view input, Seconds patience) {
        if (!games_.is_open() && !start()) return std::nullopt;
        const Stopwatch stopwatch;
        write_all(games_.get(), input, games_path_);
        const std::optional<Reply> reply = await(patience);
        if (!reply || reply->has_ended == 0) return std::nullopt;
        return Run{.exit = {.code = reply->status,
                            .time = stopwatch.elapsed(),
                            .read_input = reply->read_input != 0},
                   .output = read_file(runner_.scratch() / "output", SIZE_MAX),
                   .errors = "",
                   .resident = true};
    }

    bool start() {
        games_ = open_pipe(games_path_);
        replies_ = open_pipe(replies_path_);
        runner_.start("", {Seconds(1e9), UINT64_MAX});
        return await(kLongestStart).has_value();
    }

    /// Ends the host if no reply comes.
    std::optional<Reply> await(Seconds patience) {
        std::array<pollfd, 2> events{
            {{replies_.get(), POLLIN, 0}, {runner_.end_of_run(), POLLIN, 0}}};
        ::poll(events.data(), events.size(), static_cast<int>(patience / 1ms));
        Reply reply{};
        if (events[0].revents != 0 && ::read(replies_.get(), &reply, sizeof reply) == sizeof reply)
            return reply;
        runner_.cut_short();
        runner_.finish();
        games_ = Descriptor();
        replies_ = Descriptor();
        return std::nullopt;
    }

    fs::path games_path_;
    fs::path replies_path_;
    Runner runner_;
    std::unique_ptr<Solution> apart_;
    std::mutex mutex_;
    Descriptor games_;  // Open while the host runs, as is the next.
    Descriptor replies_;
    int played_ = 0;
    int declined_ = 0;
};

}  // namespace

std::string save_host(const Build& build) {
    prepare_directory(build.directory / "host");
    return build.save("host/Host.java", kHostSource);
}

std::unique_ptr<judge::Solution> with_resident_jvm(const Build& build, const Words& java,
                                                   const std::string& main_class,
                                                   std::unique_ptr<judge::Solution> apart) {
    // A game that needs much memory overflows this heap, and so meets the real limit apart.
    return std::make_unique<ResidentJvm>(
        build, joined(java, {"-Xmx48m", "ruins.resident.Host", main_class}), std::move(apart));
}

}  // namespace ruins::os
