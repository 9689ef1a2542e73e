#include "fuzz/check/output_forms.hpp"

#include <numeric>

#include "fuzz/games/legality.hpp"

namespace ruins::check {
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
    return comes_last || printed.bare_numbers == scores ||
           std::ranges::find(printed.lines, scores) != printed.lines.end();
}

constexpr auto kForms = std::to_array<OutputForm>({
    {"", 0, "", "", on_one_line},
    {"one-per-line", 11, "You print one score a line. The judge wants them all on one line.",
     "점수를 한 줄에 하나씩 출력합니다. 한 줄에 공백으로 구분해 출력해야 합니다.", one_per_line},
    {"sum-only", 10, "You print one total, not each turn's score.",
     "턴별 점수가 아니라 합계 하나만 출력합니다.", sum_only},
    {"first-turn-only", 4, "You play only the first turn, or print only its score.",
     "첫 턴만 진행하거나, 첫 턴의 점수만 출력합니다.", first_turn_only},
    {"bad-output", 2, "You print the scores with no spaces between them.",
     "점수 사이에 공백 없이 출력합니다.", no_separators},
    {"bad-output-repeated", 0, "You print the whole list again after every turn.",
     "턴이 끝날 때마다 목록 전체를 다시 출력합니다.", list_each_turn},
    {kDebugPrints, 8, "You print other text beside the answer.",
     "정답 외에 다른 내용도 함께 출력합니다.", among_other_text},
});

const OutputForm* form_named(std::string_view name) {
    return &*std::ranges::find(kForms, name, &OutputForm::name);
}

/// The share of the outputs that are not blank for which `holds(printed, attempt)`.
double share_of(std::span<const Attempt> attempts, auto holds) {
    int outputs = 0;
    int holding = 0;
    for (const Attempt& attempt : attempts) {
        const Printed printed(attempt.run.output);
        if (!attempt.answered() || printed.words.empty()) continue;
        ++outputs;
        holding += static_cast<int>(holds(printed, attempt));
    }
    return outputs == 0 ? 0 : 1.0 * holding / outputs;
}

bool is_column(const Printed& printed, const Attempt& /*attempt*/) {
    return printed.lines.size() == printed.words.size() &&
           std::ranges::all_of(printed.words, is_number);
}

bool is_growing_list(const Printed& printed, const Attempt& /*attempt*/) {
    const auto breaks = [](const Words& line, const Words& next) {
        return std::ranges::mismatch(line, next).in1 != line.end();
    };
    return printed.lines[0].size() == 1 && std::ranges::all_of(printed.words, is_number) &&
           std::ranges::adjacent_find(printed.lines, breaks) == printed.lines.end();
}

/// Another mistake changes the total, but it stays above what any one turn scores.
bool is_near_the_sum(const Printed& printed, const Attempt& attempt) {
    const int number = score_in(printed.words.front());
    const int sum = harness::pieces_used(attempt.answer);
    return number > std::ranges::max(attempt.answer.turn_scores()) && number < 2 * sum;
}

bool holds_the_answer(const Printed& printed, const Attempt& attempt) {
    auto next = printed.numbers.begin();
    for (const std::string& score : words_of(attempt.answer)) {
        next = std::find(next, printed.numbers.end(), score);
        if (next == printed.numbers.end()) return false;
        ++next;
    }
    return true;
}

bool is_noisy(const Printed& printed, const Attempt& attempt) {
    return has_other_text(printed, attempt.game.turn_limit);
}

}  // namespace

Printed::Printed(std::string_view output) : words(split(output)) {
    for (const std::string& line : split(output, "\n"))
        if (Words on_line = split(line); !on_line.empty()) lines.push_back(std::move(on_line));
    std::string digits(output);
    std::ranges::replace_if(digits, [](char c) { return c < '0' || c > '9'; }, ' ');
    numbers = split(digits);
    std::ranges::copy_if(words, std::back_inserter(bare_numbers), is_number);
    if (!lines.empty()) last_line = lines.back();
}

std::span<const OutputForm> output_forms() { return kForms; }

bool has_other_text(const Printed& printed, std::size_t turn_limit) {
    return !std::ranges::all_of(printed.words, is_number) ||
           (printed.lines.size() > 1 && printed.words.size() > turn_limit + 1);
}

const OutputForm* evident_form(std::span<const Attempt> attempts) {
    const auto has_lines = [](const Printed& printed, const Attempt&) {
        return printed.lines.size() > 1;
    };
    const auto fits_turns = [](const Printed& printed, const Attempt& attempt) {
        return std::ssize(printed.lines) <= attempt.game.turn_limit;
    };
    if (share_of(attempts, has_lines) > 0 && share_of(attempts, fits_turns) == 1) {
        if (share_of(attempts, is_column) == 1) return form_named("one-per-line");
        if (share_of(attempts, is_growing_list) == 1) return form_named("bad-output-repeated");
    }
    // One score, or any that could be a piece, may turn up anywhere by chance.
    Attempts longer;
    std::ranges::copy_if(attempts, std::back_inserter(longer), [](const Attempt& attempt) {
        const auto scores = attempt.answer.turn_scores();
        return scores.size() > 1 && std::ranges::max(scores) > kColours;
    });
    const auto share_in = [&](const OutputForm* form) {
        return share_of(longer, [&](const Printed& printed, const Attempt& attempt) {
            return form->prints(words_of(attempt.answer), printed);
        });
    };
    if (is_mostly_noise(attempts))
        return share_of(longer, holds_the_answer) > 0.25 ? form_named(kDebugPrints) : nullptr;
    if (!prints_one_number(attempts)) return nullptr;
    if (share_in(form_named("first-turn-only")) > 0.5) return form_named("first-turn-only");
    if (share_in(form_named("bad-output")) > 0.1) return form_named("bad-output");
    return share_of(longer, is_near_the_sum) > 0.5 ? form_named("sum-only") : nullptr;
}

bool is_mostly_noise(std::span<const Attempt> attempts) {
    // A longer column may be the scores of waves, which are no other text.
    return share_of(attempts, is_noisy) > 0.5 && share_of(attempts, is_column) < 1;
}

bool prints_one_number(std::span<const Attempt> attempts) {
    constexpr int kFewestLongGames = 5;
    const auto is_one_number = [](const Printed& printed, const Attempt&) {
        return printed.words.size() == 1 && printed.numbers == printed.words;
    };
    const auto is_long = [](const Attempt& one) { return one.answered() && one.answer.turns > 1; };
    return share_of(attempts, is_one_number) == 1 &&
           std::ranges::count_if(attempts, is_long) >= kFewestLongGames;
}

ScoreReader score_reader(std::span<const Attempt> attempts) {
    if (share_of(attempts, is_noisy) == 0) return &Printed::numbers;
    for (const ScoreReader read :
         {&Printed::numbers, &Printed::bare_numbers, &Printed::last_line}) {
        const auto fits_turns = [&](const Printed& printed, const Attempt& attempt) {
            return std::ssize(printed.*read) <= attempt.game.turn_limit;
        };
        const auto is_right = [&](const Printed& printed, const Attempt& attempt) {
            return printed.*read == words_of(attempt.answer);
        };
        if (share_of(attempts, fits_turns) == 1 && share_of(attempts, is_right) > 0.25) return read;
    }
    return nullptr;
}

}  // namespace ruins::check
