#include "fuzz/report/json.hpp"

#include <nlohmann/json.hpp>

#include "fuzz/base/text.hpp"
#include "fuzz/report/check_report.hpp"

namespace ruins::report {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Saved, file, page, kept, finding, replay)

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

Json counterexample_of(const check::Attempt& attempt) {
    const std::optional<int> turn = check::first_wrong_turn(attempt);
    return {{"input", to_text(attempt.game)},
            {"expected", check::line_of(attempt.answer)},
            {"got", abridged(check::without_trailing_space(attempt.run.output))},
            {"step", turn ? Json{{"turn", *turn}} : Json()},
            {"errors", abridged(attempt.run.errors)}};
}

const char* verdict_of(const harness::Finding& finding) {
    const std::string& kind = finding.signature.kind;
    if (kind == "timeout") return "timeout";
    return kind == "crash" || kind == "overrun" ? "crash" : "disagrees";
}

Json finding_in(const harness::Finding& finding, const Saved& saved) {
    const harness::Evidence& evidence = finding.evidence;
    Json json{{"verdict", verdict_of(finding)},
              {"engine", finding.signature.subject},
              {"symptom", finding.signature.symptom()},
              {"function", finding.conditions.function},
              {"line", evidence.line > 0 ? Json(evidence.line) : Json()},
              {"source", evidence.file.empty() ? Json() : Json(evidence.file)},
              {"mistakes", evidence.mistakes},
              {"repeats", finding.tried == 0 ? Json() : Json(!finding.is_flaky())},
              {"search", finding.cut_short ? "cut-short" : "complete"},
              {"counterexample",
               {{"input", finding.input},
                {"legal", evidence.legal},
                {"expected", evidence.expected.output},
                {"got", evidence.got.output},
                {"step",
                 {{"turn", evidence.turn},
                  {"wave", evidence.wave},
                  {"expected", evidence.expected.step},
                  {"got", evidence.got.step},
                  {"boards", draw_boards(evidence)}}},
                {"errors", evidence.errors}}}};
    json["counterexample"].update(nlohmann::json(saved));
    return json;
}

}  // namespace

std::string to_json(const harness::Agreement& agreement, const AgreeRun& run) {
    const auto& [tally, findings, efforts, processor_time] = agreement;
    Json json = opening(run.incomplete || run.interrupted ? "incomplete" : "agrees", run.seed,
                        tally.games, run.interrupted);
    json["cpu_seconds"] = processor_time.count();
    json["near_repeats"] = run.near_repeats;
    json["stored_games"] = tally.stored_games;
    json["failing_games"] = tally.failing_games;
    json["games_against_reference"] = tally.games_against_reference;
    json["turns"] = tally.turns;
    json["turns_against_reference"] = tally.turns_against_reference;
    for (const EngineEffort& engine : run.engines) {
        json["turns_per_second"][engine.name] = engine.turns_per_second;
        if (engine.functions.empty()) continue;
        json["games_answered"][engine.name] = engine.games;
        json["games_by_function"][engine.name] = engine.functions;
        json["sanitized_games"][engine.name] = engine.sanitized_games;
    }
    for (int situation = 0; situation < harness::kSituations; ++situation)
        json["situations"][harness::situation_name(situation)] = tally.census[situation];
    json["findings"] = Json::array();
    for (std::size_t i = 0; i < findings.size(); ++i)
        json["findings"].push_back(finding_in(findings[i], run.saved[i]));
    if (!findings.empty()) json.update(Json(json["findings"].front()));
    return as_line(json);
}

std::string to_json(std::span<const LawResult> results, std::uint64_t seed, bool is_whole,
                    bool interrupted) {
    Json json{{"format", 1},
              {"verdict", is_whole ? "passed" : "incomplete"},
              {"seed", seed},
              {"interrupted", interrupted},
              {"laws", Json::array()}};
    for (const LawResult& result : results) {
        if (result.finding) json["verdict"] = "failed";
        json["laws"].push_back(
            {{"engine", result.engine},
             {"law", result.law},
             {"result", result.verdict()},
             {"cases", result.cases},
             {"reason", result.skipped + result.error},
             {"finding", result.finding ? finding_in(*result.finding, result.saved) : Json()}});
    }
    return as_line(json);
}

std::string to_json(const std::string& file, const harness::Replayed& replayed) {
    constexpr std::array kResults{"fails", "passes", "fails-otherwise", "cannot-run-here"};
    const auto& shown = replayed.shown;
    return as_line(
        {{"format", 1},
         {"file", file},
         {"result", kResults[static_cast<int>(replayed.result)]},
         {"reason", replayed.reason},
         {"failed", replayed.failed},
         {"tried", replayed.tried},
         {"symptom", shown ? Json(shown->signature.symptom()) : Json()},
         {"finding", shown ? Json::parse(to_json_text(*shown)) : Json()},
         {"detail", shown ? describe_failure(*shown, false) + describe_mistakes(*shown) : ""},
         {"boards", shown ? draw_boards(shown->evidence) : ""}});
}

std::string to_json(const std::string& solution, const check::CheckResult& result,
                    std::uint64_t seed, const Saved& saved) {
    const auto& diagnosis = result.cause.diagnosis;
    Json json = opening(name_of(result.verdict), seed, result.games, result.interrupted);
    json["solution"] = solution;
    json["mistakes"] = diagnosis ? diagnosis->model.names() : check::Words{};
    json["outputs_explained"] = diagnosis ? diagnosis->outputs_explained : 0;
    json["observations"] = Json::array();
    for (const auto& seen : result.cause.observations) json["observations"].push_back(seen.name);
    json["stages"] = Json::array();
    for (const check::Stage stage : result.cause.stages) json["stages"].push_back(name_of(stage));
    json["line"] = or_null(result.line());
    json["needs_more_stack"] = result.needs_more_stack;
    json["slowest_seconds"] = result.slowest_run.count();
    json["most_memory"] = result.most_memory;
    json["sanitized_games"] = result.sanitized_games;
    json["search"] = result.cut_short ? "cut-short" : "complete";
    json["warnings"] = Json::array();
    for (const check::Warning& warning : result.warnings)
        json["warnings"].push_back(describe(warning, kEnglish));
    json["detail"] = abridged(result.detail);
    json["also"] = Json::array();
    for (const check::Attempt& failure : result.also)
        json["also"].push_back({{"verdict", name_of(failure.verdict)},
                                {"line", or_null(failure.run.line())},
                                {"counterexample", counterexample_of(failure)}});
    if (!result.counterexample) return as_line(json);

    json["counterexample"] = counterexample_of(*result.counterexample);
    json["counterexample"].update(nlohmann::json(saved));
    return as_line(json);
}

}  // namespace ruins::report
