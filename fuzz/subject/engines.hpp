// The one list of our engines, which feeds the commands, the tests, the fuzzers and the benchmarks.
#pragma once

#include <functional>

#include "fuzz/subject/subject.hpp"
#include "reference/mistakes.hpp"

namespace ruins::harness {

using PlayFunction = std::function<void(const GameBatch&, const Results&)>;

/// A function that is trusted to answer every game, as a subject. No limit applies to it.
std::shared_ptr<Subject> make_engine(Subject::Identity identity, PlayFunction play,
                                     Traits traits = {});

/// The reference comes first.
Subjects engines_for(const InstructionSet& set);

/// The last of that name, which of a library is its `ruins_play`. Throws if there is none.
std::shared_ptr<Subject> engine_named(const Subjects& engines, std::string_view name);

/// The engine whose word is final.
const std::shared_ptr<Subject>& reference_engine();

/// Whichever bitboard engine suits the number of games.
std::shared_ptr<Subject> fastest_engine(const InstructionSet& set = detail::best_instruction_set());

/// The dfs engine, deliberately wrong.
std::shared_ptr<Subject> planted(const reference::Mistake& mistake);

/// All that an engine has to say about one game.
struct Playthrough {
    Outcome outcome;
    Trace trace;
};

/// These two are for our own engines, which have no faults.
Outcome outcome_of(const Game& game, Subject& engine = *reference_engine());
Playthrough playthrough_of(const Game& game, Subject& engine = *reference_engine());

}  // namespace ruins::harness
