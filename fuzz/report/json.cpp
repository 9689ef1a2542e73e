#include "fuzz/report/json.hpp"

#include <nlohmann/json.hpp>

#include "fuzz/report/agree_report.hpp"
#include "fuzz/report/check_report.hpp"
#include "fuzz/report/check_words.hpp"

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

Json or_null(std::optional<int> number) { return number ? Json(*number) : Json(); }

Json names_of(const auto& things) {
    Json names = Json::array();
    for (const auto thing : things) names.push_back(name_of(thing));
    return names;
}

Json counterexample_of(const check::Attempt& attempt) {
    const std::optional<int> turn = check::first_wrong_turn(attempt);
    return {{"input", to_text(attempt.game)},
            {"expected", check::line_of(attempt.answer)},
            {"got", abridged(check::without_trailing_space(attempt.run.output))},
            {"step", turn ? Json{{"turn", *turn}} : Json()},
            {"errors", abridged(attempt.run.errors)}};
}

Json counterexample_of(const harness::Finding& finding, const Saved& saved) {
    const harness::Disagreement& disagreement = finding.disagreement;
    const Difference difference = first_difference(disagreement);
    return {{"input", finding.text()},
            {"legal", finding.is_legal()},
            {"expected", check::line_of(disagreement.expected.outcome)},
            {"got", check::line_of(disagreement.got.outcome)},
            {"step",
             {{"turn", difference.turn},
              {"wave", difference.wave},
              {"expected", difference.expected},
              {"got", difference.got},
              {"boards", difference.drawing}}},
            {"file", saved.file},
            {"replay", saved.replay}};
}

const char* verdict_of(const std::optional<harness::Fault>& fault) {
    using enum harness::Fault::Kind;
    if (!fault || fault->kind == kOutOfRange) return "disagrees";
    return fault->kind == kTimeout ? "timeout" : "crash";
}

Json finding_in(const harness::Engines& engines, const harness::Finding& finding,
                const Saved& saved) {
    const harness::Disagreement& found = finding.disagreement;
    Json json{{"verdict", verdict_of(found.fault)},
              {"engine", engines[found.engine].name},
              {"symptom", finding.symptom},
              {"counterexample", counterexample_of(finding, saved)}};
    if (!found.entry) return json;
    json["function"] = name_of(*found.entry);
    json["mistakes"] = saved.mistakes;
    json["repeats"] = finding.repeats ? Json(*finding.repeats) : Json();
    json["counterexample"]["errors"] = found.fault ? abridged(found.fault->errors) : "";
    return json;
}

}  // namespace

std::string to_json(const harness::Agreement& agreement, const harness::Engines& engines,
                    std::uint64_t seed, std::span<const Saved> saved) {
    const auto& [tally, findings, interrupted, incomplete, has_idle_external] = agreement;
    const char* const without_finding = incomplete ? "incomplete" : "agrees";
    Json json = opening(without_finding, seed, tally.games, interrupted);
    json["stored_games"] = tally.stored_games;
    json["failing_games"] = tally.failing_games;
    json["games_against_reference"] = tally.games_against_reference;
    json["turns"] = tally.turns;
    json["turns_against_reference"] = tally.turns_against_reference;
    for (std::size_t engine = 0; engine < engines.size(); ++engine) {
        const std::string& name = engines[engine].name;
        json["turns_per_second"][name] = tally.efforts[engine].turns_per_second();
        if (engines[engine].external) json["games_answered"][name] = tally.efforts[engine].games;
    }
    for (int situation = 0; situation < harness::kSituations; ++situation)
        json["situations"][harness::situation_name(situation)] = tally.census[situation];
    json["findings"] = Json::array();
    for (std::size_t i = 0; i < findings.size(); ++i)
        json["findings"].push_back(finding_in(engines, findings[i], saved[i]));
    if (!findings.empty()) json.update(Json(json["findings"].front()));
    return as_line(json);
}

std::string to_json(const std::string& solution, const check::CheckResult& result,
                    std::uint64_t seed, const Saved& saved) {
    const auto& diagnosis = result.cause.diagnosis;
    Json json = opening(name_of(result.verdict), seed, result.games, result.interrupted);
    json["solution"] = solution;
    json["mistakes"] = diagnosis ? diagnosis->model.names() : check::Words{};
    json["outputs_explained"] = diagnosis ? diagnosis->outputs_explained : 0;
    json["observations"] = names_of(result.cause.observations);
    json["stages"] = names_of(result.cause.stages);
    json["line"] = or_null(result.line());
    json["search"] = result.cut_short ? "cut-short" : "complete";
    json["warnings"] = Json::array();
    for (const check::Warning& warning : result.warnings)
        json["warnings"].push_back(describe(warning, Language::kEnglish));
    json["detail"] = abridged(result.detail);
    json["also"] = Json::array();
    for (const check::Attempt& failure : result.also)
        json["also"].push_back({{"verdict", name_of(failure.verdict)},
                                {"line", or_null(failure.run.line())},
                                {"counterexample", counterexample_of(failure)}});
    if (!result.counterexample) return as_line(json);

    json["counterexample"] = counterexample_of(*result.counterexample);
    json["counterexample"]["file"] = saved.file;
    json["counterexample"]["page"] = saved.page;
    return as_line(json);
}

}  // namespace ruins::report
