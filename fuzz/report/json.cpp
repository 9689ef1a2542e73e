#include "fuzz/report/json.hpp"

#include <nlohmann/json.hpp>

#include "fuzz/report/agree_report.hpp"
#include "fuzz/report/check_report.hpp"

namespace ruins::report {
namespace {

using Json = nlohmann::ordered_json;

Json opening(std::string_view verdict, std::uint64_t seed, std::uint64_t games, bool interrupted) {
    return {{"format", 1},
            {"verdict", verdict},
            {"seed", seed},
            {"games", games},
            {"interrupted", interrupted}};
}

/// All ASCII, so that nothing in it can act on a terminal.
std::string as_line(const Json& json) {
    return json.dump(-1, ' ', true, Json::error_handler_t::replace) + '\n';
}

}  // namespace

std::string to_json(const harness::Agreement& agreement, const harness::Engines& engines,
                    std::uint64_t seed, const Saved& saved) {
    const auto& [tally, finding, interrupted, incomplete] = agreement;
    const char* const without_finding = incomplete ? "incomplete" : "agrees";
    Json json = opening(finding ? "disagrees" : without_finding, seed, tally.games, interrupted);
    json["turns"] = tally.turns;
    json["turns_against_reference"] = tally.turns_against_reference;
    for (std::size_t engine = 0; engine < engines.size(); ++engine)
        json["turns_per_second"][engines[engine].name] = tally.efforts[engine].turns_per_second();
    for (int situation = 0; situation < harness::kSituations; ++situation)
        json["situations"][harness::situation_name(situation)] = tally.census[situation];
    if (!finding) return as_line(json);

    const harness::Disagreement& disagreement = finding->disagreement;
    const Difference difference = first_difference(disagreement);
    json["engine"] = engines[disagreement.engine].name;
    json["counterexample"] = {{"input", finding->text()},
                              {"expected", judge::line_of(disagreement.expected.outcome)},
                              {"got", judge::line_of(disagreement.got.outcome)},
                              {"step",
                               {{"turn", difference.turn},
                                {"wave", difference.wave},
                                {"expected", difference.expected},
                                {"got", difference.got}}},
                              {"file", saved.file},
                              {"replay", saved.replay}};
    return as_line(json);
}

std::string to_json(const std::string& solution, const judge::CheckResult& result,
                    std::uint64_t seed, const Saved& saved) {
    constexpr std::array kObservations{"almost-never-answers", "picks-another-tied-move",
                                       "fails-only-with-dead-turn"};
    Json json = opening(name_of(result.verdict), seed, result.games, result.interrupted);
    json["solution"] = solution;
    json["mistakes"] = result.diagnosis ? result.diagnosis->model.names() : judge::Words{};
    json["outputs_explained"] =
        result.diagnosis && !result.diagnosis->loose ? result.diagnosis->outputs_explained : 0;
    json["observations"] = Json::array();
    for (const judge::Observation observation : result.observations)
        json["observations"].push_back(kObservations[static_cast<int>(observation)]);
    json["warnings"] = result.sanitizer_warnings;
    json["detail"] = abridged(result.detail);
    if (!result.counterexample) return as_line(json);

    const judge::Attempt& attempt = *result.counterexample;
    const std::optional<int> turn = judge::first_wrong_turn(attempt);
    json["counterexample"] = {{"input", to_text(attempt.game)},
                              {"expected", judge::line_of(attempt.answer)},
                              {"got", abridged(judge::without_trailing_space(attempt.run.output))},
                              {"step", turn ? Json{{"turn", *turn}} : Json()},
                              {"errors", abridged(attempt.run.errors)},
                              {"file", saved.file},
                              {"page", saved.page}};
    return as_line(json);
}

}  // namespace ruins::report
