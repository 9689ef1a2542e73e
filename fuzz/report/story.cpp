#include "fuzz/report/story.hpp"

#include "fuzz/games/situations.hpp"
#include "fuzz/subject/walk.hpp"
#include "reference/dfs.hpp"

namespace ruins::report {
namespace {

using detail::move_of_rank;
using harness::TieLevel;

detail::Choice best_of(const Turn& turn) {
    detail::Choice choice{std::ranges::max(turn.scores)};
    for (int rank = 0; rank < detail::kMoves; ++rank)
        if (turn.scores[rank] == choice.score) choice.best |= 1U << rank;
    return choice;
}

std::string explain_tie(int winner, int rival, int score, Translator say) {
    const TieLevel level = harness::tie_level({score, 1U << winner | 1U << rival});
    const std::array criteria{say("angle", "각도가"), say("column", "열이"), say("row", "행이")};
    return say("rotating {} and {} both score {}, and the rules pick the smaller {}.",
               "{} 회전과 {} 회전이 모두 {}점이고, 규칙은 {} 작은 쪽을 고릅니다.",
               describe(move_of_rank(winner), say), describe(move_of_rank(rival), say), score,
               criteria.at(static_cast<int>(level)));
}

/// Why the rules choose as they do and, if `made` is another move, how that compares.
std::string explain_choice(const Turn& turn, std::optional<int> made, Translator say) {
    const detail::Choice best = best_of(turn);
    if (best.score == 0)
        return say("no move scores, so the rules end the game.",
                   "점수를 얻는 회전이 없으므로 규칙대로라면 탐사가 끝납니다.");
    const std::string winner = describe(move_of_rank(best.rank()), say);
    if (made && turn.scores[*made] < best.score)
        return say("rotating {} scores {}, but {} scores only {}.",
                   "{} 회전은 {}점인데, {} 회전은 {}점뿐입니다.", winner, best.score,
                   describe(move_of_rank(*made), say), turn.scores[*made]);
    const std::uint32_t rivals = best.best & (best.best - 1);
    if (rivals == 0)
        return say("rotating {} scores {}, more than any other move.",
                   "{} 회전이 {}점으로 가장 높습니다.", winner, best.score);
    const int rival = made && *made != best.rank() ? *made : std::countr_zero(rivals);
    return explain_tie(best.rank(), rival, best.score, say);
}

Turn begin_turn(const detail::Bitboard& bits, std::optional<detail::Move> move, Translator say) {
    const Board board = detail::to_board(bits);
    Turn turn{};
    for (const reference::Trial& trial : reference::try_moves({.board = board}))
        turn.scores[rank_of(trial.move)] = trial.value;
    Scene choice{Scene::Kind::kChoice, board, 0, say("No move", "회전 없음")};
    if (move) {
        turn.chosen = rank_of(*move);
        choice.marked = detail::square_of(*move);
        choice.caption = say("Rotate {}", "{} 회전", describe(*move, say));
    }
    turn.scenes.push_back(choice);
    turn.reason = explain_choice(turn, turn.chosen, say);
    turn.reason[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(turn.reason[0])));
    return turn;
}

void add_wave(Turn& turn, const harness::Moment& now, const harness::Step& step, Translator say) {
    const int size = std::popcount(step.vanished);
    turn.collected += size;
    turn.scenes.push_back({Scene::Kind::kWave, detail::to_board(now.board), step.vanished,
                           say("Wave {}: +{}", "{}차 획득: +{}", now.wave, size)});
    turn.scenes.push_back(
        {Scene::Kind::kRefill, detail::to_board(step.board), step.vanished,
         say("Wall {}-{}", "벽면 {}-{}", step.wall_used - size + 1, step.wall_used)});
}

std::string describe_ending(const Outcome& outcome, Translator say) {
    if (outcome.ending == Ending::kTurnLimit)
        return say("That was the last turn.", "마지막 턴까지 마쳤습니다.");
    if (outcome.ending == Ending::kDeadTurn)
        return say("A dead turn ends the game, and prints nothing.",
                   "유물을 얻지 못해 탐사가 끝나며, 이 턴은 출력하지 않습니다.");
    return say("The wall is exhausted, so this turn has no score.",
               "벽면의 조각이 모자라서 이 턴에는 점수가 없습니다.");
}

/// What differs after the same move, if anything.
std::string compare_waves(const Turn& right, const Turn& mistaken, Translator say) {
    const auto [expected, got] = std::ranges::mismatch(right.scenes, mistaken.scenes);
    const auto wave = (expected - right.scenes.begin() + 1) / 2;
    const auto size = [](auto scene, const Turn& turn) {
        return scene == turn.scenes.end() ? 0 : std::popcount(scene->marked);
    };
    if (expected == right.scenes.end() && got == mistaken.scenes.end()) return "";
    if (expected != right.scenes.end() && expected->kind == Scene::Kind::kRefill)
        return say("the holes of wave {} get other pieces than the rules put there.",
                   "{}차 획득 뒤의 빈칸에 규칙과 다른 조각이 들어갑니다.", wave);
    return say("wave {} takes {} pieces by the rules, and {} in your play.",
               "{}차 획득은 규칙대로면 {}개인데, 풀이에서는 {}개입니다.", wave,
               size(expected, right), size(got, mistaken));
}

}  // namespace

std::string describe(detail::Move move, Translator say) {
    return say("({},{}) by {}°", "({},{}) {}°", move.row + 1, move.column + 1,
               90 * move.quarter_turns);
}

Story tell(const Game& game, Translator say, const reference::Rules& rules) {
    Story story;
    harness::Trace trace;
    reference::play_dfs({&game, 1}, {{&story.outcome, 1}, {&trace, 1}}, rules);
    const auto tell_step = [&](const harness::Moment& now, const harness::Step& step) {
        if (step.is_move())
            story.turns.push_back(begin_turn(now.board, step.move, say));
        else
            add_wave(story.turns.back(), now, step, say);
    };
    const harness::Moment end = harness::walk(detail::to_bitboard(game.board), trace, tell_step);
    if (story.outcome.ending == Ending::kDeadTurn)
        story.turns.push_back(begin_turn(end.board, std::nullopt, say));
    story.ending = describe_ending(story.outcome, say);
    return story;
}

std::string explain_first_move(const Game& game, std::optional<int> made, Translator say) {
    const Turn turn = begin_turn(detail::to_bitboard(game.board), std::nullopt, say);
    return say("Here, {}", "여기서는 {}", explain_choice(turn, made, say));
}

std::string first_departure(const Story& right, const Story& mistaken, Translator say) {
    for (std::size_t i = 0; i < std::min(right.turns.size(), mistaken.turns.size()); ++i) {
        const Turn& expected = right.turns[i];
        const Turn& got = mistaken.turns[i];
        const std::string what = expected.chosen != got.chosen
                                     ? explain_choice(expected, got.chosen, say)
                                     : compare_waves(expected, got, say);
        if (what.empty()) continue;
        if (right.turns.size() == 1) return say("Here, {}", "여기서는 {}", what);
        return say("Here, on turn {}, {}", "여기서는 {}번째 턴에 {}", i + 1, what);
    }
    return "";
}

}  // namespace ruins::report
