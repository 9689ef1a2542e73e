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
    {"tie-row-first", 75, "After the angle, ties go to the smaller row, then the smaller column.",
     ties<kSmallAngle, kTop, kLeft>},
    {"only-90", 15, "Only 90° is tried.", [](Rules& r) { r.choice.angles_tried = 1; }},
    {"no-stop", 15, "A dead turn makes its first move anyway, and play goes on.",
     [](Rules& r) { r.turn.dead_turn = DeadTurn::kMoveAnyway; }},
    {"no-stop-zero", 0, "A dead turn makes its first move anyway and prints 0, and play goes on.",
     [](Rules& r) {
         r.turn.dead_turn = DeadTurn::kMoveAnyway;
         r.turn.scoreless = Scoreless::kZeroAndGoOn;
     }},
    {"wall-reset", 7, "Each turn reads the wall from its start.",
     [](Rules& r) { r.refill.wall_restarts_each_turn = true; }},

    {"tie-largest-index", 6, "Ties go to the larger column, then the larger row.",
     ties<kSmallAngle, kRight, kBottom>},
    {"tie-largest-index-row", 0, "Ties go to the smaller column, then the larger row.",
     ties<kSmallAngle, kLeft, kBottom>},
    {"tie-largest-index-column", 0, "Ties go to the larger column, then the smaller row.",
     ties<kSmallAngle, kRight, kTop>},
    {"tie-largest-index-row-first", 0, "Ties go to the larger row, then the larger column.",
     ties<kSmallAngle, kBottom, kRight>},
    {"tie-largest-index-bottom-left", 0, "Ties go to the larger row, then the smaller column.",
     ties<kSmallAngle, kBottom, kLeft>},
    {"tie-largest-index-top-right", 0, "Ties go to the smaller row, then the larger column.",
     ties<kSmallAngle, kTop, kRight>},

    {"apply-90", 6, "The right square is turned, but always by 90°.",
     [](Rules& r) { r.turn.apply = Apply::kFirstAngle; }},
    {"apply-90-zero", 0, "The square is turned by 90°, and 0 is printed if that scores nothing.",
     [](Rules& r) {
         r.turn.apply = Apply::kFirstAngle;
         r.turn.scoreless = Scoreless::kZeroAndGoOn;
     }},
    {"apply-90-stop", 0, "The square is turned by 90°, and the game ends if that scores nothing.",
     [](Rules& r) {
         r.turn.apply = Apply::kFirstAngle;
         r.turn.scoreless = Scoreless::kStop;
     }},
    {"apply-90-erase-trial", 0, "The square is turned by 90°, and the trial's cells are erased.",
     [](Rules& r) { r.turn.apply = Apply::kFirstAngleErasingTrial; }},
    {"apply-90-credit-trial", 0, "The square is turned by 90°, and the trial's score is counted.",
     [](Rules& r) { r.turn.apply = Apply::kFirstAngleCreditingTrial; }},

    {"refill-per-group", 6, "Relics are refilled one at a time, as a scan by rows meets them.",
     [](Rules& r) { r.refill.batch = Batch::kRelicsByRows; }},
    {"refill-per-group-columns", 0,
     "Relics are refilled one at a time, as a scan by columns meets them.",
     [](Rules& r) { r.refill.batch = Batch::kRelicsByColumns; }},
    {"pick-by-chain", 5, "The move is chosen by the whole turn's score.",
     [](Rules& r) { r.choice.measure = Measure::kWholeTurn; }},

    {"tie-angle-ignored", 4, "Ties go by column, then row, and only then by angle.",
     ties<kLeft, kTop, kSmallAngle>},
    {"tie-angle-ignored-row-first", 0, "Ties go by row, then column, and only then by angle.",
     ties<kTop, kLeft, kSmallAngle>},
    {"tie-angle-ignored-column", 0, "Ties go by column, then angle, then row.",
     ties<kLeft, kSmallAngle, kTop>},
    {"tie-angle-ignored-row", 0, "Ties go by row, then angle, then column.",
     ties<kTop, kSmallAngle, kLeft>},
    {"tie-angle-ignored-last", 0, "The last best move wins, trying angle, column, row.",
     ties<kLargeAngle, kRight, kBottom>},
    {"tie-angle-ignored-last-row-first", 0, "The last best move wins, trying angle, row, column.",
     ties<kLargeAngle, kBottom, kRight>},
    {"tie-angle-ignored-last-by-column", 0, "The last best move wins, trying column, row, angle.",
     ties<kRight, kBottom, kLargeAngle>},
    {"tie-angle-ignored-last-by-row", 0, "The last best move wins, trying row, column, angle.",
     ties<kBottom, kRight, kLargeAngle>},

    {"centre-range", 3, "Centres in row 4 or column 4 are never tried.",
     [](Rules& r) { r.choice.centres_tried = 2; }},
    {"double-count", 3, "Cells are marked as they leave the queue, so blocks count some twice.",
     [](Rules& r) { r.relics.recount = Recount::kEverywhere; }},
    {"double-count-choice", 0, "Blocks count some cells twice, but only when choosing the move.",
     [](Rules& r) { r.relics.recount = Recount::kInChoice; }},
    {"pick-by-group-count", 2, "The move is chosen by its number of relics.",
     [](Rules& r) { r.choice.measure = Measure::kRelicCount; }},
    {"no-270", 1, "270° is never tried.", [](Rules& r) { r.choice.angles_tried = 2; }},
    {"no-chain", 1, "A turn ends after its first wave.", [](Rules& r) { r.turn.chains = false; }},

    {"anticlockwise", 0, "Squares turn anticlockwise, so ties go to the largest angle.",
     [](Rules& r) { r.choice.angles = {3, 2, 1}; }},
    {"swap-180-270", 0, "180° and 270° are swapped, so ties go to 270° before 180°.",
     [](Rules& r) { r.choice.angles = {1, 3, 2}; }},
    {"refill-top-down", 0, "Columns are refilled from the left, each from the top.",
     refill_from<kLeft, kTop>},
    {"refill-right-first", 0, "Columns are refilled from the right, each from the bottom.",
     refill_from<kRight, kBottom>},
    {"refill-right-first-top-down", 0, "Columns are refilled from the right, each from the top.",
     refill_from<kRight, kTop>},
    {"refill-by-rows", 0, "Rows are refilled from the top, each from the left.",
     refill_from<kTop, kLeft>},
    {"refill-by-rows-right-first", 0, "Rows are refilled from the top, each from the right.",
     refill_from<kTop, kRight>},
    {"refill-by-rows-bottom-up", 0, "Rows are refilled from the bottom, each from the left.",
     refill_from<kBottom, kLeft>},
    {"refill-by-rows-bottom-up-right-first", 0,
     "Rows are refilled from the bottom, each from the right.", refill_from<kBottom, kRight>},
    {"diagonal-neighbours", 0, "Pieces that touch at a corner are joined.",
     [](Rules& r) { r.relics.diagonals = true; }},
    {"pairs-counted", 0, "Two equal pieces make a relic.", [](Rules& r) { r.relics.smallest = 2; }},
    {"largest-relic-only", 0, "A wave takes only its largest relic.",
     [](Rules& r) { r.relics.largest_only = true; }},
    {"dead-turn-zero", 0, "A dead turn prints 0 before the game ends.",
     [](Rules& r) { r.turn.dead_turn = DeadTurn::kZeroAndStop; }},
    {"dead-turn-zero-each", 0, "A dead turn prints 0, and so does each turn left.",
     [](Rules& r) { r.turn.dead_turn = DeadTurn::kZeroAndGoOn; }},

    {"fault-trial-nibble", 0, "A trial's score is kept in four bits.",
     [](Rules& r) { r.faults.trial_score_modulus = 16; }},
    {"fault-score-byte", 0, "A turn's score is kept in one byte.",
     [](Rules& r) { r.faults.turn_score_modulus = 256; }},
    {"fault-wall-byte", 0, "The wall position is kept in one byte.",
     [](Rules& r) { r.faults.wall_position_modulus = 256; }},
    {"fault-wave-cap", 0, "A turn stops after 49 waves.",
     [](Rules& r) { r.faults.waves_in_turn = 49; }},
    {"fault-refill-24", 0, "A refill takes at most 24 pieces.",
     [](Rules& r) { r.faults.holes_in_refill = 24; }},
    {"fault-flood-depth", 0, "The flood fill gives up 14 cells from its start.",
     [](Rules& r) { r.faults.flood_distance = 14; }},
    {"fault-last-lane", 0, "The 27th move is left out of the comparison.",
     [](Rules& r) { r.faults.moves_compared = 26; }},
    {"fault-tenth-turn", 0, "An unrolled tenth turn lacks the test for a dead turn.",
     [](Rules& r) { r.faults.dead_turn_tests = 9; }},
    {"fault-last-piece", 0, "The wall counts as exhausted one piece early.",
     [](Rules& r) { r.faults.wall_pieces_unreachable = 1; }},
    {"fault-ring-centre", 0, "A ring of eight takes the piece inside it along.",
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

std::span<const Mistake> rare_faults() { return catalogue().last(kFaultCount); }

}  // namespace ruins::reference
