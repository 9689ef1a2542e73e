// What the fuzz targets share. They take their settings from the environment:
//
//   RUINS_PLANT=MISTAKE     adds a wrong engine; `crash`, `hang` and `hog` add one that does that
//   RUINS_FINDINGS=DIR      saves findings and counts there and carries on; the default is to abort
//   RUINS_TARGET=SET        plays on that instruction set, or on `all`; by default the input picks
//   RUINS_WITH=LIBRARIES    adds these engines, one path a line, inside the process
//   RUINS_ACKNOWLEDGED=...  adds their earlier builds: see `add_acknowledged`
#pragma once

#include "fuzz/compare/comparison.hpp"
#include "fuzz/laws/laws.hpp"

namespace ruins::fuzzing {

/// Each target defines it.
void test_input(std::string_view input);

/// In an input that the mutator makes. Each target whose inputs are games defines it.
extern const std::size_t kMostGames;

inline std::string_view as_text(const std::uint8_t* data, std::size_t size) {
    return {reinterpret_cast<const char*>(data), size};
}

/// The games at the front of `text`, up to the first thing that is none.
std::vector<Game> leading_games(std::string_view text);

/// Choices beyond the games themselves come from the input too, so that it replays alone.
inline Random random_from(std::string_view text) { return Random(TextHash().add(text).value); }

/// Unless `holds`, the input is a finding, and its test ends here.
void require(bool holds, std::string_view promise);

/// It is a finding if `game` breaks `law`, on an instruction set that plays `input`.
void require_law(const harness::Law& law, const Game& game, std::string_view input);

/// Compares `oracle` with the engines, on the instruction sets that play `input`, and reports the
/// games' features to libFuzzer. Returns the oracle's view, or null after a disagreement, so that a
/// target stops there and one bug makes one finding.
const harness::Comparison* compare_engines(std::string_view oracle, std::span<const Game> games,
                                           std::string_view input);

/// Those of $RUINS_WITH, in this process.
harness::Subjects users_engines();

/// Runs `comparison` on `games`, and reports what differs. False if they all agree.
bool report_disagreements(harness::Comparison& comparison, std::span<const Game> games);

/// Counts the turns of its last run, which was on `games`, and notes their features.
void note_played(const harness::Comparison& comparison, std::span<const Game> games);

/// The mutator sets it. Until then, the inputs are stored ones.
inline bool is_mutating = false;

/// Every stored input does, and so each one that a fuzzer kept in its last run. Of the mutator's
/// inputs only a sample does.
bool gets_full_test(std::string_view input);

/// For the other inputs. As compare_engines, but of ours only `scalar` and `engine` play, and once.
void compare_quickly(std::string_view engine, std::span<const Game> games, std::string_view input);

/// Tells libFuzzer what happened in a game. Branch-free engines take the same path whatever
/// happens, so edge coverage alone would keep almost nothing.
void note_features(const Game& game, const Outcome& outcome, const detail::Trace& trace);

std::string program_name();

/// A common bug is saved only a few times.
bool is_wanted(const harness::Signature& signature);

/// Adds this program to the finding's conditions, and saves it in $RUINS_FINDINGS. Without that, it
/// saves it where `ruins` would, says so, and aborts.
void report(harness::Finding finding);

void count_turns(int turns, bool against_reference);

/// Also keeps counts.json in $RUINS_FINDINGS up to date.
void count_execution();

}  // namespace ruins::fuzzing
