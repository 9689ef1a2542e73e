#include "fuzz/report/laws_report.hpp"

#include "fuzz/base/text.hpp"

namespace ruins::report {
namespace {

std::string told_in_full(const LawResult& result) {
    return headline(*result.finding) + describe_briefly(*result.finding) + result.advice +
           where_saved(result.saved);
}

std::ptrdiff_t count_of(std::span<const LawResult> results, std::string_view verdict) {
    return std::ranges::count(results, verdict, &LawResult::verdict);
}

}  // namespace

const char* LawResult::verdict() const {
    if (finding) return "failed";
    if (!error.empty()) return "error";
    return cases > 0 ? "passed" : "skipped";
}

std::string law_line(const LawResult& result) {
    std::string remark = result.cases > 0 ? with_commas(result.cases) + " cases" : result.skipped;
    if (!result.error.empty()) remark = "see below";
    if (result.finding) remark = result.saved.file.substr(result.saved.file.rfind('/') + 1);
    return fmt::format("  {:8}{:45}{}\n", result.verdict(), result.law, printable(remark));
}

std::string laws_conclusion(std::span<const LawResult> results, bool is_whole) {
    std::string text;
    const auto failed = std::ranges::find(results, std::string_view("failed"), &LawResult::verdict);
    if (failed != results.end()) text = '\n' + told_in_full(*failed);
    for (const LawResult& result : results)
        if (!result.error.empty()) text += printable_lines("\nError: " + result.error);
    return text + fmt::format("\n{} passed, {} failed, {} skipped.{}\n",
                              count_of(results, "passed"), count_of(results, "failed"),
                              count_of(results, "skipped"),
                              is_whole ? "" : " The run is incomplete.");
}

std::string to_junit(std::span<const LawResult> results) {
    std::string cases;
    for (const LawResult& result : results) {
        std::string body;
        if (result.finding)
            body =
                fmt::format(R"(<failure message="{}">{}</failure>)",
                            as_markup(headline(*result.finding)), as_markup(told_in_full(result)));
        else if (!result.error.empty())
            body = fmt::format(R"(<error message="{}"/>)", as_markup(result.error));
        else if (result.cases == 0)
            body = fmt::format(R"(<skipped message="{}"/>)", as_markup(result.skipped));
        cases +=
            fmt::format("<testcase classname=\"{}\" name=\"{}\" time=\"{:.3f}\">{}</testcase>\n",
                        as_markup(result.engine), result.law, result.time.count(), body);
    }
    return fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"ruins laws\" "
        "tests=\"{}\" failures=\"{}\" errors=\"{}\" "
        "skipped=\"{}\">\n{}</testsuite>\n</testsuites>\n",
        results.size(), count_of(results, "failed"), count_of(results, "error"),
        count_of(results, "skipped"), cases);
}

}  // namespace ruins::report
