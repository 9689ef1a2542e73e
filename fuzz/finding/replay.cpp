#include "fuzz/finding/replay.hpp"

namespace ruins::harness {

Replayed replay(const Finding& finding, const Test& test, int runs, const Stop& stop) {
    Replayed replayed;
    while (replayed.tried < runs) {
        const std::optional<Finding> shown = test(finding.input, Wait::kFull);
        if (stop.requested()) break;
        ++replayed.tried;
        if (!shown) continue;
        const bool is_the_same = shown->signature == finding.signature;
        replayed.failed += is_the_same ? 1 : 0;
        if (is_the_same || !replayed.shown) replayed.shown = shown;
        if (shown->evidence.hit_limit) break;
    }
    if (!replayed.shown) return replayed;

    Finding& shown = *replayed.shown;
    shown.origin = finding.origin;
    replayed.result = replayed.failed > 0 ? Replay::kFails : Replay::kFailsOtherwise;
    if (replayed.result == Replay::kFailsOtherwise) return replayed;
    shown.failed = replayed.failed;
    shown.tried = replayed.tried;
    shown.cut_short = finding.cut_short;
    return replayed;
}

}  // namespace ruins::harness
