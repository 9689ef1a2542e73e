#include "fuzz/check/output_forms.hpp"
#include "fuzz/cli/commands.hpp"

namespace ruins::cli {
namespace {

using Rows = std::vector<std::pair<std::string, std::string>>;

Rows rows_of(const auto& entries, Rows rows = {}) {
    for (const auto& entry : entries) rows.emplace_back(entry.name, entry.summary);
    return rows;
}

Rows rows_for(const std::string& what) {
    Rows rows;
    if (what == "engines") {
        for (const auto& engine : harness::engines_for(detail::best_instruction_set()))
            rows.emplace_back(engine->id.name, engine->id.summary);
        return rows;
    }
    if (what == "profiles")
        return rows_of(harness::profiles(), {{std::string(harness::kMix),
                                              "The default: all of these, weighted by the seed."}});
    if (what == "mistakes") return rows_of(reference::catalogue());
    if (what == "output-mistakes") return rows_of(check::output_forms().subspan(1));
    if (what != "targets")
        throw std::invalid_argument(
            "there are lists of engines, profiles, mistakes, output-mistakes and targets.");
    for (const detail::InstructionSet& set : detail::runnable_instruction_sets())
        rows.emplace_back(set.name, set.pdep ? "Refills with pdep." : "Refills by table.");
    return rows;
}

}  // namespace

ExitStatus run(const List& options, const Stop& /*stop*/) {
    const Rows rows = rows_for(options.what);
    std::size_t width = 0;
    for (const auto& row : rows) width = std::max(width, row.first.size());
    std::string text;
    for (const auto& [name, summary] : rows)
        text += fmt::format("{:{}}  {}\n", name, width, summary);
    os::print(text);
    return kNothingWrong;
}

}  // namespace ruins::cli
