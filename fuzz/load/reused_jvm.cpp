#include "fuzz/load/reused_jvm.hpp"

namespace ruins::os {

std::optional<harness::Played> ReusedJvm::play(std::string_view input, const Limits& limits) {
    constexpr std::uint64_t kMemory = 128 << 20;
    constexpr int kGamesInALife = 2000;
    constexpr Seconds kLongestThatGains{0.4};
    const std::scoped_lock lock(mutex_);
    if (limits.memory < kMemory || in_vain_ > 3 + played_ / 4) return std::nullopt;
    if (!process_.is_running()) process_.start({Seconds(10), kMemory});
    // The start of a JVM might take a slow game over the limit, so it gets only half here.
    auto played = process_.is_running() ? ask(input, {limits.time / 2, kMemory}) : std::nullopt;
    if (!played || played->time > kLongestThatGains)
        ++in_vain_;
    else if (++played_ % kGamesInALife == 0)
        process_.end();
    return played;
}

std::optional<harness::Played> ReusedJvm::ask(std::string_view input, const Limits& limits) {
    const Stopwatch stopwatch;
    const Process::Answer answer = process_.ask(input, limits);
    harness::Played played{.time = stopwatch.elapsed(), .reused = true};
    // Whether it played, its exit status, and whether it read the game.
    const auto* const reply = std::get_if<std::string>(&answer);
    if (!reply || reply->at(0) == 0) return std::nullopt;
    const int status = static_cast<unsigned char>(reply->at(1));
    if (status != 0) played.fault = fault_in({Exit::Cause::kReturned, status}, limits);
    played.answered = status == 0 ? 1 : 0;
    played.read_input = reply->at(2) != 0;
    played.output = read_file(process_.scratch() / "output", SIZE_MAX);
    return played;
}

}  // namespace ruins::os
