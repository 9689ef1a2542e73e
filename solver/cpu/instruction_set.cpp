#include "solver/cpu/instruction_set.hpp"

#include <hwy/highway.h>

#include <algorithm>
#include <cctype>

namespace ruins::detail {
namespace {

/// AMD ran pdep in microcode before Zen 3, at up to 300 cycles a call, and so does Hygon's copy of
/// Zen 1. The compiler has no name for that, so other makers than these two count as slow.
bool pdep_is_slow() {
#if HWY_ARCH_X86_64
    __builtin_cpu_init();
    if (!__builtin_cpu_is("amd")) return !__builtin_cpu_is("intel");
    return __builtin_cpu_is("amdfam15h") || __builtin_cpu_is("amdfam17h");
#else
    return false;
#endif
}

std::vector<InstructionSet> find_instruction_sets() {
    std::vector<InstructionSet> sets;
    // The build's own target runs wherever the program does, even if Highway misses AES there.
    for (auto left = (hwy::SupportedTargets() | HWY_STATIC_TARGET) & HWY_TARGETS; left != 0;
         left &= left - 1) {
        const std::int64_t bit = left & -left;
        std::string name = hwy::TargetName(bit);
        std::ranges::transform(name, name.begin(), [](char c) { return std::tolower(c); });
        hwy::ChosenTarget chosen;
        chosen.Update(bit);
        const std::size_t slot = chosen.GetIndex();
        sets.push_back({name, slot, has_pdep(bit)});
        if (has_pdep(bit))
            sets.insert(sets.end() - (pdep_is_slow() ? 1 : 0), {name + "-nopdep", slot});
    }
    return sets;
}

}  // namespace

const std::vector<InstructionSet>& runnable_instruction_sets() {
    static const std::vector<InstructionSet> sets = find_instruction_sets();
    return sets;
}

}  // namespace ruins::detail
