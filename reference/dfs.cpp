#include "reference/dfs.hpp"

#include <utility>

#include "reference/dfs_board.hpp"

namespace ruins::reference {
namespace {

using detail::Move;
using Relics = std::vector<Relic>;

/// A trial that runs off the wall must win, so that the game is reported as exhausted.
constexpr int kRunsOffTheWall = Faults::kNone - 1;

/// What `keys` sort by, for a thing with these coordinates.
template <std::size_t kLevels>
std::array<int, kLevels> sort_value(const std::array<SortKey, kLevels>& keys, Place place,
                                    int angle = 0) {
    const std::array by_axis{angle, place.column, place.row};
    std::array<int, kLevels> value{};
    for (std::size_t level = 0; level < kLevels; ++level)
        value[level] =
            by_axis[static_cast<int>(keys[level].axis)] * (keys[level].descending ? -1 : 1);
    return value;
}

std::vector<Move> moves_in_tie_order(const Rules& rules) {
    const ChoiceRules& choice = rules.choice;
    std::vector<Move> moves;
    for (int angle = 0; angle < choice.angles_tried; ++angle)
        for (int row = 1; row <= choice.centres_tried; ++row)
            for (int column = 1; column <= choice.centres_tried; ++column)
                moves.push_back(Move::of(choice.angles[angle], row, column));
    std::ranges::sort(moves, {}, [&](Move move) {
        const auto angle =
            std::ranges::find(choice.angles, move.quarter_turns) - choice.angles.begin();
        return sort_value(choice.ties, {move.row, move.column}, angle);
    });
    moves.resize(std::min<std::size_t>(moves.size(), rules.faults.moves_compared));
    return moves;
}

int worth(const Relics& relics, bool recounted) {
    int total = 0;
    for (const Relic& relic : relics)
        total += recounted ? relic.recounted_size : static_cast<int>(relic.places.size());
    return total;
}

std::vector<Place> holes_in_refill_order(Relics relics, const RefillRules& rules) {
    const auto order = [&](Place place) { return sort_value(rules.order, place); };
    const auto by_columns = [](Place place) { return place.column * kSide + place.row; };
    if (rules.batch == RefillRules::Batch::kRelicsByColumns)
        std::ranges::sort(relics, {}, [&](const Relic& relic) {
            return by_columns(std::ranges::min(relic.places, {}, by_columns));
        });
    std::vector<Place> holes;
    for (Relic& relic : relics) {
        std::ranges::sort(relic.places, {}, order);
        holes.insert(holes.end(), relic.places.begin(), relic.places.end());
    }
    if (rules.batch == RefillRules::Batch::kWholeWave) std::ranges::sort(holes, {}, order);
    return holes;
}

/// A game in progress. Copying one gives a trial that leaves the game untouched.
class Player {
  public:
    Player(const Game& game, const Rules& rules, std::span<const Move> moves, detail::Trace* trace)
        : game_(game), rules_(rules), moves_(moves), trace_(trace), board_(game.board) {}

    Outcome play(Memory* memory) {
        using DeadTurn = TurnRules::DeadTurn;
        using Scoreless = TurnRules::Scoreless;
        Outcome outcome;
        const auto print = [&](int score) {
            outcome.scores[outcome.turns++] = score % rules_.faults.turn_score_modulus;
        };
        for (int turn = 0; turn < game_.turn_limit; ++turn) {
            if (rules_.refill.wall_restarts_each_turn) wall_used_ = 0;
            const Trial best = std::ranges::max(try_moves(memory), {}, &Trial::value);
            const DeadTurn on_dead = turn < rules_.faults.dead_turn_tests ? rules_.turn.dead_turn
                                                                          : DeadTurn::kZeroAndStop;
            if (best.value == 0 && on_dead != DeadTurn::kMoveAnyway) {
                if (on_dead != DeadTurn::kStop) print(0);
                if (on_dead == DeadTurn::kZeroAndGoOn) continue;
                outcome.ending = Ending::kDeadTurn;
                break;
            }
            const int score = play_turn(best.move);
            if (exhausted_) {
                outcome.ending = Ending::kWallExhausted;
                break;
            }
            if (score == 0 && rules_.turn.scoreless == Scoreless::kStop) {
                outcome.ending = Ending::kDeadTurn;
                break;
            }
            if (score > 0 || rules_.turn.scoreless == Scoreless::kZeroAndGoOn) print(score);
        }
        return outcome;
    }

