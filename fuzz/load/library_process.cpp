#include "fuzz/load/library_process.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <fstream>

#include "fuzz/load/library.hpp"
#include "fuzz/load/trouble.hpp"
#include "fuzz/os/process.hpp"

namespace ruins::os {
namespace {

using namespace harness;
using namespace std::chrono_literals;

/// A process is replaced after this many games, so that what it has played can be kept; and once it
/// has grown by this much, as a leak is no wrong answer.
constexpr std::size_t kGamesInALife = 100'000;
constexpr std::uint64_t kMostLeaked = 256 << 20;
constexpr std::uint64_t kMostMemory = std::uint64_t{4} << 30;
constexpr const char* kTooMuchMemory = "takes over 4 GiB of memory";

constexpr std::size_t kMostErrorsShown = 1000;
constexpr Seconds kTimeToLoad = 30s;
/// A call with many games gets the time of one game for every so many.
constexpr int kGamesPerPatience = 256;

/// Messages on the channel only wake the other side. This says whose turn it is.
struct SharedState {
    std::atomic<pid_t> process;  ///< Set once the library is loaded.
    std::atomic<bool> is_asked;
    std::atomic<bool> keeps_errors;
    CallBuffer buffer;
};

struct LibrarySettings {
    std::shared_ptr<const fs::path> library;
    Seconds patience;
    const Stop& stop;
    /// The longest that it has taken to answer or to die, over all its subjects.
    std::atomic<Seconds> slowest{};
};

/// The life of the external engine's process.
void serve(const fs::path& library, Entry entry, SharedState& state) {
    silence(STDOUT_FILENO);
    const LibraryFunctions functions = open_library(library);
    state.process = ::getpid();
    for (char wake = 0; ::recv(kChannel, &wake, 1, 0) != 0;) {
        if (!state.is_asked) continue;
        if (!state.keeps_errors) silence(STDERR_FILENO);
        state.buffer.call(functions, entry);
        state.is_asked = false;
        if (::send(kChannel, &wake, 1, MSG_NOSIGNAL) < 0) return;
    }
}

Seconds processor_time(pid_t process) {
    clockid_t clock{};
    timespec time{};
    if (process > 0 && ::clock_getcpuclockid(process, &clock) == 0) ::clock_gettime(clock, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

std::uint64_t resident_bytes(pid_t process) {
    std::uint64_t pages = 0;
    std::ifstream(fmt::format("/proc/{}/statm", process)) >> pages >> pages;
    return pages * ::getpagesize();
}

std::string how_it_ended(const Run& run) {
    if (run.exit.cause == Exit::Cause::kReturned)
        return fmt::format("calls exit({})", run.exit.code);
    if (run.exit.cause == Exit::Cause::kSignal) return "is killed by " + run.signal;
    if (run.exit.cause == Exit::Cause::kMemory) return kTooMuchMemory;
    return run.exit.cause == Exit::Cause::kTime ? "does not return" : "prints without end";
}

/// Games, without their unused wall.
class History {
  public:
    void add(const Game& game) {
        openings_.push_back({game.turn_limit, game.wall_size, game.board});
        walls_.insert(walls_.end(), game.wall.begin(), game.wall.begin() + game.wall_size);
    }

    std::vector<Game> first(std::size_t count) const {
        std::vector<Game> games;
        auto wall = walls_.begin();
        for (const auto& [turn_limit, wall_size, board] : std::span(openings_).first(count)) {
            std::copy_n(wall, wall_size,
                        games.emplace_back(turn_limit, wall_size, board).wall.begin());
            wall += wall_size;
        }
        return games;
    }

    std::size_t size() const { return openings_.size(); }

  private:
    struct Opening {
        int turn_limit;
        int wall_size;
        Board board;
    };

    std::vector<Opening> openings_;
    std::vector<Piece> walls_;
};

class SubjectApart : public Subject {
  public:
    SubjectApart(std::shared_ptr<LibrarySettings> settings, Entry entry)
        : settings_(std::move(settings)),
          entry_(entry),
          runner_({.words = {"the engine"},
                   .body = [this] { serve(*settings_->library, entry_, *state_); },
                   .channel = channel_[1].get()},
                  settings_->stop) {
        // The external engines of later subjects have no business at this state.
        ::madvise(state_.get(), sizeof(SharedState), MADV_DONTFORK);
    }

    Progress play(std::span<const Game* const> games, const Results& results) override {
        if (is_spent_) restart(short_limit_);
        first_of_call_ = history_->size();
        Progress progress =
            play_at(state_->buffer, entry_, games, results, [&](auto part) { return call(part); });
        const std::uint64_t resident = resident_bytes(state_->process);
        if (first_of_call_ == 0) first_resident_ = resident;
        is_spent_ = progress.answered < games.size() || history_->size() >= kGamesInALife ||
                    resident > first_resident_ + kMostLeaked;
        return progress;
    }

    void restart(bool short_limit) override {
        if (is_running_) end();
        history_ = std::make_shared<History>();
        short_limit_ = short_limit;
        is_spent_ = false;
    }

    EarlierGames games_through(std::size_t count) const override {
        return [history = history_, end = std::min(first_of_call_ + count, history_->size())] {
            return history->first(end);
        };
    }

  private:
    std::optional<Fault> call(std::span<const Game* const> games) {
        constexpr std::size_t kMostWithErrors = 16;
        if (settings_->stop.requested()) return std::nullopt;
        for (const Game* const game : games) history_->add(*game);
        state_->keeps_errors = history_->size() <= kMostWithErrors;
        state_->is_asked = true;
        if (!std::exchange(is_running_, true)) {
            state_->process = 0;
            runner_.start("", {Seconds(1e9), UINT64_MAX});
        }
        ::send(channel_[0].get(), "", 1, MSG_NOSIGNAL | MSG_DONTWAIT);
        Seconds patience = settings_->patience;
        if (short_limit_)
            patience = std::min(patience, Seconds(20ms + 4 * settings_->slowest.load()));
        return await(patience *
                     (1 + (entry_ == Entry::kMany ? games.size() / kGamesPerPatience : 0)));
    }

    /// Waiting for a core is not the external engine's doing, nor is a suspended machine. So a hang
    /// is told by processor time, and a sleep by waits that count for no more than they were meant
    /// to take.
    std::optional<Fault> await(Seconds patience) {
        constexpr auto kTick = 10ms;
        constexpr int kSleepPerPatience = 4;
        std::pair<pid_t, std::size_t> mark{state_->process, 0};
        Seconds since = processor_time(mark.first);
        Seconds used{};
        for (Seconds waited{}; !settings_->stop.requested(); waited += kTick) {
            std::array<pollfd, 2> events{
                {{channel_[0].get(), POLLIN, 0}, {runner_.end_of_run(), POLLIN, 0}}};
            ::poll(events.data(), events.size(), kTick.count());
            char wake = 0;
            ::recv(channel_[0].get(), &wake, 1, MSG_DONTWAIT);
            const bool is_done = !state_->is_asked;
            const bool has_ended = events[1].revents != 0;
            const pid_t process = state_->process;
            const std::pair now(process, state_->buffer.finished());
            if (is_done || has_ended || now != mark) {
                if (mark.first != 0 && used > settings_->slowest.load()) settings_->slowest = used;
                if (is_done) return std::nullopt;
                if (has_ended) return crash();
                mark = now;
                since = processor_time(process);
                waited = {};
            }
            used = std::max(processor_time(process) - since, waited / kSleepPerPatience);
            if (resident_bytes(process) > kMostMemory)
                return Fault{Fault::Kind::kCrash, kTooMuchMemory, end().errors};
            if (used > (process == 0 ? kTimeToLoad : patience))
                return Fault{Fault::Kind::kTimeout,
                             fmt::format("does not return within {:g} s", patience.count()),
                             end().errors};
        }
        end();
        return std::nullopt;
    }

    std::optional<Fault> crash() {
        const Run run = end();
        if (run.exit.cause == Exit::Cause::kInterrupt) return std::nullopt;
        require_sound_machine(run, "the engine");
        if (state_->process == 0)
            throw std::runtime_error("the engine no longer loads: " +
                                     run.errors.substr(0, kMostErrorsShown));
        return Fault{Fault::Kind::kCrash, how_it_ended(run), run.errors};
    }

    Run end() {
        is_running_ = false;
        runner_.cut_short();
        return runner_.finish();
    }

    std::shared_ptr<LibrarySettings> settings_;
    Entry entry_;
    std::shared_ptr<SharedState> state_ = shared_zeros<SharedState>();
    std::array<Descriptor, 2> channel_ = socket_pair();
    Runner runner_;
    bool is_running_ = false;
    bool is_spent_ = false;
    bool short_limit_ = false;
    std::shared_ptr<History> history_ = std::make_shared<History>();
    std::size_t first_of_call_ = 0;
    std::uint64_t first_resident_ = 0;
};

/// Even loading runs the external engine's code, so that is tried apart too.
LibraryFunctions functions_in(const fs::path& file, const fs::path& library, const Stop& stop) {
    struct Answer {
        LibraryFunctions functions;
        std::array<char, 1000> refusal;
    };
    const auto answer = shared_zeros<Answer>();
    const auto load = [&] {
        silence(STDOUT_FILENO);
        try {
            answer->functions = open_library(library, true);
        } catch (const std::runtime_error& error) {
            fmt::format_to_n(answer->refusal.data(), answer->refusal.size() - 1, "{}",
                             error.what());
        }
    };
    const Run run =
        Runner({.words = {file}, .body = load}, stop).run("", {kTimeToLoad, kMostMemory});
    if (answer->functions.one) return answer->functions;
    if (stop.requested()) throw std::runtime_error("interrupted");
    if (answer->refusal[0] != '\0')
        throw LongError(
            fmt::format("{} {}.\n{}", file.string(), answer->refusal.data(), kSignatureToWrite));
    throw LongError(fmt::format("{} {} while it is loaded, before any game.\n{}", file.string(),
                                how_it_ended(run), run.errors.substr(0, kMostErrorsShown)));
}

}  // namespace

External external_in_own_process(const fs::path& file,
                                 const std::shared_ptr<const fs::path>& library, Seconds patience,
                                 const Stop& stop) {
    // Each subject takes five descriptors, and each job some subjects.
    rlimit descriptors{};
    ::getrlimit(RLIMIT_NOFILE, &descriptors);
    descriptors.rlim_cur = descriptors.rlim_max;
    ::setrlimit(RLIMIT_NOFILE, &descriptors);
    const LibraryFunctions functions = functions_in(file, *library, stop);
    const auto settings = std::make_shared<LibrarySettings>(library, patience, stop);
    return {file, functions.entries(), functions.takes_illegal_games,
            [=](Entry entry) { return std::make_unique<SubjectApart>(settings, entry); }};
}

}  // namespace ruins::os
