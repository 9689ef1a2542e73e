#include "fuzz/finding/finding.hpp"

#include "solver/text.hpp"

namespace ruins::harness {

Conditions conditions_for(const Subject& subject, const InstructionSet& set, const Limits& limits) {
    const Subject::Identity& id = subject.id;
    const bool is_a_file = !id.file.empty() && id.build.empty();
    return {.subject = id.name,
            .function = id.function,
            .files = is_a_file ? std::vector{id.file} : std::vector<std::string>(),
            .plant = id.plant,
            .instruction_set = subject.traits.plays_packed ? set.name : "",
            .limits = {limits.time, limits.memory},
            .sanitized = id.sanitized,
            .directory = is_a_file ? "" : id.file,
            .build = id.build};
}

std::shared_ptr<Subject> subject_of(const Conditions& conditions, const Subjects& subjects) {
    for (const auto& subject : subjects)
        if (subject->id.name == conditions.subject &&
            (conditions.function.empty() || subject->id.function == conditions.function))
            return subject;
    throw std::runtime_error(conditions.function.empty()
                                 ? "there is no engine " + conditions.subject
                                 : conditions.subject + " no longer has " + conditions.function);
}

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

std::vector<Game> games_of(std::string_view text) {
    std::vector<Game> games;
    for (Game game; const auto parsed = detail::parse_clean(text, game); games.push_back(game))
        text.remove_prefix(parsed->length);
    return text.empty() ? games : std::vector<Game>();
}

std::string text_of(std::span<const Game> games) {
    std::string text;
    for (const Game& game : games) detail::append_text(text, game);
    return text;
}

std::string line_of(const Outcome& outcome) {
    std::string line;
    detail::append_text(line, outcome);
    line.pop_back();
    return line;
}

const char* kind_of(const Fault& fault) {
    constexpr std::array kKinds{"crash", "timeout", "crash", "crash", "overrun", "range"};
    return kKinds[static_cast<int>(fault.kind)];
}

}  // namespace ruins::harness
