#include "fuzz/os/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <climits>
#include <sstream>

#include "fuzz/base/errors.hpp"
#include "fuzz/os/environment.hpp"

namespace ruins::os {
namespace {

std::string read_part(const Descriptor& file, off_t offset, off_t size) {
    std::string text(size, '\0');
    text.resize(std::max<ssize_t>(0, ::pread(file.get(), text.data(), size, offset)));
    return text;
}

/// Empties `file`, and returns its text: of a longer one, half of `limit` from each end.
std::string drain(const Descriptor& file, off_t limit) {
    const off_t size = ::lseek(file.get(), 0, SEEK_END);
    if (size <= 0) return "";
    std::string text = size <= limit ? read_part(file, 0, size)
                                     : read_part(file, 0, limit / 2) + "\n...\n" +
                                           read_part(file, size - limit / 2, limit / 2);
    if (::ftruncate(file.get(), 0) != 0) throw_errno("cannot empty a file in memory");
    ::lseek(file.get(), 0, SEEK_SET);
    return text;
}

std::array<Descriptor, 2> make_pipe() {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("cannot make a pipe");
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

/// What a pipe holds now. Requests and replies are small, and so are written in one piece.
std::string take_from(const Descriptor& pipe) {
    std::array<char, PIPE_BUF> bytes;
    pollfd ready{pipe.get(), POLLIN, 0};
    const ssize_t size = ::poll(&ready, 1, 0) > 0 ? ::read(pipe.get(), bytes.data(), PIPE_BUF) : 0;
    return {bytes.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

std::string file_written_in(const fs::path& scratch) {
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(scratch, ignored))
        if (entry.path().filename() != kInputFile && entry.is_regular_file(ignored) &&
            entry.file_size(ignored) > 0)
            return entry.path().filename();
    return "";
}

[[noreturn]] void throw_not_started(const std::string& program, int error) {
    // For a script, "no such file" is about the interpreter that its first line names.
    const std::string start = error == ENOENT && fs::exists(program) ? read_file(program, 256) : "";
    const std::string line = start.substr(0, start.find('\n'));
    if (!line.starts_with("#!"))
        throw std::system_error(error, std::generic_category(), "cannot run " + program);
    throw std::runtime_error(fmt::format(
        "cannot run {}: its first line {}", program,
        line.ends_with('\r') ? "ends in a carriage return (CR). Save it with LF line ends."
                             : "names " + line.substr(2) + ", which is not here."));
}

}  // namespace

std::optional<std::string> find_program(const std::string& name) {
    const auto runnable = [](const fs::path& path) -> std::optional<std::string> {
        if (::access(path.c_str(), X_OK) != 0 || fs::is_directory(path)) return std::nullopt;
        return fs::absolute(path);
    };
    if (name.find('/') != std::string::npos) return runnable(name);
    std::istringstream directories(setting("PATH"));
    for (std::string directory; std::getline(directories, directory, ':');)
        if (auto found = runnable(fs::path(directory) / name)) return found;
    return std::nullopt;
}

void become(const Command& command) {
    for (const auto& [name, value] : command.environment) ::setenv(name.c_str(), value.c_str(), 1);
    ::execv(command.words.front().c_str(), command.arguments().data());
    throw_not_started(command.words.front(), errno);
}

Process::Process(const Command& command, const Stop& stop)
    : program_(command.words.front()),
      errors_kept_(command.keeps_all_errors ? kLargestFile : 1 << 15),
      stop_(stop),
      output_(memory_file()),
      errors_(memory_file()) {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw_errno("cannot make a socket pair");
    socket_ = Descriptor(ends[0]);
    const Descriptor other_end(ends[1]);
    std::vector descriptors{output_.get(), errors_.get(), other_end.get()};
    if (command.stays) {
        requests_ = make_pipe();
        replies_ = make_pipe();
        descriptors.insert(descriptors.end(), {requests_[0].get(), replies_[1].get()});
    }
    scratch_ = make_unique_directory(fs::absolute(fs::temp_directory_path()) / "ruins-");
    watchdog_ = ::fork();
    if (watchdog_ == 0) serve_as_watchdog(command, scratch_, descriptors);
    if (watchdog_ > 0) return;
    ::rmdir(scratch_.c_str());
    throw_errno("cannot start a process");
}

Process::~Process() {
    ::shutdown(socket_.get(), SHUT_RDWR);
    ::waitpid(watchdog_, nullptr, 0);
    std::error_code ignored;
    fs::remove_all(scratch_, ignored);  // The watchdog has done so, unless it was killed.
}

Run Process::run(std::string_view input, const Limits& limits, bool with_copy) {
    if (stop_.requested()) return {{Exit::Cause::kInterrupt}};
    // The last process may have died with either of them unread.
    take_from(requests_[0]);
    take_from(replies_[0]);
    fs::create_directory(scratch_);
    for (const auto& entry : fs::directory_iterator(scratch_)) fs::remove_all(entry);
    write_new_file(scratch_ / kStandardInput, input);
    if (with_copy) write_new_file(scratch_ / kInputFile, input);
    send({Order::Kind::kStart, limits});
    return await();
}

Run Process::ask(std::string_view request, const Limits& limits) {
    write_all(requests_[1].get(), request, "to " + program_);
    send({Order::Kind::kNewLimits, limits});
    return await();
}

void Process::end() {
    if (is_running_) send({Order::Kind::kEnd});
    while (is_running_) await();
}

void Process::send(const Order& order) {
    is_running_ |= order.kind == Order::Kind::kStart;
    ::send(socket_.get(), &order, sizeof order, MSG_NOSIGNAL);
}

Run Process::await() {
    constexpr int kPollMilliseconds = 50;
    std::array<pollfd, 2> events{{{replies_[0].get(), POLLIN, 0}, {socket_.get(), POLLIN, 0}}};
    while (::poll(events.data(), events.size(), kPollMilliseconds) <= 0)
        if (stop_.requested()) send({Order::Kind::kEnd});
    if (events[0].revents != 0) {
        send({Order::Kind::kIdle});
        return {.exit = {}, .reply = take_from(replies_[0])};
    }

    is_running_ = false;
    Exit exit{Exit::Cause::kInterrupt};
    if (::recv(socket_.get(), &exit, sizeof exit, 0) != sizeof exit && !stop_.requested())
        throw std::runtime_error("the process that watches over " + program_ + " has been killed");
    if (exit.cause == Exit::Cause::kNotStarted) throw_not_started(program_, exit.code);
    Run run{exit, drain(output_, kMostOutput), drain(errors_, errors_kept_)};
    if (run.output.empty()) run.written_file = file_written_in(scratch_);
    return run;
}

}  // namespace ruins::os
