#include "fuzz/cli/agree_work.hpp"
#include "fuzz/cli/sanitized_pass.hpp"

namespace ruins::cli {
namespace {

/// An engine that crashes or hangs would do so again and again.
harness::Subjects fit_to_go_on(harness::Subjects subjects, const AgreeWork& work) {
    for (const harness::Finding& finding : work.agreement.findings)
        std::erase_if(subjects, [&](const auto& subject) {
            return subject->id.name == finding.conditions.subject &&
                   !finding.evidence.fault.empty();
        });
    return subjects;
}

harness::AgreementPlan on_first_games(const AgreeWork& work, std::uint64_t count) {
    const Agree& options = work.options;
    harness::AgreementPlan plan = work.plan;
    plan.subjects = fit_to_go_on(plan.subjects, work);
    const harness::Share share{count * options.share.shards, options.share.shard,
                               options.share.shards};
    const harness::Generator generator(options.search.seed, options.profile, options.playable);
    plan.feed = work.from_files.empty() ? generated_feed(generator, share)
                                        : harness::feed_of(work.from_files);
    for (const harness::Finding& finding : work.agreement.findings)
        plan.known_symptoms.push_back(finding.signature.symptom());
    return plan;
}

void add_findings(harness::Agreement& agreement, harness::Agreement pass) {
    agreement += {{.failing_games = agreement.findings.empty() ? pass.tally.failing_games : 0},
                  std::move(pass.findings)};
}

void add_reference_sample(AgreeWork& work, const Stop& stop) {
    constexpr std::uint64_t kSample = 1000;
    harness::Tally& tally = work.agreement.tally;
    harness::AgreementPlan plan = on_first_games(work, std::min(tally.games, kSample));
    plan.subjects = harness::line_up(fit_to_go_on(work.all, work), "reference");
    plan.is_quick = false;
    plan.stored_games = {};
    harness::Agreement sample = harness::run_agreement(plan, stop);
    tally.games_against_reference = sample.tally.games;
    tally.turns_against_reference = sample.tally.turns;
    tally.census = sample.tally.census;
    auto engines = report::efforts_by_engine(plan.subjects, sample, false);
    for (report::EngineEffort searched : work.engines) {
        if (searched.functions.empty()) continue;
        const auto sampled = std::ranges::find(engines, searched.name, &report::EngineEffort::name);
        searched.games_against_reference = sampled == engines.end() ? 0 : sampled->games;
        (sampled == engines.end() ? engines.emplace_back() : *sampled) = searched;
    }
    work.engines = engines;
    add_findings(work.agreement, std::move(sample));
}

void add_sanitized_pass(AgreeWork& work, const Stop& stop) {
    // Sanitized code is several times slower, so a long run gives it a tenth of the games.
    const std::uint64_t played = work.agreement.tally.games;
    const std::uint64_t games = std::max(std::min(played, harness::kDefaultGames), played / 10);
    SanitizedPass pass = sanitized_pass(on_first_games(work, games), stop);
    if (!pass.error.empty() && !stop.requested())
        work.error = std::make_exception_ptr(LongError(pass.error));
    for (const auto& effort : report::efforts_by_engine(pass.subjects, pass.agreement, false))
        for (report::EngineEffort& engine : work.engines)
            if (engine.name == effort.name && pass.error.empty())
                engine.sanitized_games = effort.games + effort.stored_games;
    if (!pass.agreement.findings.empty()) add_findings(work.agreement, std::move(pass.agreement));
}

}  // namespace

void add_later_passes(AgreeWork& work, const Stop& stop) {
    const auto goes_on = [&] {
        const auto is_theirs = [](const auto& subject) { return !subject->id.file.empty(); };
        return !work.error && !stop.requested() &&
               (work.agreement.findings.empty() ? !work.one_played_none()
                                                : work.options.keep_going) &&
               std::ranges::any_of(fit_to_go_on(work.all, work), is_theirs);
    };
    if (work.plan.is_quick && goes_on()) add_reference_sample(work, stop);
    if (work.options.sanitize && goes_on()) add_sanitized_pass(work, stop);
}

}  // namespace ruins::cli
