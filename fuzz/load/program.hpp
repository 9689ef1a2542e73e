// Somebody's program as a subject: a process for each game.
#pragma once

#include "fuzz/os/process.hpp"
#include "fuzz/subject/subject.hpp"

namespace ruins::os {

inline constexpr harness::Traits kProgramTraits{
    .tells_steps = false, .tells_ending = false, .takes_illegal_games = false, .prints = true};

/// Adds to a run what its language lets us see.
using Review = std::function<void(harness::Played&, const Limits&)>;

/// Plays the text of one game, and returns what the program did.
using PlayText = std::function<harness::Played(std::string_view)>;

/// Subject::play for a program. Its outcomes are the numbers with which its output begins.
harness::Played play_as_text(const harness::GameBatch& batch, const harness::Results& results,
                             const PlayText& play);

/// It may reserve `address_space` bytes without using them. Forks, so no other thread may be
/// running.
std::shared_ptr<harness::Subject> program_subject(
    harness::Subject::Identity identity, const Command& command, std::uint64_t address_space,
    const Stop& stop, const Review& review = [](harness::Played&, const Limits&) {});

}  // namespace ruins::os
