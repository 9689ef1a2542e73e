#include "fuzz/subject/call_buffer.hpp"

#include <fmt/format.h>

namespace ruins::harness {
namespace {

constexpr std::array kEntryNames{"ruins_play_steps", "ruins_play_many", "ruins_play"};

/// No score comes near it, nor does it plus a score.
constexpr int kBlank = 0x5A5A5A5A;

/// What no board can hold becomes 0, and so differs from any right step.
Step step_from(const ruins_step& told, int wall_used) {
    const auto within = [](int value, int most) { return value >= 0 && value <= most ? value : 0; };
    Step step;
    Board board;
    for (int cell = 0; cell < detail::kCells; ++cell) {
        board[cell / kSide][cell % kSide] = within(told.board[cell], kColours);
        if (told.degrees == 0 && told.taken[cell] != 0)
            step.vanished |= detail::cell_at(cell / kSide, cell % kSide);
    }
    if (told.degrees != 0)
        step.move = detail::Move::of(told.degrees % 90 == 0 ? within(told.degrees / 90, 4) : 0,
                                     within(told.row, kSide), within(told.column, kSide));
    step.board = detail::to_bitboard(board);
    step.wall_used = wall_used + std::popcount(step.vanished);
    return step;
}

std::optional<Fault> fault_of(const StrayAccess& access, const char* array, int size) {
    if (!access.happened) return std::nullopt;
    const char* where = access.index < size ? "to" : "past the end of";
    if (access.index < 0) where = "before the start of";
    return Fault{Fault::Kind::kOverrun, fmt::format("{} {} the {}: {}[{}], of {} pieces",
                                                    access.is_write ? "writes" : "reads", where,
                                                    array, array, access.index, size)};
}

/// The callback of <ruins/engine.h> has no argument for it.
void* steps_being_told = nullptr;

}  // namespace

const char* name_of(Entry entry) { return kEntryNames[static_cast<int>(entry)]; }

Entry entry_named(std::string_view name) {
    return static_cast<Entry>(std::ranges::find(kEntryNames, name) - kEntryNames.begin());
}

Traits LibraryFunctions::traits_of(Entry entry) const {
    return {.plays_in_bulk = entry == fastest(),
            .tells_steps = entry == Entry::kSteps,
            .plays_unwatched = entry != Entry::kSteps,
            .tells_ending = false,
            .takes_illegal_games = takes_illegal_games,
            .plays_together = entry == Entry::kMany};
}

std::vector<Entry> LibraryFunctions::entries() const {
    std::vector<Entry> found;
    if (steps) found.push_back(Entry::kSteps);
    if (many) found.push_back(Entry::kMany);
    found.push_back(Entry::kOne);
    return found;
}

void CallBuffer::lay_out(std::span<const Game> games, Entry entry) {
    count_ = games.size();
    finished_ = 0;
    std::fill_n(turns_.begin(), kFence + count_ + kFence, kBlank);
    for (std::size_t i = 0; i < games.size(); ++i) {
        const Game& game = games[i];
        Game& copy = slots_[i].game;
        copy.turn_limit = game.turn_limit;
        copy.wall_size = game.wall_size;
        copy.board = game.board;
        std::ranges::copy(game.wall_pieces(), copy.wall.begin());
        slots_[i].scores.fill(kBlank);
        if (entry == Entry::kSteps) steps_[i].count = 0;
    }
}

void CallBuffer::tell(const ruins_step* step) {
    auto& [count, told] = *static_cast<Steps*>(steps_being_told);
    if (count == kMostSteps) return;
    told[count] = step_from(*step, count == 0 ? 0 : told[count - 1].wall_used);
    ++count;
}

void CallBuffer::call(const LibraryFunctions& functions, Entry entry, Inputs& inputs,
                      bool other_side) {
    const auto game_at = [&](std::size_t i, std::size_t place) {
        const Game& game = slots_[i].game;
        const std::span board(reinterpret_cast<const Piece*>(&game.board), detail::kCells);
        // Most slips run past an end. The game decides, so that it fails alike when it is alone.
        const bool guard_end =
            ((board.front() + 3 * board.back() + game.wall_size) % 16 == 1) == other_side;
        return ruins_game{game.turn_limit, inputs.copy(2 * place, board, guard_end),
                          inputs.copy(2 * place + 1, game.wall_pieces(), guard_end), game.wall_size,
                          &slots_[i].scores[kFence]};
    };
    const auto note_accesses = [&](std::size_t i, std::size_t place) {
        slots_[i].in_board = inputs.take_stray_access(2 * place);
        slots_[i].in_wall = inputs.take_stray_access(2 * place + 1);
    };
    const std::size_t count = count_;
    const Stopwatch stopwatch;
    if (entry == Entry::kMany) {
        std::vector<ruins_game> games(count);
        for (std::size_t i = 0; i < count; ++i) games[i] = game_at(i, i);
        functions.many(games.data(), static_cast<int>(count), &turns_[kFence]);
        for (std::size_t i = 0; i < count; ++i) note_accesses(i, i);
    }
    for (std::size_t i = 0; i < count && entry != Entry::kMany; ++i) {
        const auto [turn_limit, board, wall, wall_size, scores] = game_at(i, 0);
        steps_being_told = &steps_[i];
        turns_[kFence + i] =
            entry == Entry::kOne
                ? functions.one(turn_limit, board, wall, wall_size, scores)
                : functions.steps(turn_limit, board, wall, wall_size, scores, tell);
        note_accesses(i, 0);
        finished_.store(i + 1, std::memory_order_release);
    }
    time_ = stopwatch.elapsed();
    finished_ = count;
}

std::optional<Fault> CallBuffer::fault_in(std::size_t i, const Game& game, Outcome& outcome) const {
    using enum Fault::Kind;
    const int* const scores = &slots_[i].scores[kFence];
    for (const auto& [first, end] : {std::pair(-kFence, 0), {game.turn_limit, +kRoom}}) {
        int changed = 0;
        for (int at = first; at < end; ++at) changed |= scores[at] ^ kBlank;
        if (changed == 0) continue;
        const int* const at =
            std::find_if(scores + first, scores + end, [](int n) { return n != kBlank; });
        return Fault{kOverrun, fmt::format("writes to scores[{}], where there is room for {}",
                                           at - scores, game.turn_limit)};
    }
    const int turns = turns_[kFence + i];
    if (turns == kBlank) return Fault{kRange, "gives no count of turns"};
    if (turns < 0 || turns > game.turn_limit)
        return Fault{kRange, fmt::format("gives {} as its count of turns, where K is {}", turns,
                                         game.turn_limit)};
    int taken = 0;
    for (int turn = 0; turn < turns; ++turn) {
        const int score = scores[turn];
        if (score >= kBlank && score <= kBlank + kMaxWall)
            return Fault{kRange,
                         fmt::format("counts turn {}, but never sets scores[{}]{}", turn + 1, turn,
                                     score == kBlank ? "" : " before adding to it")};
        if (score < 0 || score > kMaxWall)
            return Fault{
                kRange, fmt::format("puts {} in scores[{}], which no turn can score", score, turn)};
        outcome.scores[turn] = score;
        taken += score;
    }
    outcome.turns = turns;
    outcome.ending = turns == game.turn_limit ? Ending::kTurnLimit : Ending::kDeadTurn;
    if (taken > game.wall_size) outcome.ending = Ending::kWallExhausted;
    if (auto fault = fault_of(slots_[i].in_board, "board", detail::kCells)) return fault;
    // Its answer is then wrong, and says more of the cause than the read does.
    if (taken > game.wall_size) return std::nullopt;
    return fault_of(slots_[i].in_wall, "wall", game.wall_size);
}

Played CallBuffer::read(std::span<const Game> games, Entry entry, const Results& results) const {
    const std::size_t done = std::min(finished_.load(), games.size());
    for (std::size_t i = 0; i < done; ++i) {
        if (const auto fault = fault_in(i, games[i], results.outcomes[i])) return {i, fault};
        if (entry != Entry::kSteps || results.traces.empty()) continue;
        const auto& [count, told] = steps_[i];
        results.traces[i].assign(told.begin(), told.begin() + std::clamp(+count, 0, kMostSteps));
    }
    const int count = static_cast<int>(games.size());
    for (int past = 0; past < kFence && done == games.size(); ++past)
        for (const int at : {-1 - past, count + past})
            if (turns_[kFence + at] != kBlank)
                return {done - 1,
                        Fault{Fault::Kind::kOverrun,
                              fmt::format("writes to turns[{}], where there is room for {}", at,
                                          count)}};
    return {done, std::nullopt, time_};
}

Played play_in(CallBuffer& buffer, Entry entry, std::span<const Game> games, const Results& results,
               const std::function<std::optional<Fault>(std::span<const Game>)>& call) {
    Played all;
    for (std::size_t first = 0; first < games.size() && all.answered == first;
         first += CallBuffer::kGames) {
        const auto part = games.subspan(first, std::min(CallBuffer::kGames, games.size() - first));
        buffer.lay_out(part, entry);
        const std::optional<Fault> fault = call(part);
        const Played played =
            buffer.read(part, entry,
                        {results.outcomes.subspan(first),
                         results.traces.subspan(std::min(first, results.traces.size()))});
        all.answered += played.answered;
        all.time += played.time;
        all.fault = played.fault ? played.fault : fault;
        // It may have answered the last game, and died of that only afterwards.
        if (all.fault) all.answered = std::min(all.answered, first + part.size() - 1);
    }
    return all;
}

}  // namespace ruins::harness
