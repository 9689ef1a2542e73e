#include "fuzz/judge/output_forms.hpp"

#include <numeric>
#include <ranges>

namespace ruins::judge {
namespace {

bool is_number(const std::string& word) {
    return word.find_first_not_of("-0123456789") == std::string::npos;
}

bool on_one_line(const Words& scores, const Printed& printed) {
    return printed.words == scores && printed.lines.size() <= 1;
}

bool one_per_line(const Words& scores, const Printed& printed) {
    return printed.words == scores && printed.lines.size() == scores.size();
}

bool sum_only(const Words& scores, const Printed& printed) {
    int sum = 0;
    for (const std::string& score : scores) sum += std::stoi(score);
    return printed.words == Words{std::to_string(sum)};
}

bool first_turn_only(const Words& scores, const Printed& printed) {
    return !scores.empty() && printed.words == Words{scores.front()};
}

bool no_separators(const Words& scores, const Printed& printed) {
    return printed.words == Words{std::accumulate(scores.begin(), scores.end(), std::string())};
}

bool list_each_turn(const Words& scores, const Printed& printed) {
    Words repeated;
    for (auto end = scores.begin(); end != scores.end(); ++end)
        repeated.insert(repeated.end(), scores.begin(), end + 1);
    if (printed.words == repeated) return true;
    // A dead turn may print the list once more.
    repeated.insert(repeated.end(), scores.begin(), scores.end());
    return printed.words == repeated;
}

bool among_other_text(const Words& scores, const Printed& printed) {
    const Words& numbers = printed.numbers;
    const bool comes_last = numbers.size() >= scores.size() &&
                            std::equal(scores.rbegin(), scores.rend(), numbers.rbegin());
    return comes_last || std::ranges::equal(std::views::filter(printed.words, is_number), scores) ||
           std::ranges::find(printed.lines, scores) != printed.lines.end();
}

constexpr auto kForms = std::to_array<OutputForm>({
    {"", 0, "", "", on_one_line},
    {"one-per-line", 11, "You print one score a line. The judge wants them all on one line.",
     "점수를 한 줄에 하나씩 출력합니다. 한 줄에 공백으로 구분해 출력해야 합니다.", one_per_line},
    {"sum-only", 10, "You print one total, not each turn's score.",
     "턴별 점수가 아니라 합계 하나만 출력합니다.", sum_only},
    {"first-turn-only", 4, "You print only the first turn's score.", "첫 턴의 점수만 출력합니다.",
     first_turn_only},
    {"bad-output", 2, "You print the scores with no spaces between them.",
     "점수 사이에 공백 없이 출력합니다.", no_separators},
    {"bad-output-repeated", 0, "You print the whole list again after every turn.",
     "턴이 끝날 때마다 목록 전체를 다시 출력합니다.", list_each_turn},
    {kDebugPrints, 8, "You print other text beside the answer.",
     "정답 외에 다른 내용도 함께 출력합니다.", among_other_text},
});

}  // namespace

Printed::Printed(std::string_view output) : words(split(output)) {
    for (const std::string& line : split(output, "\n"))
        if (Words on_line = split(line); !on_line.empty()) lines.push_back(std::move(on_line));
    std::string digits(output);
    std::ranges::replace_if(digits, [](char c) { return c < '0' || c > '9'; }, ' ');
    numbers = split(digits);
}

std::span<const OutputForm> output_forms() { return kForms; }

bool has_other_text(const Printed& printed, std::size_t turn_limit) {
    return !std::ranges::all_of(printed.words, is_number) ||
           (printed.lines.size() > 1 && printed.words.size() > turn_limit + 1);
}

bool scattered_through(const Words& scores, const Printed& printed) {
    auto wanted = scores.begin();
    for (const std::string& number : printed.numbers)
        if (wanted != scores.end() && *wanted == number) ++wanted;
    return wanted == scores.end();
}

}  // namespace ruins::judge
