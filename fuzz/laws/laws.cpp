#include "fuzz/laws/laws.hpp"

#include <ruins/solver.hpp>

#include "fuzz/compare/comparison.hpp"
#include "fuzz/games/generator.hpp"
#include "fuzz/games/legality.hpp"
#include "fuzz/games/shrinker.hpp"
#include "fuzz/games/ways.hpp"
#include "reference/dfs.hpp"
#include "reference/dfs_board.hpp"
#include "solver/engines/engines.hpp"

namespace ruins::harness {
namespace {

/// Thrown where a law cannot be tried on this engine with this game.
struct NotTried {
    const char* reason;
};

bool colours_can_be_renamed(const Game& game, Subject& engine, Random& random) {
    const Palette names = Palette::of_size(kColours, random);
    Game renamed = game;
    for (auto& row : renamed.board)
        for (Piece& piece : row) piece = names[piece - 1];
    for (Piece& piece : std::span(renamed.wall).first(game.wall_size)) piece = names[piece - 1];
    return outcome_of(renamed, engine) == outcome_of(game, engine);
}

bool smaller_k_gives_prefix(const Game& game, Subject& engine, Random& random) {
    Game shorter = game;
    shorter.turn_limit = random.between(1, game.turn_limit);
    const Outcome whole = outcome_of(game, engine);
    const Outcome part = outcome_of(shorter, engine);
    return std::ranges::equal(part.turn_scores(),
                              whole.turn_scores().first(std::min(whole.turns, shorter.turn_limit)));
}

bool extra_wall_is_unused(const Game& game, Subject& engine, Random& random) {
    const Outcome before = outcome_of(game, engine);
    const int longest = engine.traits.takes_illegal_games ? kMaxWall : kMaxLegalWall;
    const Outcome after =
        outcome_of(with_wall_size(game, random.between(game.wall_size, longest)), engine);
    if (before.ending != Ending::kWallExhausted) return after == before;
    return after.turns >= before.turns &&
           Outcome{before.turns, before.ending, after.scores} == before;
}

/// A library finds no litter, but a page that it may not read.
bool litter_is_unread(const Game& game, Subject& engine, Random& random) {
    Game littered = game;
    std::fill(littered.wall.begin() + game.wall_size, littered.wall.end(), random.below(256));
    return outcome_of(littered, engine) == outcome_of(game, engine);
}

/// The last step of each finished turn.
std::vector<Step> turn_ends(const Playthrough& played) {
    std::vector<Step> ends;
    for (const Step& step : played.trace) {
        if (step.is_move() || ends.empty()) ends.emplace_back();
        ends.back() = step;
    }
    ends.resize(played.outcome.turns);
    return ends;
}

bool scores_sum_to_pieces_used(const Game& game, Subject& engine, Random& /*random*/) {
    const Playthrough played = playthrough_of(game, engine);
    const auto ends = turn_ends(played);
    return pieces_used(played.outcome) == (ends.empty() ? 0 : ends.back().wall_used);
}

bool turns_leave_no_relic(const Game& game, Subject& engine, Random& /*random*/) {
    return std::ranges::all_of(turn_ends(playthrough_of(game, engine)), [](const Step& end) {
        return reference::find_relics(detail::to_board(end.board)).empty();
    });
}

bool resuming_gives_the_rest(const Game& game, Subject& engine, Random& random) {
    const std::vector<Game> starts = resumptions(game);
    const Outcome whole = outcome_of(game, engine);
    const int last = std::min(whole.turns, game.turn_limit - 1);
    if (std::ssize(starts) != last + 1 || starts.front() != game) return false;
    const int turns_done = random.between(std::min(1, last), last);
    const Outcome rest = outcome_of(starts[turns_done], engine);
    return std::ranges::equal(rest.turn_scores(), whole.turn_scores().subspan(turns_done)) &&
           rest.ending == whole.ending;
}

bool other_games_do_not_matter(const Game& game, Subject& engine, Random& random) {
    constexpr int kMoreThanARound = 600;
    constexpr int kSeveral = 64;
    if (engine.traits.is_naive) throw NotTried{"it is too slow for many games"};
    static const std::array lists{Generator(6).first(kSeveral),
                                  Generator(6, kMix, true).first(kMoreThanARound)};
    const std::vector<Game>& others = lists[engine.traits.takes_illegal_games ? 1 : 0];
    const int count = random.between(1, engine.traits.plays_packed ? kMoreThanARound : kSeveral);
    std::vector<Game> games(others.begin(), others.begin() + count);
    const int place = random.below(count);
    games[place] = game;
    detail::PackedGames packed;
    packed.assign(games);
    std::vector<Outcome> outcomes(count);
    engine.play({games, packed.view()}, {outcomes}, {});
    return outcomes[place] == outcome_of(game, engine);
}

/// By the dfs engine's own rotation and flood fill.
detail::Choice naive_choice(const Game& game) {
    const std::vector<reference::Trial> trials = reference::try_moves(game);
    detail::Choice choice{std::ranges::max(trials, {}, &reference::Trial::value).value};
    for (const auto& [move, value] : trials)
        if (value == choice.score) choice.best |= 1U << detail::rank_of(move);
    return choice;
}

/// Before each turn. Situations and profiles read the whole set, and an engine only its first move.
bool tied_moves_are_the_references(const Game& game, Random& /*random*/) {
    for (const Game& start : resumptions(game)) {
        const detail::Choice expected = naive_choice(start);
        for (const InstructionSet& set : detail::runnable_instruction_sets()) {
            const detail::Choice got = detail::choose_move(detail::to_bitboard(start.board), set);
            if (got.score != expected.score || got.best != expected.best) return false;
        }
    }
    return true;
}

/// Profiles build games with these two, outside any engine.
bool choice_makes_the_first_move(const Game& game, Random& /*random*/) {
    Game first_turn = game;
    first_turn.turn_limit = 1;
    const Trace trace = playthrough_of(first_turn).trace;
    const detail::Bitboard start = detail::to_bitboard(game.board);
    const detail::Choice choice = detail::choose_move(start);
    return trace.empty() ? choice.score == 0
                         : detail::rotated(start, choice.rank()) == trace.front().board;
}

bool four_quarter_turns_undo(const Game& game, Random& random) {
    const int rank = random.below(detail::kSquares);
    Board naive = game.board;
    detail::Bitboard bits = detail::to_bitboard(game.board);
    for (int turn = 0; turn < 4; ++turn) {
        naive = reference::rotated(naive, detail::move_of_rank(rank));
        bits = detail::rotated(bits, rank);
        if (detail::to_board(bits) != naive) return false;
    }
    return naive == game.board;
}

bool parse_undoes_print(const Game& game, Random& /*random*/) {
    return parse(to_text(game)) == game;
}

bool library_gives_the_answer(const Game& game, Random& /*random*/) {
    const Outcome outcome = play(game);
    return outcome == outcome_of(game) &&
           std::ranges::count(to_text(outcome), ' ') == std::max(0, outcome.turns - 1);
}

bool refuses(auto call) {
    try {
        call();
    } catch (const std::invalid_argument&) {
        return true;
    }
    return false;
}

bool library_refuses_the_unplayable(const Game& game, Random& random) {
    std::vector<Game> games(random.between(1, 100), game);
    std::vector<Outcome> outcomes(games.size());
    Game& spoilt = games[random.below(static_cast<int>(games.size()))];
    const auto no_piece =
        static_cast<Piece>(random.one_in(2) ? 0 : random.between(kColours + 1, 255));
    switch (random.below(5)) {
        case 0: spoilt.turn_limit = random.one_in(2) ? 0 : kMaxTurns + 1; break;
        case 1: spoilt.wall_size = random.one_in(2) ? -1 : kMaxWall + 1; break;
        case 2: spoilt.board[random.below(kSide)][random.below(kSide)] = no_piece; break;
        case 3:
            spoilt.wall_size = std::max(1, spoilt.wall_size);
            spoilt.wall[random.below(spoilt.wall_size)] = no_piece;
            break;
        default: outcomes.pop_back();
    }
    const Outcome overlong{.turns = random.one_in(2) ? -1 : kMaxTurns + 1};
    return refuses([&] { play(games, outcomes); }) && refuses([&] { to_text(overlong); });
}

/// Any property of a game can stand for a failure. One turn's score is quick to test, and its
/// smallest game is known.
bool shrinking_reaches_one_turn(const Game& game, Random& random) {
    if (!is_legal(game)) return true;
    const Outcome outcome = outcome_of(game);
    const int score = outcome.scores[random.below(outcome.turns)];
    const auto fails = [&](const Game& candidate) {
        const Outcome played = outcome_of(candidate);
        return std::ranges::count(played.turn_scores(), score) > 0;
    };
    const Game shrunk = shrink(game, fails, Polish::kNone);
    return is_legal(shrunk) && fails(shrunk) && shrunk.turn_limit == 1 &&
           shrunk.wall_size == std::max(score, kMinLegalWall);
}

/// A shrunk game is no larger, still shows its mistake, and is legal if the game was.
bool shrinking_keeps_a_mistake(const Game& game, Random& random) {
    if (game.turn_limit > kMaxLegalTurns) return true;  // It would cost thousands of plays.
    const auto catalogue = reference::catalogue();
    const auto& mistake = catalogue[random.below(static_cast<int>(catalogue.size()))];
    if (reference::try_moves(game, mistake.rules()).empty()) return false;
    Comparison pair({fastest_engine(), planted(mistake)});
    const auto fails = [&](const Game& tried) { return !pair.run_all({&tried, 1}).empty(); };
    if (!fails(game)) return true;

    int tries_left = 40;
    const Game shrunk = shrink(
        game, [&](const Game& candidate) { return tries_left-- > 0 && fails(candidate); },
        random.one_in(2) ? Polish::kNone : Polish::kLowerPieces);
    return (shrunk == game || is_smaller(shrunk, game)) && fails(shrunk) &&
           (!is_legal(game) || is_legal(shrunk));
}

constexpr auto kLaws = std::to_array<Law>({
    {"RenamingTheColoursChangesNothing", colours_can_be_renamed},
    {"ASmallerKGivesAPrefix", smaller_k_gives_prefix},
    {"ExtraWallChangesNothingUnlessItWasExhausted", extra_wall_is_unused},
    {"WhatLiesPastTheWallChangesNothing", litter_is_unread},
    {"ScoresSumToThePiecesUsed", scores_sum_to_pieces_used},
    {"NoRelicIsLeftAfterATurn", turns_leave_no_relic},
    {"AGameResumedFromAnyTurnGivesTheRest", resuming_gives_the_rest},
    {"PlaceInABatchAndItsSizeDoNotMatter", other_games_do_not_matter},
    {"TheTiedBestMovesAreTheReferences", tied_moves_are_the_references},
    {"TheChosenMoveIsTheReferencesFirstMove", choice_makes_the_first_move},
    {"FourQuarterTurnsAreTheIdentity", four_quarter_turns_undo},
    {"PrintThenParseIsTheIdentity", parse_undoes_print},
    {"TheLibraryGivesTheReferencesAnswer", library_gives_the_answer},
    {"TheLibraryRefusesWhatIsNotPlayable", library_refuses_the_unplayable},
    {"AShrunkGameIsLegalAndStillFails", shrinking_reaches_one_turn},
    {"AShrunkGameStillShowsItsMistake", shrinking_keeps_a_mistake},
});

/// `subject` as the laws need it: restarted for each call, and saying how each game ended. A Fault
/// is thrown, and so is NotTried. `scored` is set once it has given any score.
std::shared_ptr<Subject> for_laws(Subject& subject, const Limits& limits, const SeeGames& see,
                                  bool& scored) {
    const auto play = [&, limits](const GameBatch& batch, const Results& results) {
        const Traits& traits = subject.traits;
        if (!results.traces.empty() && !traits.tells_steps)
            throw NotTried{"it does not define ruins_play_steps"};
        std::vector<Outcome> ours(traits.tells_ending ? 0 : batch.size());
        if (!traits.tells_ending) fastest_engine()->play(batch, {ours}, {});
        for (std::size_t i = 0; i < ours.size(); ++i)
            if (!traits.takes_illegal_games && !keeps_promises(batch.games[i], ours[i]))
                throw NotTried{"it takes only legal games"};
        if (see) see(batch.games);
        subject.restart();
        if (const auto fault = subject.play(batch, results, limits).fault) throw Fault(*fault);
        for (std::size_t i = 0; i < ours.size(); ++i)
            if (std::ranges::equal(results.outcomes[i].turn_scores(), ours[i].turn_scores()))
                results.outcomes[i] = ours[i];
        scored |= std::ranges::any_of(results.outcomes, &Outcome::turns);
    };
    return make_engine(subject.id, play, subject.traits);
}

}  // namespace

std::span<const Law> laws() { return kLaws; }

std::optional<Finding> breach(const Law& law, const Game& game, const Subjects& subjects,
                              const InstructionSet& set, const Limits& limits, LawCases* cases,
                              const SeeGames& see) {
    const std::string input = to_text(game);
    const Random choices(TextHash().add(input).value);
    const auto finding = [&](Conditions conditions) {
        conditions.test = "law";
        conditions.law = law.name;
        return Finding{
            {conditions.subject, "law", law.name}, conditions, input, {.legal = is_legal(game)}};
    };
    if (const auto* const holds = std::get_if<Law::OfGame>(&law.holds)) {
        Random random = choices;
        return (*holds)(game, random) ? std::nullopt : std::optional(finding({.subject = "ruins"}));
    }
    for (const auto& subject : subjects) {
        Random random = choices;
        CasesOfAnEngine uncounted;
        CasesOfAnEngine& own = cases ? (*cases)[subject->id.name] : uncounted;
        try {
            bool scored = false;
            if (!std::get<Law::OfEngine>(law.holds)(game, *for_laws(*subject, limits, see, scored),
                                                    random))
                return finding(conditions_for(*subject, set, limits));
            // Most laws hold for an engine that never answers.
            if (!scored) throw NotTried{"it gave no score"};
            ++own.tried;
        } catch (const NotTried& refusal) {
            ++own.left_out[refusal.reason];
        } catch (const Fault& fault) {
            Finding failure = finding(conditions_for(*subject, set, limits));
            failure.signature.kind = kind_of(fault);
            failure.evidence.take(fault);
            return failure;
        }
    }
    return std::nullopt;
}

Test law_test(const Law& law, const Subjects& subjects, const InstructionSet& set,
              const Limits& limits, LawCases* cases) {
    return [=, short_limit = ShortLimit()](std::string_view input, Wait wait) mutable {
        const Stopwatch stopwatch;
        std::optional<Finding> finding =
            breach(law, parse(input), subjects, set, short_limit.applied_to(limits, wait), cases);
        if (!finding || !finding->evidence.hit_limit) short_limit.note(stopwatch.elapsed());
        if (finding) finding->conditions.limits.time = limits.time;
        return finding;
    };
}

}  // namespace ruins::harness
