// A library in processes of its own. It can crash, hang, print or exit, and harm only its verdict.
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>

#include "fuzz/load/ending.hpp"
#include "fuzz/load/guarded_inputs.hpp"
#include "fuzz/load/library.hpp"
#include "fuzz/load/sanitizers.hpp"
#include "fuzz/load/stack_notes.hpp"
#include "fuzz/os/environment.hpp"

namespace ruins::os {
namespace {

using namespace harness;

constexpr std::size_t kMostErrorsShown = 1000;
constexpr Limits kLimitsToLoad{Seconds(30)};

struct SharedState {
    std::atomic<bool> keeps_errors;
    std::atomic<bool> is_sanitized;
    std::atomic<std::uint64_t> peak_bytes;
    std::atomic<Seconds> time;  ///< The process's processor time at its last reply.
    CallBuffer buffer;
};

/// The life of a library's process. Requests and replies only say whose turn it is.
void serve(const fs::path& library, Linking linking, Entry entry, SharedState& state) {
    silence(STDOUT_FILENO);
    const LibraryFunctions functions = open_library(library, linking);
    note_stacks(reinterpret_cast<const void*>(functions.one));
    Inputs& inputs = guarded_inputs();
    state.time = processor_time();
    for (char turn = 0; ::write(kReplies, &turn, 1) == 1 &&
                        TEMP_FAILURE_RETRY(::read(kRequests, &turn, 1)) == 1;) {
        if (!state.keeps_errors) silence(STDERR_FILENO);
        // Only the last call's are of any use.
        if (::ftruncate(STDERR_FILENO, 0) == 0) ::lseek(STDERR_FILENO, 0, SEEK_SET);
        state.buffer.call(functions, entry, inputs, state.is_sanitized);
        while (was_asked_for_stack()) ::pause();
        state.peak_bytes = peak_resident_bytes();
        state.time = processor_time();
    }
}

Subject::Identity identity_of(const LibraryFile& library, Entry entry) {
    Subject::Identity identity = os::identity_of(library.source, entry);
    identity.sanitized = !library.sanitizer_runtime.empty();
    return identity;
}

class LibraryFunction : public Subject {
  public:
    LibraryFunction(std::shared_ptr<const LibraryFile> library, Entry entry, Traits given,
                    const Stop& stop)
        : Subject(identity_of(*library, entry), given),
          library_(std::move(library)),
          entry_(entry),
          stop_(stop) {
        state_->is_sanitized = id.sanitized;
        // The processes of later subjects have no business with this memory.
        ::madvise(state_.get(), sizeof(SharedState), MADV_DONTFORK);
    }

    Played play(const GameBatch& batch, const Results& results, const Limits& limits) override {
        // So that what a process has played can be kept, and as a leak is no wrong answer.
        constexpr std::size_t kGamesInALife = 100'000;
        constexpr std::uint64_t kMostLeaked = 256 << 20;
        if (is_spent_) restart();
        last_run_ = {};
        const std::size_t earlier = history_->size();
        Played played = play_in(state_->buffer, entry_, batch.games, results,
                                [&](auto games) { return call(games, limits); });
        if (earlier == 0) first_peak_ = state_->peak_bytes;
        is_spent_ = played.answered < batch.size() || history_->size() >= kGamesInALife ||
                    state_->peak_bytes > first_peak_ + kMostLeaked;
        played.history = history_;
        played.earlier = earlier;
        played.time += last_run_.exit.time;
        played.time_apart = std::exchange(time_apart_, {});
        played.errors = last_run_.errors;
        take_lines(played.errors, kNote);
        return played;
    }

    void restart() override {
        process_.end();
        history_ = std::make_shared<History>();
        is_spent_ = false;
    }

    std::shared_ptr<Subject> for_another_job() const override {
        return std::make_shared<LibraryFunction>(library_, entry_, traits, stop_);
    }

  private:
    Command command() {
        Command command{.words = {"the engine"},
                        // Threads that spin while they wait would take the cores of other jobs.
                        .environment = {{"OMP_WAIT_POLICY", "passive"}},
                        .stays = true,
                        .progress = &state_->buffer.finished()};
        if (!id.sanitized) {
            command.body = [this] { serve(library_->path, library_->linking, entry_, *state_); };
            return command;
        }
        command.words = {own_program(), kServeCommand, library_->path,
                         std::to_string(static_cast<int>(entry_)), path_of(state_file_)};
        command = under_sanitizers(command);
        command.environment.emplace_back("UBSAN_OPTIONS", "abort_on_error=1");  // For the stack.
        return preloading(library_->sanitizer_runtime, command);
    }

