#include "reference/dfs_board.hpp"

#include <utility>

namespace ruins::reference {
namespace {

template <class T>
using PerPlace = std::array<std::array<T, kSide>, kSide>;

/// The four sides, then the four corners, each four in clockwise order.
constexpr std::array<Place, 8> kAround{
    {{-1, 0}, {0, 1}, {1, 0}, {0, -1}, {-1, -1}, {-1, 1}, {1, 1}, {1, -1}}};

Place operator+(Place a, Place b) { return {a.row + b.row, a.column + b.column}; }

auto& at(auto& grid, Place place) { return grid[place.row][place.column]; }

/// Calls `visit` with each neighbour of `place` that holds the same piece.
void for_equal_neighbours(const Board& board, Place place, const RelicRules& rules, auto visit) {
    for (const Place offset : std::span(kAround).first(rules.diagonals ? 8 : 4)) {
        const Place next = place + offset;
        if (next.row < 0 || next.row >= kSide || next.column < 0 || next.column >= kSide) continue;
        if (at(board, next) == at(board, place)) visit(next);
    }
}

/// Puts the group of `start` into `group`, and marks it as seen.
void flood(const Board& board, Place start, const Rules& rules, PerPlace<bool>& seen,
           std::vector<Place>& group) {
    std::array<std::pair<Place, int>, detail::kCells> stack;
    int depth = 0;
    stack[depth++] = {start, 0};
    at(seen, start) = true;
    group.clear();
    while (depth > 0) {
        const Place place = stack[--depth].first;
        const int distance = stack[depth].second;
        group.push_back(place);
        if (distance == rules.faults.flood_distance) continue;
        for_equal_neighbours(board, place, rules.relics, [&](Place next) {
            if (!std::exchange(at(seen, next), true)) stack[depth++] = {next, distance + 1};
        });
    }
}

/// A scan by rows meets a group at a cell whose other cells all come later. Most cells have no such
/// neighbour, and naming a mistake scans a million boards.
bool may_begin_a_group(const Board& board, Place place, const RelicRules& rules) {
    const auto [row, column] = place;
    return rules.diagonals || (column + 1 < kSide && board[row][column + 1] == at(board, place)) ||
           (row + 1 < kSide && board[row + 1][column] == at(board, place));
}

/// The entries that a breadth-first search takes from its queue if it marks them only then.
std::vector<Place> queue_entries(const Board& board, Place start, const RelicRules& rules) {
    PerPlace<bool> marked{};
    std::vector<Place> queue{start};
    for (std::size_t head = 0; head < queue.size(); ++head) {
        at(marked, queue[head]) = true;
        for_equal_neighbours(board, queue[head], rules, [&](Place next) {
            if (!at(marked, next)) queue.push_back(next);
        });
    }
    return queue;
}

void recount(Relic& relic, const Board& board, const RelicRules& rules) {
    const std::vector<Place> entries = queue_entries(board, relic.places[0], rules);
    relic.recounted_size = static_cast<int>(entries.size());
    if (rules.recount == RelicRules::Recount::kInRefillToo) relic.places = entries;
}

void add_ringed_centres(const Board& board, std::vector<Relic>& relics) {
    for (int row = 1; row <= 3; ++row) {
        for (int column = 1; column <= 3; ++column) {
            const Place centre{row, column};
            const Piece ring = at(board, centre + kAround[0]);
            const auto in_ring = [&](Place offset) { return at(board, centre + offset) == ring; };
            if (at(board, centre) != ring && std::ranges::all_of(kAround, in_ring))
                relics.push_back({{centre}, 1});
        }
    }
}

}  // namespace

Board rotated(Board board, detail::Move move) {
    const Place centre{move.row, move.column};
    const auto cycle = [&](std::span<const Place> offsets) {
        Piece carried = at(board, centre + offsets.back());
        for (const Place offset : offsets) std::swap(carried, at(board, centre + offset));
    };
    for (int turn = 0; turn < move.quarter_turns; ++turn) {
        cycle(std::span(kAround).first(4));
        cycle(std::span(kAround).last(4));
    }
    return board;
}

std::vector<Relic> find_relics(const Board& board, const Rules& rules) {
    std::vector<Relic> relics;
    PerPlace<bool> seen{};
    std::vector<Place> group;
    group.reserve(detail::kCells);
    for (int row = 0; row < kSide; ++row) {
        for (int column = 0; column < kSide; ++column) {
            if (seen[row][column] || !may_begin_a_group(board, {row, column}, rules.relics))
                continue;
            flood(board, {row, column}, rules, seen, group);
            if (std::ssize(group) < rules.relics.smallest) continue;
            relics.push_back({group});
            if (rules.relics.recount != RelicRules::Recount::kNever)
                recount(relics.back(), board, rules.relics);
        }
    }
    if (rules.faults.rings_take_their_centre) add_ringed_centres(board, relics);
    if (rules.relics.largest_only && !relics.empty())
        return {std::ranges::max(relics, {}, [](const Relic& r) { return r.places.size(); })};
    return relics;
}

}  // namespace ruins::reference
