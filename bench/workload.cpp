#include "bench/workload.hpp"

#include <fmt/format.h>
#include <ruins/solver.hpp>

#include <map>

#include "fuzz/games/generator.hpp"

namespace ruins::bench {

Workload::Workload(std::string_view profile, const harness::InstructionSet& set, std::size_t count)
    : games(harness::Generator(kWorkloadSeed, profile).first(count)) {
    packed.assign(games, set);
}

const Workload& workload_for(const std::string& profile, const harness::InstructionSet& set) {
    static std::map<std::string, Workload> made;
    return made.try_emplace(profile, profile, set).first->second;
}

std::int64_t turns_in(std::span<const Outcome> outcomes) {
    std::int64_t turns = 0;
    for (const Outcome& outcome : outcomes) turns += outcome.turns;
    return turns;
}

std::string signature_of(std::span<const Outcome> outcomes) {
    TextHash hash;
    for (const Outcome& outcome : outcomes) hash.add(to_text(outcome));
    return fmt::format("{:016x}", hash.value);
}

}  // namespace ruins::bench
