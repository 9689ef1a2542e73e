// Which compiled form of the vector engines to run.
#pragma once

#include <hwy/detect_targets.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace ruins::detail {

/// Highway's targets from AVX2 up include BMI2. Better targets have lower bits.
constexpr bool has_pdep(std::int64_t target) { return HWY_ARCH_X86_64 != 0 && target <= HWY_AVX2; }

struct InstructionSet {
    std::string name;   ///< Highway's name in lower case, with "-nopdep" where pdep is left unused.
    std::size_t slot;   ///< Its place in Highway's dispatch tables.
    bool pdep = false;  ///< Whether to refill with the pdep instruction.
};

/// Every form that this CPU can run, fastest first.
const std::vector<InstructionSet>& runnable_instruction_sets();

inline const InstructionSet& best_instruction_set() {
    static const InstructionSet& best = runnable_instruction_sets().front();
    return best;
}

/// The form of a function for `set`, from the table that HWY_EXPORT made for it.
template <class Table>
auto compiled_for(const InstructionSet& set, const Table& table) {
    return table[std::size(table) == 1 ? 0 : set.slot];
}

}  // namespace ruins::detail
