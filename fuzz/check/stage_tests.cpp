#include "fuzz/check/stage_tests.hpp"

#include "fuzz/games/shrinker.hpp"

namespace ruins::check {
namespace {

using enum Stage;
using Games = std::vector<Game>;

/// How many failures are looked into with further games.
constexpr std::size_t kExamined = 4;

std::span<const Attempt> first_few(const Attempts& attempts) {
    return std::span(attempts).first(std::min(attempts.size(), kExamined));
}

bool prints_score(const Attempt& attempt) {
    return std::ranges::count(Printed(attempt.run.output).numbers, line_of(attempt.answer)) > 0;
}

/// A level that fails only says where to look. Before a stage is blamed, games that differ in just
/// that stage must show that it makes the difference; otherwise every suspect is named, or none.
class StageSearch {
  public:
    StageSearch(ProgramRunner& runner, ScoreReader read) : runner_(runner), read_(read) {}

    Placement run(bool single_turns_only) && {
        for (const Level level : kLevels) {
            if (single_turns_only && level == Level::kTurns) break;
            LevelResult result = play(level, probes(level));
            if (result.wrong.empty() && 2 * result.right.size() >= probes(level).size()) {
                placement_.passed.push_back(std::move(result));
                continue;
            }
            if (result.wrong.empty() ||
                (single_turns_only && std::ranges::all_of(result.wrong, prints_score)))
                break;
            placement_.stages = blame(result);
            if (runner_.time_is_up()) placement_.stages.clear();
            if (!placement_.stages.empty()) choose_example(result);
            placement_.failed = std::move(result);
            break;
        }
        placement_.cut_short = runner_.time_is_up() || (placement_.stages.empty() && lacked_runs_);
        return std::move(placement_);
    }

  private:
    Words scores_in(const Attempt& attempt) const { return Printed(attempt.run.output).*read_; }

    int first_score(const Attempt& attempt) const {
        const Words scores = scores_in(attempt);
        return scores.empty() ? 0 : score_in(scores.front());
    }

    /// Whatever follows the score of a single turn is for the top levels to judge.
    bool is_right(const Attempt& attempt) const {
        if (attempt.game.turn_limit == 1) return first_score(attempt) == attempt.answer.scores[0];
        return scores_in(attempt) == words_of(attempt.answer);
    }

    LevelResult play(Level level, const Games& games) {
        LevelResult result{level};
        const Attempts attempts = runner_.attempt_each(games);
        lacked_runs_ |= attempts.size() < games.size();
        for (const Attempt& attempt : attempts) {
            placement_.attempts.push_back(attempt);
            // Anything can cause a crash or a hang, but on the top level only the dead turn is new.
            if (attempt.answered())
                (is_right(attempt) ? result.right : result.wrong).push_back(attempt);
            else if (level == Level::kStop)
                result.wrong.push_back(attempt);
        }
        return result;
    }

    void play_more(LevelResult& result, const Games& games) {
        const LevelResult more = play(result.level, games);
        append(result.right, more.right);
        append(result.wrong, more.wrong);
    }

    bool passes(const Games& games) {
        return play(Level::kMoves, games).right.size() == games.size();
    }

    Stages blame(LevelResult& result) {
        switch (result.level) {
            case Level::kMoves:
            case Level::kRelics: return blame_first_wave(result);
            case Level::kWaves: return blame_waves(result);
            case Level::kChoice: return blame_choice(result);
            case Level::kTies: return blame_ties(result);
            case Level::kTurns: return blame_turns(result);
            case Level::kStop: break;
        }
        return blame_stop(result);
    }

    Stages blame_first_wave(LevelResult& result) {
        const Attempts& wrong = result.wrong;
        // Holes that are left empty, or filled alike, score again as a relic of their own.
        const bool may_be_refill = std::ranges::any_of(
            wrong, [&](const Attempt& a) { return first_score(a) >= a.answer.scores[0] + 3; });
        Stages stages =
            result.right.empty() ? blame_everything(wrong) : part_move_from_relics(result);
        if (may_be_refill && std::ranges::count(stages, kRelics) > 0) stages.push_back(kRefill);
        if (stages == Stages{kRelics} && result.level == Level::kMoves) {
            // To tell which relics it gets wrong.
            result.level = Level::kRelics;
            play_more(result, probes(Level::kRelics));
        }
        return stages;
    }

