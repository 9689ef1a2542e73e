// What a disagreement shows: its kind, and its evidence.
#include "fuzz/base/text.hpp"
#include "fuzz/compare/comparison.hpp"
#include "fuzz/subject/walk.hpp"
#include "reference/dfs_board.hpp"

namespace ruins::harness {
namespace {

std::size_t pieces_taken_after(const Step& move) {
    std::size_t pieces = 0;
    for (const auto& relic : reference::find_relics(detail::to_board(move.board)))
        pieces += relic.places.size();
    return pieces;
}

bool steps_differ(const Disagreement& found) {
    return found.watched && found.expected.trace != found.got.trace;
}

Side ending_of(const Outcome& outcome, bool is_told) {
    constexpr std::array kEndings{" at the turn limit", " on a dead turn",
                                  " with the wall exhausted"};
    const auto ending = static_cast<std::size_t>(outcome.ending);
    const char* const how = ending < kEndings.size() ? kEndings[ending] : " without saying how";
    return {line_of(outcome),
            fmt::format("ends{}, printing \"{}\"", is_told ? how : "", line_of(outcome))};
}

void describe_step(Side& side, const Step& step) {
    side.step = step.is_move() ? fmt::format("rotates ({},{}) by {}°", step.move.row + 1,
                                             step.move.column + 1, 90 * step.move.quarter_turns)
                               : fmt::format("takes {} pieces, and refills up to wall piece {}",
                                             std::popcount(step.vanished), step.wall_used);
    for (const auto& row : detail::to_board(step.board))
        for (const Piece piece : row) side.board += static_cast<char>('0' + piece);
    side.taken = step.vanished;
}

}  // namespace

const char* kind_of(const Disagreement& found) {
    if (found.fault) return kind_of(*found.fault);
    if (!steps_differ(found)) return "outcome";
    const auto& [expected, got] = std::tie(found.expected, found.got);
    const auto [right, wrong] = std::ranges::mismatch(expected.trace, got.trace);
    if (right == expected.trace.end() || wrong == got.trace.end()) {
        const bool got_ended = wrong == got.trace.end();
        const Ending ending = (got_ended ? got : expected).outcome.ending;
        if (!(got_ended ? right : wrong)->is_move()) return "relics";
        if (ending == Ending::kWallExhausted) return "relics";
        return ending == Ending::kDeadTurn && got_ended ? "move" : "stop";
    }
    if (right->vanished != wrong->vanished) return "relics";
    if (!right->is_move()) return "refill";
    if (right->move == wrong->move) return right->board == wrong->board ? "refill" : "rotation";
    return pieces_taken_after(*right) == pieces_taken_after(*wrong) ? "tie" : "move";
}

Evidence evidence_of(const Disagreement& found, const Traits& traits) {
    const auto& [expected, got] = std::tie(found.expected, found.got);
    Evidence evidence{ending_of(expected.outcome, true),
                      ending_of(got.outcome, traits.tells_ending)};
    if (found.fault) {
        evidence.take(*found.fault);
        evidence.got.step = evidence.fault;
        evidence.errors = abridged(found.errors);
        return evidence;
    }
    evidence.ran_off_wall = got.outcome.ending == Ending::kWallExhausted;
    if (!steps_differ(found)) {
        const auto scores = expected.outcome.turn_scores();
        evidence.turn =
            1 + (std::ranges::mismatch(scores, got.outcome.turn_scores()).in1 - scores.begin());
        return evidence;
    }
    const std::size_t at =
        std::ranges::mismatch(expected.trace, got.trace).in1 - expected.trace.begin();
    const bool expected_has_wave = at < expected.trace.size() && !expected.trace[at].is_move();
    const Trace& steps = expected_has_wave || at == got.trace.size() ? expected.trace : got.trace;
    const Moment now = walk({}, std::span(steps).first(at + 1), [](auto&&...) {});
    evidence.turn = now.turn;
    evidence.wave = now.wave;
    if (at < expected.trace.size()) describe_step(evidence.expected, expected.trace[at]);
    if (at < got.trace.size())
        describe_step(evidence.got, got.trace[at]);
    else if (!traits.tells_ending)
        evidence.got.step = "tells no such step";
    return evidence;
}

}  // namespace ruins::harness