    std::optional<Fault> call(std::span<const Game> games, Limits limits) {
        constexpr std::size_t kMostWithErrors = 16;
        constexpr int kGamesForEachLimit = 256;
        for (const Game& game : games) history_->add(game);
        state_->keeps_errors = id.sanitized || limits.locate || history_->size() <= kMostWithErrors;
        if (!process_.is_running()) {
            const Run loaded = process_.run("", kLimitsToLoad);
            if (stop_.requested()) return std::nullopt;
            if (!process_.is_running())
                throw std::runtime_error("the engine does not start: " +
                                         loaded.errors.substr(0, kMostErrorsShown));
        }
        const std::size_t limits_given = 1 + games.size() / kGamesForEachLimit;
        if (traits.plays_together) limits.time *= limits_given;
        const Seconds before = state_->time;
        last_run_ = process_.ask("?", limits);
        time_apart_ += std::max<Seconds>(state_->time, last_run_.exit.time) - before;
        if (process_.is_running()) return std::nullopt;
        require_sound_machine(last_run_.exit, "the engine", kUsualAddressSpace);
        std::optional<Fault> fault = fault_in(last_run_.exit, limits);
        const auto reports = sanitizer_reports(last_run_.errors, library_->source.path.filename());
        if (id.sanitized && !reports.empty())
            fault = Fault{.kind = Fault::Kind::kCrash,
                          .what = "is stopped by a sanitizer: " + reports.back().what,
                          .lines = {reports.back().line}};
        if (fault && limits.locate) locate(*fault, last_run_.errors, library_->path, stop_);
        return fault;
    }

    std::shared_ptr<const LibraryFile> library_;
    Entry entry_;
    const Stop& stop_;
    Descriptor state_file_ = id.sanitized ? memory_file(sizeof(SharedState)) : Descriptor();
    std::shared_ptr<SharedState> state_ = shared<SharedState>(state_file_);
    Process process_{command(), stop_};
    std::shared_ptr<History> history_ = std::make_shared<History>();
    Run last_run_{};
    Seconds time_apart_{};
    std::uint64_t first_peak_ = 0;
    bool is_spent_ = false;
};

}  // namespace

/// Even loading runs the library's code, so that is tried apart too.
LibraryFunctions functions_in(const LibraryFile& library, const Stop& stop) {
    const EngineSource& source = library.source;
    const std::string what =
        source.build.empty() ? source.path.string() : "the file that the build left at $OUT";
    const auto functions = shared<LibraryFunctions>();
    const auto load = [&] {
        silence(STDOUT_FILENO);
        try {
            *functions = open_library(library.path, library.linking, true);
        } catch (const std::runtime_error& refusal) {
            write_all(kReplies, refusal.what(), "a refusal");
        }
    };
    const Run run =
        Process({.words = {what}, .body = load, .stays = true}, stop).run("", kLimitsToLoad);
    if (functions->one) return *functions;
    if (stop.requested()) throw std::runtime_error("interrupted");
    if (line_with(run.errors + run.reply, {"ASan runtime", "symbol: __asan", "symbol: __ubsan"}))
        throw std::runtime_error(what +
                                 " is built with a sanitizer. Build it without: ruins makes a "
                                 "sanitized build of its own.");
    if (!run.reply.empty())
        throw LongError(fmt::format("{} {}.\n{}", what, run.reply, kSignatureToWrite));
    throw LongError(fmt::format("{} {} while it is loaded, before any game.\n{}", what,
                                fault_in(run.exit, kLimitsToLoad).value().what,
                                run.errors.substr(0, kMostErrorsShown)));
}

std::shared_ptr<Subject> in_own_processes(std::shared_ptr<const LibraryFile> library, Entry entry,
                                          const Traits& traits, const Stop& stop) {
    // Each subject takes seven descriptors, and each job some subjects.
    rlimit descriptors{};
    ::getrlimit(RLIMIT_NOFILE, &descriptors);
    descriptors.rlim_cur = descriptors.rlim_max;
    ::setrlimit(RLIMIT_NOFILE, &descriptors);
    return std::make_shared<LibraryFunction>(std::move(library), entry, traits, stop);
}

void serve_sanitized_library(const Words& arguments) {
    const auto state = shared<SharedState>(Descriptor(::open(arguments.at(2).c_str(), O_RDWR)));
    serve(arguments.at(0), Linking::kWithOurs, static_cast<Entry>(std::stoi(arguments.at(1))),
          *state);
}

}  // namespace ruins::os