    /// With no game right, the trouble may as well be in reading, printing or counting turns.
    Stages blame_everything(const Attempts& wrong) {
        Games longer;
        for (const Attempt& attempt : first_few(wrong)) {
            Game game = attempt.game;
            game.turn_limit = 2;
            if (harness::is_legal(game)) longer.push_back(game);
        }
        const LevelResult second = play(Level::kMoves, longer);
        const auto begins_well = [&](const Attempt& a) {
            return first_score(a) == a.answer.scores[0];
        };
        if (second.right.size() + std::ranges::count_if(second.wrong, begins_well) == longer.size())
            return longer.size() > 1 ? Stages{kCarry, kStop} : Stages{};
        const auto gives_one_score = [&](const Attempt& a) {
            return first_score(a) > 0 && scores_in(a).size() == 1;
        };
        const bool plays = std::ranges::any_of(wrong, gives_one_score) ||
                           !play(Level::kRelics, probes(Level::kRelics)).right.empty();
        return plays && 2 * wrong.size() > probes(Level::kMoves).size() ? Stages{kMove, kRelics}
                                                                        : Stages{};
    }

    /// A twin that passes shows that the relics can be found. If twins by sound moves fail, and the
    /// move does well on another relic, they cannot.
    Stages part_move_from_relics(const LevelResult& result) {
        const Attempts& sound =
            placement_.passed.empty() ? result.right : placement_.passed[0].right;
        const auto by_sound_move = [&](const Game& twin) {
            return std::ranges::count(sound, first_choice(twin).rank(), move_in) > 0;
        };
        std::size_t examined = 0;
        std::size_t found = 0;
        std::size_t twins_passed = 0;
        std::size_t never_found = 0;
        std::size_t twins_failed = 0;
        for (const Attempt& failure : result.wrong) {
            Games games = twins(failure.game);
            std::erase_if(games, std::not_fn(by_sound_move));
            // To have picked a lesser move, it may have missed the relic or compared wrongly.
            const bool is_lesser_move = !moves_giving(failure, kEveryMove).empty();
            if (games.empty() || is_lesser_move || examined == kExamined) continue;
            if (games.size() > 3) games = {games.front(), games[games.size() / 2], games.back()};
            const LevelResult twin = play(result.level, games);
            ++examined;
            twins_passed += twin.right.size();
            // Too high a score may come from a false relic in the trial of any move.
            found += static_cast<int>(twin.wrong.empty() && !twin.right.empty() &&
                                      first_score(failure) < failure.answer.scores[0]);
            twins_failed += twin.wrong.size();
            never_found += static_cast<int>(twin.right.empty() && !twin.wrong.empty() &&
                                            move_works_elsewhere(failure));
        }
        if (found >= 2 && never_found == 0 && 2 * found >= examined) return {kMove};
        const bool is_rare =
            result.level == Level::kRelics || result.wrong.size() < result.right.size();
        if (twins_failed >= 2 && twins_passed == 0 && 2 * never_found >= examined && is_rare)
            return {kRelics};
        return {kMove, kRelics};
    }

    bool move_works_elsewhere(const Attempt& failure) {
        if (!placement_.passed.empty()) return true;
        Games games;
        for (const Game& probe : probes(Level::kMoves))
            for (const Game& twin : twins(probe))
                if (games.size() < 3 && first_choice(twin).rank() == move_in(failure))
                    games.push_back(twin);
        return play(Level::kMoves, games).right.size() >= 2;
    }

    Stages blame_waves(const LevelResult& result) {
        Games first_waves;
        for (const Attempt& failure : first_few(result.wrong))
            first_waves.push_back(without_later_waves(failure.game));
        if (!passes(first_waves)) return {};
        const auto has_only_threes_later = [](const Attempt& a) {
            const auto waves = wave_sizes(a.game);
            return std::all_of(waves.begin() + 1, waves.end(), [](int size) { return size == 3; });
        };
        if (std::ranges::count_if(result.wrong, has_only_threes_later) >= 2) return {kRefill};
        return {kRelics, kRefill};
    }

    /// The moves among `ranks` that give what it printed.
    std::vector<int> moves_giving(const Attempt& attempt, std::uint32_t ranks) const {
        std::vector<int> moves;
        const int score = first_score(attempt);
        for (const int rank : detail::Members{ranks})
            if (score > 0 && Chain(attempt.game, rank).score == score) moves.push_back(rank);
        return moves;
    }

    Stages blame_choice(const LevelResult& result) const {
        // One or two failures may come from a rare slip in any of the rules below.
        if (result.wrong.size() < 3) return {};
        const auto is_other_move = [&](const Attempt& a) {
            return !moves_giving(a, kEveryMove).empty();
        };
        return std::ranges::all_of(result.wrong, is_other_move) ? Stages{kMove, kTies}
                                                                : Stages{kMove, kRelics, kTies};
    }

