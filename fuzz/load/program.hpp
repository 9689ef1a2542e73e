// Somebody's program as a subject: a process for each game.
#pragma once

#include "fuzz/os/process.hpp"
#include "fuzz/subject/subject.hpp"

namespace ruins::os {

struct Program {
    harness::Subject::Identity identity;
    Command command;
    std::uint64_t address_space;  ///< What it may reserve without using it.
    /// Adds to a run what its language lets us see.
    std::function<void(harness::Played&, const Limits&)> review{};
    /// May play a game without a new process, except after a restart. All jobs share it.
    std::function<std::optional<harness::Played>(std::string_view input, const Limits&)> reuse{};
};

/// Its outcomes are the numbers with which its output begins. Forks, so no other thread may be
/// running.
std::shared_ptr<harness::Subject> subject_of(Program program, const Stop& stop);

}  // namespace ruins::os
