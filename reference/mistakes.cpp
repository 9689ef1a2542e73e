#include "reference/mistakes.hpp"

#include <algorithm>

namespace ruins::reference {
namespace {

using Apply = TurnRules::Apply;
using Batch = RefillRules::Batch;
using DeadTurn = TurnRules::DeadTurn;
using Measure = ChoiceRules::Measure;
using Recount = RelicRules::Recount;
using Scoreless = TurnRules::Scoreless;

constexpr SortKey kSmallAngle{Axis::kAngle};
constexpr SortKey kLargeAngle{Axis::kAngle, true};
constexpr SortKey kLeft{Axis::kColumn};
constexpr SortKey kRight{Axis::kColumn, true};
constexpr SortKey kTop{Axis::kRow};
constexpr SortKey kBottom{Axis::kRow, true};

template <SortKey... kKeys>
void ties(Rules& rules) {
    rules.choice.ties = {kKeys...};
}

template <SortKey... kKeys>
void refill_from(Rules& rules) {
    rules.refill.order = {kKeys...};
}

constexpr auto kCatalogue = std::to_array<Mistake>({
    {"tie-row-first", 75, "You break ties by row before column.",
     "동점일 때 열보다 행을 먼저 비교합니다.", ties<kSmallAngle, kTop, kLeft>},
    {"only-90", 15, "You only ever try 90°.", "90° 회전만 시도합니다.",
     [](Rules& r) { r.choice.angles_tried = 1; }},
    {"no-stop", 15, "You play on after a turn in which no move scores.",
     "유물을 얻지 못한 턴에서 멈추지 않고 계속 진행합니다.",
     [](Rules& r) { r.turn.dead_turn = DeadTurn::kMoveAnyway; }},
    {"no-stop-zero", 0, "You print 0 and play on after a turn in which no move scores.",
     "유물을 얻지 못한 턴에서 멈추지 않고, 0을 출력한 뒤 계속 진행합니다.",
     [](Rules& r) {
         r.turn.dead_turn = DeadTurn::kMoveAnyway;
         r.turn.scoreless = Scoreless::kZeroAndGoOn;
     }},
    {"wall-reset", 7, "You start the wall again each turn.",
     "턴마다 벽면을 처음부터 다시 읽습니다.",
     [](Rules& r) { r.refill.wall_restarts_each_turn = true; }},

    {"tie-largest-index", 6, "In a tie you take the larger column, then the larger row.",
     "동점일 때 열이 큰 쪽, 그다음 행이 큰 쪽을 고릅니다.", ties<kSmallAngle, kRight, kBottom>},
    {"tie-largest-index-row", 0, "In a tie within one column you take the larger row.",
     "동점이고 열이 같을 때 행이 큰 쪽을 고릅니다.", ties<kSmallAngle, kLeft, kBottom>},
    {"tie-largest-index-column", 0, "In a tie you take the larger column.",
     "동점일 때 열이 큰 쪽을 고릅니다.", ties<kSmallAngle, kRight, kTop>},
    {"tie-largest-index-row-first", 0, "In a tie you take the larger row, then the larger column.",
     "동점일 때 행이 큰 쪽, 그다음 열이 큰 쪽을 고릅니다.", ties<kSmallAngle, kBottom, kRight>},
    {"tie-largest-index-bottom-left", 0,
     "In a tie you take the larger row, then the smaller column.",
     "동점일 때 행이 큰 쪽, 그다음 열이 작은 쪽을 고릅니다.", ties<kSmallAngle, kBottom, kLeft>},
    {"tie-largest-index-top-right", 0, "In a tie you take the smaller row, then the larger column.",
     "동점일 때 행이 작은 쪽, 그다음 열이 큰 쪽을 고릅니다.", ties<kSmallAngle, kTop, kRight>},

    {"apply-90", 6,
     "You choose the right move, but then turn the square by 90° whatever its angle.",
     "회전은 맞게 고르지만, 실제로는 각도와 상관없이 90°만 돌립니다.",
     [](Rules& r) { r.turn.apply = Apply::kFirstAngle; }},
    {"apply-90-zero", 0,
     "You turn the square by 90° whatever the chosen angle, and print 0 if that scores nothing.",
     "고른 각도와 상관없이 90°만 돌리고, 그래서 점수가 없으면 0을 출력합니다.",
     [](Rules& r) {
         r.turn.apply = Apply::kFirstAngle;
         r.turn.scoreless = Scoreless::kZeroAndGoOn;
     }},
    {"apply-90-stop", 0,
     "You turn the square by 90° whatever the chosen angle, and stop if that scores nothing.",
     "고른 각도와 상관없이 90°만 돌리고, 그래서 점수가 없으면 탐사를 끝냅니다.",
     [](Rules& r) {
         r.turn.apply = Apply::kFirstAngle;
         r.turn.scoreless = Scoreless::kStop;
     }},
    {"apply-90-erase-trial", 0,
     "You turn the square by 90° whatever the chosen angle, and erase the cells that the trial "
     "found.",
     "고른 각도와 상관없이 90°만 돌린 뒤, 시험 회전에서 찾은 칸을 지웁니다.",
     [](Rules& r) { r.turn.apply = Apply::kFirstAngleErasingTrial; }},
    {"apply-90-credit-trial", 0,
     "You turn the square by 90° whatever the chosen angle, and count the trial's score.",
     "고른 각도와 상관없이 90°만 돌리고, 점수는 시험 회전의 것을 더합니다.",
     [](Rules& r) { r.turn.apply = Apply::kFirstAngleCreditingTrial; }},

    {"refill-per-group", 6, "You refill one relic at a time, not all of a wave's holes together.",
     "빈칸을 한꺼번에 채우지 않고 유물 하나씩 따로 채웁니다.",
     [](Rules& r) { r.refill.batch = Batch::kRelicsByRows; }},
    {"refill-per-group-columns", 0,
     "You refill one relic at a time, found column by column, not all holes together.",
     "빈칸을 한꺼번에 채우지 않고, 열 순서로 찾은 유물 하나씩 따로 채웁니다.",
     [](Rules& r) { r.refill.batch = Batch::kRelicsByColumns; }},
    {"pick-by-chain", 5, "You choose the move by the whole turn's score, not by its first wave.",
     "1차 획득 가치가 아니라 연쇄 획득까지 더한 값으로 회전을 고릅니다.",
     [](Rules& r) { r.choice.measure = Measure::kWholeTurn; }},

    {"tie-angle-ignored", 4, "In a tie you compare column and row before the angle.",
     "동점일 때 각도보다 열과 행을 먼저 비교합니다.", ties<kLeft, kTop, kSmallAngle>},
    {"tie-angle-ignored-row-first", 0, "In a tie you compare row and column before the angle.",
     "동점일 때 각도보다 행과 열을 먼저 비교합니다.", ties<kTop, kLeft, kSmallAngle>},
    {"tie-angle-ignored-column", 0, "In a tie you compare the column before the angle.",
     "동점일 때 각도보다 열을 먼저 비교합니다.", ties<kLeft, kSmallAngle, kTop>},
    {"tie-angle-ignored-row", 0, "In a tie you compare the row before the angle and the column.",
     "동점일 때 각도와 열보다 행을 먼저 비교합니다.", ties<kTop, kSmallAngle, kLeft>},
    {"tie-angle-ignored-last", 0, "In a tie you keep the last best move, not the first.",
     "동점일 때 처음이 아니라 마지막에 찾은 회전을 고릅니다.", ties<kLargeAngle, kRight, kBottom>},
    {"tie-angle-ignored-last-row-first", 0,
     "In a tie you keep the last best move, going by angle, row and then column.",
     "동점일 때 각도, 행, 열 순으로 보면서 마지막에 찾은 회전을 고릅니다.",
     ties<kLargeAngle, kBottom, kRight>},
    {"tie-angle-ignored-last-by-column", 0,
     "In a tie you keep the last best move, going by column, row and only then angle.",
     "동점일 때 열, 행, 각도 순으로 보면서 마지막에 찾은 회전을 고릅니다.",
     ties<kRight, kBottom, kLargeAngle>},
    {"tie-angle-ignored-last-by-row", 0,
     "In a tie you keep the last best move, going by row, column and only then angle.",
     "동점일 때 행, 열, 각도 순으로 보면서 마지막에 찾은 회전을 고릅니다.",
     ties<kBottom, kRight, kLargeAngle>},

    {"centre-range", 3, "You never try a centre in row 4 or column 4.",
     "4행이나 4열을 중심으로 하는 회전을 시도하지 않습니다.",
     [](Rules& r) { r.choice.centres_tried = 2; }},
    {"double-count", 3,
     "You count some cells of a block twice, as if marking them on leaving the queue.",
     "큐에서 꺼낼 때 방문 표시를 한 것처럼, 2×2 덩어리의 칸을 두 번 셉니다.",
     [](Rules& r) { r.relics.recount = Recount::kEverywhere; }},
    {"double-count-choice", 0, "When choosing the move, you count some cells of a block twice.",
     "회전을 고를 때 2×2 덩어리의 칸을 두 번 셉니다.",
     [](Rules& r) { r.relics.recount = Recount::kInChoice; }},
    {"double-count-refill", 0, "You count some cells of a block twice, and refill them twice too.",
     "2×2 덩어리의 칸을 두 번 세고, 채울 때도 두 번 채웁니다.",
     [](Rules& r) { r.relics.recount = Recount::kInRefillToo; }},
    {"trials-pile-up", 0, "You start each trial of a square from the last trial's board.",
     "시험 회전을 원래 격자가 아니라 직전에 회전한 격자에서 시작합니다.",
     [](Rules& r) { r.turn.apply = Apply::kChosenByPiledTrials; }},
    {"trials-pile-up-zero", 0,
     "You start each trial of a square from the last trial's board, and print 0 if the move then "
     "scores nothing.",
     "시험 회전을 직전에 회전한 격자에서 시작하고, 그래서 점수가 없으면 0을 출력합니다.",
     [](Rules& r) {
         r.turn.apply = Apply::kChosenByPiledTrials;
         r.turn.scoreless = Scoreless::kZeroAndGoOn;
     }},
    {"pick-by-group-count", 2, "You choose the move by its number of relics, not of pieces.",
     "조각의 수가 아니라 유물의 개수로 회전을 고릅니다.",
     [](Rules& r) { r.choice.measure = Measure::kRelicCount; }},
    {"no-270", 1, "You never try 270°.", "270° 회전을 시도하지 않습니다.",
     [](Rules& r) { r.choice.angles_tried = 2; }},
    {"no-chain", 1, "You end the turn after its first wave.",
     "1차 획득만 하고 연쇄 획득을 하지 않습니다.", [](Rules& r) { r.turn.chains = false; }},

    {"anticlockwise", 0,
     "Either you rotate anticlockwise, or in a tie you take the largest angle. Both print the "
     "same.",
     "반시계 방향으로 회전하거나, 동점일 때 각도가 가장 큰 쪽을 고릅니다. 두 경우의 출력은 "
     "같습니다.",
     [](Rules& r) { r.choice.angles = {3, 2, 1}; }},
    {"swap-180-270", 0,
     "Either you have 180° and 270° swapped, or in a tie you take 270° before 180°. Both print the "
     "same.",
     "180°와 270°가 서로 바뀌었거나, 동점일 때 180°보다 270°를 먼저 고릅니다. 두 경우의 출력은 "
     "같습니다.",
     [](Rules& r) { r.choice.angles = {1, 3, 2}; }},
    {"refill-top-down", 0, "You refill each column from the top, not from the bottom.",
     "각 열을 아래가 아니라 위에서부터 채웁니다.", refill_from<kLeft, kTop>},
    {"refill-right-first", 0, "You refill from the right column, not from the left.",
     "왼쪽이 아니라 오른쪽 열부터 채웁니다.", refill_from<kRight, kBottom>},
    {"refill-right-first-top-down", 0, "You refill from the right column, and from the top.",
     "오른쪽 열부터, 위에서 아래로 채웁니다.", refill_from<kRight, kTop>},
    {"refill-by-rows", 0, "You refill row by row from the top left, not column by column.",
     "열 순서가 아니라 왼쪽 위부터 행 순서로 채웁니다.", refill_from<kTop, kLeft>},
    {"refill-by-rows-right-first", 0,
     "You refill row by row from the top right, not column by column.",
     "열 순서가 아니라 오른쪽 위부터 행 순서로 채웁니다.", refill_from<kTop, kRight>},
    {"refill-by-rows-bottom-up", 0,
     "You refill row by row from the bottom left, not column by column.",
     "열 순서가 아니라 왼쪽 아래부터 행 순서로 채웁니다.", refill_from<kBottom, kLeft>},
    {"refill-by-rows-bottom-up-right-first", 0,
     "You refill row by row from the bottom right, not column by column.",
     "열 순서가 아니라 오른쪽 아래부터 행 순서로 채웁니다.", refill_from<kBottom, kRight>},
    {"diagonal-neighbours", 0, "You join pieces that touch only at a corner.",
     "대각선으로 닿은 조각도 연결된 것으로 봅니다.", [](Rules& r) { r.relics.diagonals = true; }},
    {"pairs-counted", 0, "You take two equal pieces for a relic. It needs three.",
     "조각 2개도 유물로 셉니다. 3개 이상이어야 합니다.", [](Rules& r) { r.relics.smallest = 2; }},
    {"largest-relic-only", 0, "You take only the largest relic of a wave.",
     "한 번에 가장 큰 유물 하나만 가져갑니다.", [](Rules& r) { r.relics.largest_only = true; }},
    {"rows-and-columns-swapped", 0,
     "You have rows and columns swapped throughout, as when the board is read into [column][row].",
     "격자를 [열][행]에 읽어 넣었을 때처럼, 행과 열이 전체적으로 서로 바뀌어 있습니다.",
     [](Rules& r) {
         r.choice.angles = {3, 2, 1};
         ties<kSmallAngle, kTop, kLeft>(r);
         refill_from<kTop, kRight>(r);
     }},
    {"dead-turn-zero", 0, "You print 0 for a turn in which no move scores.",
     "유물을 얻지 못한 턴에 0을 출력합니다.",
     [](Rules& r) { r.turn.dead_turn = DeadTurn::kZeroAndStop; }},
    {"dead-turn-zero-each", 0, "Once no move scores, you print 0 for every turn left.",
     "유물을 얻지 못하게 된 뒤 남은 턴마다 0을 출력합니다.",
     [](Rules& r) { r.turn.dead_turn = DeadTurn::kZeroAndGoOn; }},

    {"fault-trial-nibble", 0, "A trial's score is kept in four bits.", "",
     [](Rules& r) { r.faults.trial_score_modulus = 16; }},
    {"fault-score-byte", 0, "A turn's score is kept in one byte.", "",
     [](Rules& r) { r.faults.turn_score_modulus = 256; }},
    {"fault-wall-byte", 0, "The wall position is kept in one byte.", "",
     [](Rules& r) { r.faults.wall_position_modulus = 256; }},
    {"fault-wave-cap", 0, "A turn stops after 49 waves.", "",
     [](Rules& r) { r.faults.waves_in_turn = 49; }},
    {"fault-refill-24", 0, "A refill takes at most 24 pieces.", "",
     [](Rules& r) { r.faults.holes_in_refill = 24; }},
    {"fault-flood-depth", 0, "The flood fill gives up 14 cells from its start.", "",
     [](Rules& r) { r.faults.flood_distance = 14; }},
    {"fault-last-lane", 0, "The 27th move is left out of the comparison.", "",
     [](Rules& r) { r.faults.moves_compared = 26; }},
    {"fault-tenth-turn", 0, "An unrolled tenth turn lacks the test for a dead turn.", "",
     [](Rules& r) { r.faults.dead_turn_tests = 9; }},
    {"fault-last-piece", 0, "The wall counts as exhausted one piece early.", "",
     [](Rules& r) { r.faults.wall_pieces_unreachable = 1; }},
    {"fault-ring-centre", 0, "A ring of eight takes the piece inside it along.", "",
     [](Rules& r) { r.faults.rings_take_their_centre = true; }},
});

/// The faults stand last.
constexpr std::size_t kFaultCount = std::ranges::count_if(
    kCatalogue, [](const Mistake& mistake) { return mistake.name.starts_with("fault-"); });

}  // namespace

std::span<const Mistake> catalogue() { return kCatalogue; }

std::span<const Mistake> rule_mistakes() {
    return catalogue().first(kCatalogue.size() - kFaultCount);
}

}  // namespace ruins::reference