    std::vector<Trial> try_moves(Memory* memory = nullptr) const {
        Memory::mapped_type fresh;
        auto& values =
            memory ? (*memory)[{&game_, wall_used_, board_, rules_.choice.measure, rules_.relics,
                                rules_.refill, rules_.turn.chains, rules_.faults}]
                   : fresh;
        std::vector<Trial> trials;
        trials.reserve(moves_.size());
        for (const Move move : moves_) {
            Move tried = move;
            if (rules_.turn.apply == TurnRules::Apply::kChosenByPiledTrials)
                tried.quarter_turns = move.quarter_turns * (move.quarter_turns + 1) / 2 % 4;
            auto& value = values[(tried.quarter_turns * 3 + tried.row - 1) * 3 + tried.column - 1];
            if (!value) value = value_of(tried);
            trials.push_back({move, *value % rules_.faults.trial_score_modulus});
            if (*value == kRunsOffTheWall) break;
        }
        return trials;
    }

  private:
    int value_of(Move move) const {
        const Board moved = rotated(board_, move);
        Relics relics = find_relics(moved, rules_);
        if (rules_.choice.measure == ChoiceRules::Measure::kFirstWave)
            return worth(relics, rules_.relics.recount != RelicRules::Recount::kNever);
        if (rules_.choice.measure == ChoiceRules::Measure::kRelicCount)
            return static_cast<int>(relics.size());
        Player trial = *this;
        trial.trace_ = nullptr;
        trial.board_ = moved;
        const int score = trial.play_waves(std::move(relics));
        return trial.exhausted_ ? kRunsOffTheWall : score;
    }

    int play_turn(Move chosen) {
        using Apply = TurnRules::Apply;
        const Apply apply = rules_.turn.apply;
        const Relics promised = find_relics(rotated(board_, chosen), rules_);
        Move made = chosen;
        if (apply != Apply::kChosen && apply != Apply::kChosenByPiledTrials)
            made.quarter_turns = rules_.choice.angles[0];
        board_ = rotated(board_, made);
        report(made, 0);

        if (apply == Apply::kChosen || apply == Apply::kFirstAngleErasingTrial)
            return play_waves(promised);
        const Relics found = find_relics(board_, rules_);
        const int credit =
            apply == Apply::kFirstAngleCreditingTrial ? score_of(promised) - score_of(found) : 0;
        return play_waves(found) + credit;
    }

    int play_waves(Relics relics) {
        const int most_waves = rules_.turn.chains ? rules_.faults.waves_in_turn : 1;
        int score = 0;
        for (int wave = 0; wave < most_waves && !relics.empty() && refill(relics); ++wave) {
            score += score_of(relics);
            relics = find_relics(board_, rules_);
        }
        return score;
    }

    int score_of(const Relics& relics) const {
        return worth(relics, rules_.relics.recount == RelicRules::Recount::kEverywhere);
    }

    /// False if the wall runs out.
    bool refill(const Relics& relics) {
        const Faults& faults = rules_.faults;
        const std::vector<Place> holes = holes_in_refill_order(relics, rules_.refill);
        const int count = static_cast<int>(holes.size());
        exhausted_ = wall_used_ + count > game_.wall_size - faults.wall_pieces_unreachable;
        if (exhausted_) return false;
        detail::Cells vanished = 0;
        for (int i = 0; i < count; ++i) {
            const auto [row, column] = holes[i];
            vanished |= detail::cell_at(row, column);
            if (i < faults.holes_in_refill)
                board_[row][column] = game_.wall[(wall_used_ + i) % faults.wall_position_modulus];
        }
        wall_used_ += count;
        report({}, vanished);
        return true;
    }

    void report(Move move, detail::Cells vanished) const {
        if (trace_) trace_->push_back({move, vanished, detail::to_bitboard(board_), wall_used_});
    }

    const Game& game_;
    const Rules& rules_;
    std::span<const Move> moves_;
    detail::Trace* trace_;
    Board board_;
    int wall_used_ = 0;
    bool exhausted_ = false;
};

}  // namespace

void play_dfs(std::span<const Game> games, const detail::Results& results, const Rules& rules,
              Memory* memory) {
    const std::vector<Move> moves = moves_in_tie_order(rules);
    for (std::size_t i = 0; i < games.size(); ++i) {
        detail::Trace* const trace = results.traces.empty() ? nullptr : &results.traces[i];
        results.outcomes[i] = Player(games[i], rules, moves, trace).play(memory);
    }
}

std::vector<Trial> try_moves(const Game& game, const Rules& rules) {
    return Player(game, rules, moves_in_tie_order(rules), nullptr).try_moves();
}

}  // namespace ruins::reference
