#include "fuzz/report/mistake_words.hpp"

#include <array>

#include "fuzz/base/named.hpp"

namespace ruins::report {
namespace {

struct Wording {
    std::string_view name;
    std::string_view english;
    std::string_view korean;
};

constexpr auto kWordings = std::to_array<Wording>({
    {"tie-row-first", "You break ties by row before column.",
     "동점일 때 열보다 행을 먼저 비교합니다."},
    {"only-90", "You only ever try 90°.", "90° 회전만 시도합니다."},
    {"no-stop", "You play on after a turn in which no move scores.",
     "유물을 얻지 못한 턴에서 멈추지 않고 계속 진행합니다."},
    {"no-stop-zero", "You print 0 and play on after a turn in which no move scores.",
     "유물을 얻지 못한 턴에서 멈추지 않고, 0을 출력한 뒤 계속 진행합니다."},
    {"wall-reset", "You start the wall again each turn.", "턴마다 벽면을 처음부터 다시 읽습니다."},
    {"tie-largest-index", "In a tie you take the larger column, then the larger row.",
     "동점일 때 열이 큰 쪽, 그다음 행이 큰 쪽을 고릅니다."},
    {"tie-largest-index-row", "In a tie within one column you take the larger row.",
     "동점이고 열이 같을 때 행이 큰 쪽을 고릅니다."},
    {"tie-largest-index-column", "In a tie you take the larger column.",
     "동점일 때 열이 큰 쪽을 고릅니다."},
    {"tie-largest-index-row-first", "In a tie you take the larger row, then the larger column.",
     "동점일 때 행이 큰 쪽, 그다음 열이 큰 쪽을 고릅니다."},
    {"tie-largest-index-bottom-left", "In a tie you take the larger row, then the smaller column.",
     "동점일 때 행이 큰 쪽, 그다음 열이 작은 쪽을 고릅니다."},
    {"tie-largest-index-top-right", "In a tie you take the smaller row, then the larger column.",
     "동점일 때 행이 작은 쪽, 그다음 열이 큰 쪽을 고릅니다."},
    {"apply-90", "You choose the right move, but then turn the square by 90° whatever its angle.",
     "회전은 맞게 고르지만, 실제로는 각도와 상관없이 90°만 돌립니다."},
    {"apply-90-zero",
     "You turn the square by 90° whatever the chosen angle, and print 0 if that scores nothing.",
     "고른 각도와 상관없이 90°만 돌리고, 그래서 점수가 없으면 0을 출력합니다."},
    {"apply-90-stop",
     "You turn the square by 90° whatever the chosen angle, and stop if that scores nothing.",
     "고른 각도와 상관없이 90°만 돌리고, 그래서 점수가 없으면 탐사를 끝냅니다."},
    {"apply-90-erase-trial",
     "You turn the square by 90° whatever the chosen angle, and erase the cells that the trial "
     "found.",
     "고른 각도와 상관없이 90°만 돌린 뒤, 시험 회전에서 찾은 칸을 지웁니다."},
    {"apply-90-credit-trial",
     "You turn the square by 90° whatever the chosen angle, and count the trial's score.",
     "고른 각도와 상관없이 90°만 돌리고, 점수는 시험 회전의 것을 더합니다."},
    {"refill-per-group", "You refill one relic at a time, not all of a wave's holes together.",
     "빈칸을 한꺼번에 채우지 않고 유물 하나씩 따로 채웁니다."},
    {"refill-per-group-columns",
     "You refill one relic at a time, found column by column, not all holes together.",
     "빈칸을 한꺼번에 채우지 않고, 열 순서로 찾은 유물 하나씩 따로 채웁니다."},
    {"pick-by-chain", "You choose the move by the whole turn's score, not by its first wave.",
     "1차 획득 가치가 아니라 연쇄 획득까지 더한 값으로 회전을 고릅니다."},
    {"tie-angle-ignored", "In a tie you compare column and row before the angle.",
     "동점일 때 각도보다 열과 행을 먼저 비교합니다."},
    {"tie-angle-ignored-row-first", "In a tie you compare row and column before the angle.",
     "동점일 때 각도보다 행과 열을 먼저 비교합니다."},
    {"tie-angle-ignored-column", "In a tie you compare the column before the angle.",
     "동점일 때 각도보다 열을 먼저 비교합니다."},
    {"tie-angle-ignored-row", "In a tie you compare the row before the angle and the column.",
     "동점일 때 각도와 열보다 행을 먼저 비교합니다."},
    {"tie-angle-ignored-last", "In a tie you keep the last best move, not the first.",
     "동점일 때 처음이 아니라 마지막에 찾은 회전을 고릅니다."},
    {"tie-angle-ignored-last-row-first",
     "In a tie you keep the last best move, going by angle, row and then column.",
     "동점일 때 각도, 행, 열 순으로 보면서 마지막에 찾은 회전을 고릅니다."},
    {"tie-angle-ignored-last-by-column",
     "In a tie you keep the last best move, going by column, row and only then angle.",
     "동점일 때 열, 행, 각도 순으로 보면서 마지막에 찾은 회전을 고릅니다."},
    {"tie-angle-ignored-last-by-row",
     "In a tie you keep the last best move, going by row, column and only then angle.",
     "동점일 때 행, 열, 각도 순으로 보면서 마지막에 찾은 회전을 고릅니다."},
    {"centre-range", "You never try a centre in row 4 or column 4.",
     "4행이나 4열을 중심으로 하는 회전을 시도하지 않습니다."},
    {"double-count",
     "You count some cells of a block twice, as if marking them on leaving the queue.",
     "큐에서 꺼낼 때 방문 표시를 한 것처럼, 2×2 덩어리의 칸을 두 번 셉니다."},
    {"double-count-choice", "When choosing the move, you count some cells of a block twice.",
     "회전을 고를 때 2×2 덩어리의 칸을 두 번 셉니다."},
    {"pick-by-group-count", "You choose the move by its number of relics, not of pieces.",
     "조각의 수가 아니라 유물의 개수로 회전을 고릅니다."},
    {"no-270", "You never try 270°.", "270° 회전을 시도하지 않습니다."},
    {"no-chain", "You end the turn after its first wave.",
     "1차 획득만 하고 연쇄 획득을 하지 않습니다."},
    {"anticlockwise",
     "Either you rotate anticlockwise, or in a tie you take the largest angle. Both print the "
     "same.",
     "반시계 방향으로 회전하거나, 동점일 때 각도가 가장 큰 쪽을 고릅니다. 두 경우의 출력은 "
     "같습니다."},
    {"swap-180-270",
     "Either you have 180° and 270° swapped, or in a tie you take 270° before 180°. Both print the "
     "same.",
     "180°와 270°가 서로 바뀌었거나, 동점일 때 180°보다 270°를 먼저 고릅니다. 두 경우의 출력은 "
     "같습니다."},
    {"refill-top-down", "You refill each column from the top, not from the bottom.",
     "각 열을 아래가 아니라 위에서부터 채웁니다."},
    {"refill-right-first", "You refill from the right column, not from the left.",
     "왼쪽이 아니라 오른쪽 열부터 채웁니다."},
    {"refill-right-first-top-down", "You refill from the right column, and from the top.",
     "오른쪽 열부터, 위에서 아래로 채웁니다."},
    {"refill-by-rows", "You refill row by row from the top left, not column by column.",
     "열 순서가 아니라 왼쪽 위부터 행 순서로 채웁니다."},
    {"refill-by-rows-right-first",
     "You refill row by row from the top right, not column by column.",
     "열 순서가 아니라 오른쪽 위부터 행 순서로 채웁니다."},
    {"refill-by-rows-bottom-up",
     "You refill row by row from the bottom left, not column by column.",
     "열 순서가 아니라 왼쪽 아래부터 행 순서로 채웁니다."},
    {"refill-by-rows-bottom-up-right-first",
     "You refill row by row from the bottom right, not column by column.",
     "열 순서가 아니라 오른쪽 아래부터 행 순서로 채웁니다."},
    {"diagonal-neighbours", "You join pieces that touch only at a situation.",
     "대각선으로 닿은 조각도 연결된 것으로 봅니다."},
    {"pairs-counted", "You take two equal pieces for a relic. It needs three.",
     "조각 2개도 유물로 셉니다. 3개 이상이어야 합니다."},
    {"largest-relic-only", "You take only the largest relic of a wave.",
     "한 번에 가장 큰 유물 하나만 가져갑니다."},
    {"dead-turn-zero", "You print 0 for a turn in which no move scores.",
     "유물을 얻지 못한 턴에 0을 출력합니다."},
    {"dead-turn-zero-each", "Once no move scores, you print 0 for every turn left.",
     "유물을 얻지 못하게 된 뒤 남은 턴마다 0을 출력합니다."},
    {"one-per-line", "You print one score a line. The judge wants them all on one line.",
     "점수를 한 줄에 하나씩 출력합니다. 한 줄에 공백으로 구분해 출력해야 합니다."},
    {"sum-only", "You print one total, not each turn's score.",
     "턴별 점수가 아니라 합계 하나만 출력합니다."},
    {"first-turn-only", "You print only the first turn's score.", "첫 턴의 점수만 출력합니다."},
    {"bad-output", "You print the scores with no spaces between them.",
     "점수 사이에 공백 없이 출력합니다."},
    {"bad-output-repeated", "You print the whole list again after every turn.",
     "턴이 끝날 때마다 목록 전체를 다시 출력합니다."},
    {"debug-prints", "You print other text beside the answer.",
     "정답 외에 다른 내용도 함께 출력합니다."},
});

}  // namespace

std::string advice_on(std::string_view name, Language language) {
    const Wording& wording = harness::find_named(kWordings, name, "mistake");
    return std::string(language == Language::kKorean ? wording.korean : wording.english);
}

}  // namespace ruins::report