    Stages blame_ties(LevelResult& result) {
        if (result.wrong.size() < 3) play_more(result, more_tie_probes());
        const auto is_tied_move = [&](const Attempt& a) {
            return !moves_giving(a, first_choice(a.game).best).empty();
        };
        const bool all_tied = std::ranges::all_of(result.wrong, is_tied_move);
        if (all_tied && result.wrong.size() >= 2) return {kTies};
        return result.wrong.size() >= 4 ? Stages{kMove, kTies} : Stages{};
    }

    Stages blame_turns(const LevelResult& result) {
        for (const OutputForm& form : output_forms().subspan(1)) {
            const auto explains = [&](const Attempt& a) {
                return form.prints(words_of(a.answer), Printed(a.run.output));
            };
            if (form.name != kDebugPrints && std::ranges::all_of(result.wrong, explains)) return {};
        }
        Games single_turns;
        for (const Attempt& failure : first_few(result.wrong)) {
            for (Game game : harness::resumptions(failure.game)) {
                game.turn_limit = 1;
                single_turns.push_back(game);
            }
        }
        if (!passes(single_turns)) return {};
        const auto only_length_differs = [&](const Attempt& a) {
            const Words printed = scores_in(a);
            const Words answer = words_of(a.answer);
            const auto [got, expected] = std::ranges::mismatch(printed, answer);
            return got == printed.end() || expected == answer.end();
        };
        if (result.wrong.size() < 3) return {};
        return std::ranges::all_of(result.wrong, only_length_differs) ? Stages{kCarry, kStop}
                                                                      : Stages{kCarry};
    }

    Stages blame_stop(const LevelResult& result) {
        Games without_dead_turn;
        for (const Attempt& failure : first_few(result.wrong)) {
            without_dead_turn.push_back(failure.game);
            without_dead_turn.back().turn_limit = failure.answer.turns;
        }
        return result.wrong.size() >= 3 && passes(without_dead_turn) ? Stages{kStop} : Stages{};
    }

    void choose_example(const LevelResult& result) {
        const auto wall_needed = [&](const Attempt& a) {
            int printed = 0;
            for (const std::string& score : scores_in(a)) printed += score_in(score);
            return std::max({printed, harness::pieces_used(a.answer), harness::kMinLegalWall});
        };
        Attempt example = std::ranges::min(result.wrong, {}, [&](const Attempt& a) {
            return std::tuple(!a.answered(), wall_needed(a), a.game.turn_limit);
        });
        if (const int size = wall_needed(example); size < example.game.wall_size) {
            const Attempt shorter =
                runner_.attempt(harness::with_wall_size(example.game, size), Wait::kShort);
            if (shorter.behaved_like(example)) example = shorter;
        }
        if (result.level == Level::kChoice || result.level == Level::kTies) {
            const auto moves =
                moves_giving(example, result.level == Level::kTies ? first_choice(example.game).best
                                                                   : kEveryMove);
            if (moves.size() == 1) placement_.move_taken = moves.front();
        }
        placement_.example = example;
    }

    static constexpr std::uint32_t kEveryMove = (1U << detail::kMoves) - 1;

    ProgramRunner& runner_;
    ScoreReader read_;
    Placement placement_;
    bool lacked_runs_ = false;
};

}  // namespace

std::string_view name_of(Stage stage) {
    constexpr std::array kNames{"move", "relics", "refill", "ties", "carry", "stop"};
    return kNames[static_cast<int>(stage)];
}

Placement find_stage(ProgramRunner& runner, ScoreReader read, bool single_turns_only) {
    return StageSearch(runner, read).run(single_turns_only);
}

Stages stages_of(const reference::Rules& rules) {
    const reference::Rules right;
    reference::ChoiceRules trials = rules.choice;
    trials.ties = right.choice.ties;
    const bool refills_well =
        rules.refill.order == right.refill.order && rules.refill.batch == right.refill.batch;
    Stages stages;
    if (trials != right.choice || rules.turn.apply != right.turn.apply) stages.push_back(kMove);
    if (rules.relics != right.relics) stages.push_back(kRelics);
    if (!refills_well || !rules.turn.chains) stages.push_back(kRefill);
    // Angles in another order print just what another order of ties does.
    if (rules.choice.ties != right.choice.ties || rules.choice.angles != right.choice.angles)
        stages.push_back(kTies);
    if (rules.refill.wall_restarts_each_turn) stages.push_back(kCarry);
    if (rules.turn.dead_turn != right.turn.dead_turn) stages.push_back(kStop);
    return stages;
}

}  // namespace ruins::check
