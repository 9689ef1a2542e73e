#include "fuzz/load/ending.hpp"

#include <sys/resource.h>

#include <csignal>
#include <cstring>

#include "fuzz/base/text.hpp"

namespace ruins::os {
namespace {

std::string signal_name(int number) {
    const char* const name = sigabbrev_np(number);
    return fmt::format("SIG{} ({})", name ? name : "?", strsignal(number));
}

bool is_below(int resource, rlim_t needed) {
    rlimit limit{};
    return ::getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY &&
           limit.rlim_cur < needed;
}

std::optional<std::string> shortage(const Exit& exit, std::uint64_t address_space) {
    constexpr rlim_t kRoomForFiles = 16 << 20;
    constexpr rlim_t kSeveral = 64;
    const bool wrote_too_much = exit.cause == Exit::Cause::kSignal && exit.code == SIGXFSZ;
    if (is_below(RLIMIT_FSIZE, wrote_too_much ? kLargestFile : kRoomForFiles))
        return "`ulimit -f` allows only small files";
    if (is_below(RLIMIT_NOFILE, kSeveral)) return "`ulimit -n` allows too few open files";
    if (is_below(RLIMIT_NPROC, kSeveral)) return "`ulimit -u` allows too few processes";
    if (is_below(RLIMIT_AS, address_space)) return "`ulimit -v` allows too little memory";
    if (is_below(RLIMIT_DATA, address_space)) return "`ulimit -d` allows too little memory";
    const fs::path scratch = fs::temp_directory_path();
    if (fs::space(scratch).available < kRoomForFiles) return scratch.string() + " is full";
    return std::nullopt;
}

}  // namespace

std::optional<harness::Fault> fault_in(const Exit& exit, const Limits& limits) {
    using harness::Fault;
    using enum Fault::Kind;
    switch (exit.cause) {
        case Exit::Cause::kReturned:
            return Fault{kCrash, fmt::format("calls exit({})", exit.code), "", exit.code};
        case Exit::Cause::kSignal:
            return Fault{kCrash, "is killed by " + signal_name(exit.code), signal_name(exit.code)};
        case Exit::Cause::kTime:
            return Fault{kTimeout,
                         fmt::format("does not finish within {:g} s", limits.time.count())};
        case Exit::Cause::kMemory:
            return Fault{kMemory, fmt::format("takes over {} MiB of memory", limits.memory >> 20)};
        case Exit::Cause::kOutput: return Fault{kOutput, "prints without end"};
        default: return std::nullopt;
    }
}

void require_sound_machine(const Exit& exit, std::string_view what, std::uint64_t address_space) {
    const bool ended = exit.cause == Exit::Cause::kReturned || exit.cause == Exit::Cause::kSignal;
    if (!ended || exit.succeeded()) return;
    if (const auto cause = shortage(exit, address_space))
        throw std::runtime_error(
            fmt::format("{} failed, and this machine may be the cause: {}.", what, *cause));
}

}  // namespace ruins::os
