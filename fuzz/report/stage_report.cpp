// What the stage tests' probes showed, in words.
#include <fmt/ranges.h>

#include "fuzz/games/situations.hpp"
#include "fuzz/report/check_report.hpp"

namespace ruins::report {
namespace {

using check::Attempt;
using check::Level;
using check::LevelResult;
using check::Stage;
using check::Words;
using detail::Cells;
using detail::move_of_rank;
using detail::rectangle;

std::string games_of(Level level, Translator say) {
    switch (level) {
        case Level::kMoves:
            return say("one relic of three and no tie or second wave",
                       "3조각 유물 하나뿐이고 동점도 연쇄도 없는");
        case Level::kRelics:
            return say("relics of many shapes and no tie or second wave",
                       "여러 모양의 유물이 나오고 동점도 연쇄도 없는");
        case Level::kWaves: return say("later waves", "연쇄 획득이 있는");
        case Level::kChoice: return say("several scoring moves", "점수를 얻는 회전이 여럿인");
        case Level::kTies: return say("tied moves", "동점인 회전이 있는");
        case Level::kTurns: return say("several turns and no tie", "동점 없이 여러 턴을 진행하는");
        case Level::kStop: break;
    }
    return say("a dead turn and turns to spare", "턴이 남았는데 유물을 얻지 못하게 되는");
}

/// How many of the wrong probes have a property, and how many of the right ones.
std::pair<std::size_t, std::size_t> count(const LevelResult& result, auto holds) {
    return {std::ranges::count_if(result.wrong, holds), std::ranges::count_if(result.right, holds)};
}

/// By angle if that sorts the wrong moves from the right, and otherwise the centres that fail.
std::string describe_moves(const LevelResult& result, Translator say) {
    Words sentences;
    std::vector<std::size_t> wrong_by_angle;
    for (int angle = 1; angle <= detail::kAngles; ++angle) {
        const auto [wrong, right] = count(
            result, [=](const Attempt& a) { return move_in(a) / detail::kSquares + 1 == angle; });
        wrong_by_angle.push_back(wrong);
        if (right == detail::kSquares)
            sentences.push_back(
                say("Every {}° move is right.", "{}° 회전은 모두 맞습니다.", 90 * angle));
        if (wrong == detail::kSquares)
            sentences.push_back(say("All nine {}° moves are wrong.",
                                    "{}° 회전은 아홉 개 모두 틀립니다.", 90 * angle));
    }
    // Where the angles fare much alike, to single one out would point at the rotation.
    const auto [fewest, most] = std::ranges::minmax(wrong_by_angle);
    if (2 * (most - fewest) < detail::kSquares) sentences.clear();
    Words centres;
    for (int square = 0; square < detail::kSquares; ++square) {
        const detail::Move centre = move_of_rank(square);
        const auto is_there = [=](const Attempt& a) {
            return move_in(a) % detail::kSquares == square;
        };
        if (count(result, is_there).first == detail::kAngles)
            centres.push_back(fmt::format("({},{})", centre.row + 1, centre.column + 1));
    }
    if (centres.size() * detail::kAngles == result.wrong.size())
        sentences.push_back(say("The wrong moves are those centred on {}.",
                                "{}을(를) 중심으로 하는 회전이 틀립니다.",
                                fmt::format("{}", fmt::join(centres, ", "))));
    return fmt::format("{}", fmt::join(sentences, " "));
}

constexpr Cells kTop = rectangle(0, 0, 1, kSide);
constexpr Cells kBottom = rectangle(kSide - 1, 0, 1, kSide);
constexpr Cells kLeft = rectangle(0, 0, kSide, 1);
constexpr Cells kRight = rectangle(0, kSide - 1, kSide, 1);

template <Cells kPlace>
bool lies_in(Cells relic) {
    return (relic & ~kPlace) == 0;
}

template <Cells kPlace>
bool touches(Cells relic) {
    return (relic & kPlace) != 0;
}

int neighbours(Cells relic, int cell) {
    return std::popcount(harness::around(detail::only(cell)) & relic);
}

bool has_block(Cells relic) {
    const Cells pairs = relic & relic >> detail::kUp & detail::kHasCellAbove;
    return (pairs & pairs >> detail::kRight) != 0;
}

bool branches(Cells relic) {
    bool branching = false;
    for (const int cell : detail::Members{relic}) {
        const Cells to_the_left_or_above =
            detail::only(cell) >> detail::kRight | (detail::only(cell) & detail::kHasCellAbove)
                                                       << detail::kUp;
        branching |= neighbours(relic, cell) > ((relic & to_the_left_or_above) == 0 ? 1 : 2);
    }
    return branching;
}

constexpr auto kTraits = std::to_array<RelicTrait>({
    {"lies wholly in row 1 or column 1", "1행이나 1열에만 놓인", lies_in<kTop | kLeft>},
    {"lies wholly in row 5 or column 5", "5행이나 5열에만 놓인", lies_in<kBottom | kRight>},
    {"lies wholly on the board's edge", "가장자리에만 놓인",
     lies_in<kTop | kLeft | kBottom | kRight>},
    {"touches row 1", "1행에 걸친", touches<kTop>},
    {"touches row 5", "5행에 걸친", touches<kBottom>},
    {"touches column 1", "1열에 걸친", touches<kLeft>},
    {"touches column 5", "5열에 걸친", touches<kRight>},
    {"touches row 1 or column 1", "1행이나 1열에 걸친", touches<kTop | kLeft>},
    {"touches row 5 or column 5", "5행이나 5열에 걸친", touches<kBottom | kRight>},
    {"holds a 2×2 block", "2×2 덩어리가 든", has_block},
    {"has more than three pieces", "조각이 4개 이상인",
     [](Cells relic) { return std::popcount(relic) > 3; }},
    {"branches, or is entered in the middle by a scan from the top left",
     "갈라지거나, 왼쪽 위부터 훑을 때 중간에서 들어가게 되는", branches},
    {"has just three pieces, and is entered in the middle by a scan from the top left",
     "조각이 3개뿐이고 왼쪽 위부터 훑을 때 중간에서 들어가게 되는",
     [](Cells relic) { return std::popcount(relic) == 3 && branches(relic); }},
});

/// Whether some relic of the first wave has the trait.
bool has(const Game& game, const RelicTrait& trait) {
    const detail::Bitboard board = check::after_move(game);
    bool found = false;
    for (const int cell : detail::Members{harness::relics_on(board)}) {
        const Cells alike = harness::cells_holding(board, detail::piece_at(board, cell));
        Cells relic = detail::only(cell);
        while (const Cells more = harness::around(relic) & alike) relic |= more;
        found |= trait.holds(relic);
    }
    return found;
}

auto count_with(const RelicTrait& trait, const LevelResult& result) {
    return count(result, [&](const Attempt& a) { return has(a.game, trait); });
}

std::string describe_relics(const LevelResult& result, Translator say) {
    const RelicTrait* const trait = telling_trait(result);
    if (!trait) return "";
    return say("In every wrong one, a relic {0}. That is so in {2} of the right ones.",
               "틀린 게임에서는 모두 {1} 유물이 사라져야 합니다. 맞힌 게임 가운데 그런 것은 "
               "{2}개입니다.",
               trait->english, trait->korean, count_with(*trait, result).second);
}

std::string describe_ties(const LevelResult& result, Translator say) {
    const std::array levels{say("angle", "각도"), say("column", "열"), say("row", "행")};
    Words parts;
    for (std::size_t level = 0; level < levels.size(); ++level) {
        const auto [wrong, right] = count(result, [=](const Attempt& a) {
            return harness::tie_level(check::first_choice(a.game)) ==
                   static_cast<harness::TieLevel>(level);
        });
        parts.push_back(say("{0} of {1} that the {2} settles", "{2}(으)로 갈리는 {1}개 중 {0}개",
                            wrong, wrong + right, levels[level]));
    }
    return say("It gets wrong {}.", "{}를 틀립니다.", fmt::format("{}", fmt::join(parts, ", ")));
}

std::string describe_example(const check::Placement& placement, Translator say) {
    std::string text = explain_first_move(placement.example->game, placement.move_taken, say);
    if (placement.move_taken)
        text += say(" Your answer is what {} gives.", " 풀이의 답은 {} 회전의 결과와 같습니다.",
                    describe(move_of_rank(*placement.move_taken), say));
    return text;
}

std::string describe(Stage stage, Translator say) {
    switch (stage) {
        case Stage::kMove:
            return say("how you rotate and try the moves", "회전하고 시험해 보는 부분");
        case Stage::kRelics: return say("how you find relics", "유물을 찾는 부분");
        case Stage::kRefill:
            return say("how you refill the holes and play later waves",
                       "빈칸을 채우고 연쇄 획득하는 부분");
        case Stage::kTies:
            return say("how you compare moves and break ties",
                       "회전을 비교하고 동점을 처리하는 부분");
        case Stage::kCarry:
            return say("what passes from one turn to the next", "한 턴에서 다음 턴으로 넘기는 값");
        case Stage::kStop: break;
    }
    return say("when you end the game", "탐사를 끝내는 조건");
}

}  // namespace

const RelicTrait* telling_trait(const LevelResult& result) {
    const RelicTrait* best = nullptr;
    std::size_t fewest = result.wrong.size() / 2 + 1;
    for (const RelicTrait& trait : kTraits) {
        const auto [wrong, right] = count_with(trait, result);
        if (wrong < 3 || wrong < result.wrong.size() || right >= fewest) continue;
        fewest = right;
        best = &trait;
    }
    return best;
}

Words describe(const check::Placement& placement, Translator say) {
    Words sentences;
    for (const LevelResult& result : placement.passed)
        sentences.push_back(say("It is right on {0} games with {1}.", "{1} 게임 {0}개는 맞힙니다.",
                                result.right.size(), games_of(result.level, say)));
    if (!placement.failed) return sentences;
    const LevelResult& result = *placement.failed;
    sentences.push_back(say("It is wrong on {0} of {1} games with {2}.",
                            "{2} 게임 {1}개 중 {0}개를 틀립니다.", result.wrong.size(),
                            result.wrong.size() + result.right.size(),
                            games_of(result.level, say)));
    if (!placement.example) return sentences;
    if (result.level == Level::kMoves && !result.right.empty())
        sentences.push_back(describe_moves(result, say));
    if (result.level == Level::kRelics) sentences.push_back(describe_relics(result, say));
    if (result.level == Level::kTies) sentences.push_back(describe_ties(result, say));
    if (result.level == Level::kTurns)
        sentences.push_back(say("Their turns that were tried as games of their own are all right.",
                                "그 게임의 턴을 따로 떼어 내어 시험한 것은 모두 맞힙니다."));
    if (result.level < Level::kTurns) sentences.push_back(describe_example(placement, say));
    std::erase(sentences, "");
    return sentences;
}

std::string where_to_look(const check::Stages& stages, Translator say) {
    Words places;
    Words names;
    for (const Stage stage : stages) {
        places.push_back(describe(stage, say));
        names.emplace_back(name_of(stage));
    }
    return say("Look at {}. [{}]", "{}을 살펴보세요. [{}]",
               fmt::format("{}", fmt::join(places, say(", or at ", " 또는 "))),
               fmt::format("{}", fmt::join(names, ", ")));
}

}  // namespace ruins::report
