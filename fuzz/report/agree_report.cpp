#include "fuzz/report/agree_report.hpp"

#include "fuzz/base/text.hpp"

namespace ruins::report {
namespace {

/// A range of situations on one line: how many of them were reached, and the rarest.
std::string range_row(const harness::Census& census, std::string_view name, int first, int end) {
    const auto games = std::span(&census[first], end - first);
    const auto reached = std::ssize(games) - std::ranges::count(games, 0U);
    return fmt::format("{:28}{:>11}", fmt::format("{} ({} of {})", name, reached, games.size()),
                       "≥ " + with_commas(std::ranges::min(games)));
}

}  // namespace

std::vector<EngineEffort> efforts_by_engine(const harness::Subjects& subjects,
                                            const harness::Agreement& agreement, bool in_bulk) {
    std::vector<EngineEffort> engines;
    for (std::size_t i = 0; i < subjects.size(); ++i) {
        const harness::Subject& subject = *subjects[i];
        const harness::Effort& effort = agreement.efforts[i];
        if (engines.empty() || engines.back().name != subject.id.name)
            engines.push_back({.name = subject.id.name,
                               .games = effort.games,
                               .stored_games = effort.stored_games});
        EngineEffort& engine = engines.back();
        if (!subject.id.function.empty()) engine.functions[subject.id.function] = effort.games;
        engine.turns_per_second = std::max(engine.turns_per_second, effort.turns_per_second());
        if (!in_bulk) engine.games = std::min(engine.games, effort.games);
        if (in_bulk && subject.traits.plays_in_bulk) engine.games = effort.games;
        engine.stored_games = std::min(engine.stored_games, effort.stored_games);
        engine.tells_steps |= subject.traits.tells_steps;
        engine.plays_in_bulk |= subject.traits.plays_in_bulk;
    }
    return engines;
}

std::string speed_table(std::span<const EngineEffort> engines) {
    const double oracle = engines.front().turns_per_second;
    if (oracle == 0) return "";
    const auto row = [](std::string_view name, std::string_view turns, std::string_view ratio) {
        return fmt::format("  {:16}{:>13}{:>10}\n", name, turns, ratio);
    };
    std::string text = row("engine", "turns/s", "ratio");
    for (const EngineEffort& engine : engines) {
        const double ratio = engine.turns_per_second / oracle;
        text += row(printable(engine.name),
                    with_commas(static_cast<std::uint64_t>(engine.turns_per_second)),
                    fmt::format("{:.{}f}×", ratio, ratio < 0.1 ? 4 : 1));
    }
    return text;
}

std::string situation_table(const harness::Census& census, bool with_illegal) {
    using enum harness::Situation;
    std::vector<std::string> cells{range_row(census, "each move wins", kMoveWins, kDeadTurnTwo),
                                   range_row(census, "dead turns 2-10", kDeadTurnTwo, kMoveOfThree),
                                   range_row(census, "best move 3-25", kMoveOfThree, kLargestMove),
                                   range_row(census, "largest moves", kLargestMove, kBigMove)};
    for (int situation = 0; situation < (with_illegal ? kSituations : kLegalSituations);
         ++situation)
        if (situation < kMoveWins || situation >= kBigMove)
            cells.push_back(fmt::format("{:28}{:>11}", harness::situation_name(situation),
                                        with_commas(census[situation])));
    const std::size_t rows = (cells.size() + 1) / 2;
    std::string text = fmt::format("  {0:28}{1:>11}    {0:28}{1:>11}\n", "situation", "games");
    for (std::size_t row = 0; row < rows; ++row)
        text += "  " + cells[row] + (row + rows < cells.size() ? "    " + cells[row + rows] : "") +
                '\n';
    return text;
}

}  // namespace ruins::report
