// Lemmas about vectors, on each instruction set that this CPU runs: the way into the circuit and
// back, the simd engine's choice, and the packing of games.
#include <gtest/gtest.h>

#include <numeric>

#include "props/proofs/rules.hpp"
#include "props/proofs/vector_steps.hpp"
#include "solver/bitboard/deposit.hpp"
#include "solver/bitboard/packing.hpp"
#include "solver/bitboard/relics.hpp"
#include "solver/engines/transpose-inl.hpp"

namespace ruins::props {
namespace {

using portable::kLaneBits;
using Matrix = std::array<WordTerm, kLaneBits>;

void expect_everywhere(bool (*lemma)(const VectorSteps&)) {
    for (const VectorSteps& steps : vector_steps()) EXPECT_TRUE(lemma(steps)) << steps.name;
}

/// What the twins plant their bugs in.
const VectorSteps& widest() {
    static const VectorSteps steps = vector_steps().front();
    return steps;
}

bool transposes(void (*turn)(Matrix&)) {
    Matrix before;
    for (int row = 0; row < kLaneBits; ++row)
        before[row] = unknown_word("row" + std::to_string(row));
    Matrix after = before;
    turn(after);
    z3::expr_vector equal(prover());
    for (int row = 0; row < kLaneBits; ++row)
        for (int bit = 0; bit < kLaneBits; ++bit)
            equal.push_back(after[row].bit(bit) == before[bit].bit(row));
    return always(z3::mk_and(equal));
}

TEST(Proof, TheTransposeTransposesEveryMatrix) {
    EXPECT_TRUE(transposes([](Matrix& rows) {
        const auto load = [&](int row) { return rows[row]; };
        const auto store = [&](int row, const WordTerm& word) { rows[row] = word; };
        portable::move_bytes<portable::Towards::kSlices>(load, store);
        portable::move_bits(load, store);
    }));
}

TEST(Proof, TwinThatStopsAtBlocksOfTwo) {
    EXPECT_FALSE(transposes([](Matrix& rows) {
        for (int first = 0; first < 2; ++first) {
            std::array<WordTerm, kLaneBits / 2> half;
            for (int i = 0; i < kLaneBits / 2; ++i) half[i] = rows[first + 2 * i];
            portable::exchange_blocks<kLaneBits / 2, 2>(half);
            for (int i = 0; i < kLaneBits / 2; ++i) rows[first + 2 * i] = half[i];
        }
    }));
}

/// A transpose only moves bits, so it is enough to follow each cell of each game alone.
bool slices_each_game_apart(const VectorSteps& steps) {
    Words taken(steps.lanes);
    for (int game = 0; game < kLaneBits * steps.lanes; ++game) {
        Words planes(kLaneBits * steps.lanes);
        planes[game] = only(0);
        Words own_bit = steps.slice(planes);
        own_bit.resize(steps.lanes);
        int bits = 0;
        int new_bits = 0;
        for (int lane = 0; lane < steps.lanes; ++lane) {
            bits += std::popcount(own_bit[lane]);
            new_bits += std::popcount(own_bit[lane] & ~taken[lane]);
            taken[lane] |= own_bit[lane];
        }
        if (new_bits != 1 || bits != 1) return false;
        for (int cell = 0; cell < kCells; ++cell) {
            Words cells(kCells * steps.lanes);
            std::ranges::copy(own_bit, cells.begin() + cell * steps.lanes);
            planes[game] = only(cell);
            if (steps.slice(planes) != cells || steps.unslice(cells) != planes) return false;
        }
    }
    return true;
}

TEST(Proof, EachGameHasItsOwnBitOfASliceAndComesBack) { expect_everywhere(slices_each_game_apart); }

TEST(Proof, TwinThatLosesTheLastGame) {
    VectorSteps twin = widest();
    twin.unslice = [](const Words& cells) {
        Words planes = widest().unslice(cells);
        planes.back() = 0;
        return planes;
    };
    EXPECT_FALSE(slices_each_game_apart(twin));
}

/// It compares with zero, so it is enough to try each game alone.
bool sees_each_game(const VectorSteps& steps) {
    for (int game = 0; game < kLaneBits * steps.lanes; ++game) {
        Words slice(steps.lanes);
        slice[game % steps.lanes] = only(game / steps.lanes);
        if (steps.no_game(slice)) return false;
    }
    return steps.no_game(Words(steps.lanes));
}

TEST(Proof, OneRelicInARoundIsSeen) { expect_everywhere(sees_each_game); }

TEST(Proof, TwinThatMissesTheSignBit) {
    VectorSteps twin = widest();
    twin.no_game = [](const Words& slice) {
        return std::ranges::all_of(slice, [](Cells games) { return static_cast<int>(games) <= 0; });
    };
    EXPECT_FALSE(sees_each_game(twin));
}

/// The kept lanes in order, then the others from the last.
bool selects_in_order(const VectorSteps& steps) {
    for (Cells lanes = 0; lanes >> steps.lanes == 0; ++lanes) {
        Words values(steps.lanes);
        std::iota(values.begin(), values.end(), 0);
        Words kept = values;
        for (Cells& lane : kept) lane = lanes & only(lane);
        Words expected(steps.lanes);
        std::size_t front = 0;
        std::size_t back = expected.size();
        for (int lane = 0; lane < steps.lanes; ++lane)
            expected[holds(lanes, lane) ? front++ : --back] = lane;
        if (steps.select(kept, values) != front || values != expected) return false;
    }
    return true;
}

TEST(Proof, ASelectionPartsItsLanesAndLosesNone) { expect_everywhere(selects_in_order); }

TEST(Proof, TwinThatNeverKeepsTheFirstLane) {
    VectorSteps twin = widest();
    twin.select = [](const Words& kept, Words& values) {
        Words fewer = kept;
        fewer.front() = 0;
        return widest().select(fewer, values);
    };
    EXPECT_FALSE(selects_in_order(twin));
}

/// On every set of holes, both for batch's waves and in simd's keys.
bool counts_holes(const VectorSteps& steps) {
    constexpr int kAtOnce = 16;
    Words counts(kAtOnce);
    PerMove<Cells> holes{};
    PerMove<Cells> keys{};
    for (Cells first = 0; first <= kAllCells; first += kAtOnce) {
        const int first_slot = static_cast<int>(first / kAtOnce % (kMoves - kAtOnce + 1));
        for (int i = 0; i < kAtOnce; ++i) holes[first_slot + i] = counts[i] = first + i;
        steps.count(counts);
        steps.largest_key(holes, keys);
        const int common = std::popcount(first);
        for (int i = 0; i < kAtOnce; ++i) {
            const Cells count = common + (i & 1) + (i >> 1 & 1) + (i >> 2 & 1) + (i >> 3);
            const int slot = first_slot + i;
            if (counts[i] != count || keys[slot] != (count << kScoreShift | kKeyBits[slot]))
                return false;
        }
    }
    return true;
}

TEST(Proof, LanesCountEverySetOfHoles) { expect_everywhere(counts_holes); }

TEST(Proof, TwinThatCountsInFourBits) {
    VectorSteps twin = widest();
    twin.count = [](Words& cells) {
        widest().count(cells);
        for (Cells& count : cells) count %= 16;
    };
    EXPECT_FALSE(counts_holes(twin));
}

TEST(Proof, SimdMakesEveryMove) {
    expect_everywhere(
        [](const VectorSteps& steps) { return makes_every_move(steps.make_every_move); });
}

TEST(Proof, TwinOfSimdThatMissesTheLastMove) {
    EXPECT_FALSE(makes_every_move([](const Bitboard& board) {
        MovedBoards moved = widest().make_every_move(board);
        moved[2][kMoves - 1] = board[2];
        return moved;
    }));
}

bool simd_chooses_best_move(const VectorSteps& steps) {
    PerMove<Cells> keys{};
    return chooses_best_move(
        [&](const PerMove<Cells>& holes) { return steps.largest_key(holes, keys); });
}

TEST(Proof, SimdChoosesTheBestMove) { expect_everywhere(simd_chooses_best_move); }

TEST(Proof, TwinOfSimdThatIsContentWith20) {
    VectorSteps twin = widest();
    twin.largest_key = [](const PerMove<Cells>& holes, PerMove<Cells>& keys) {
        const int largest = widest().largest_key(holes, keys);
        for (int slot = 0; slot < kMoves; ++slot)
            if (keys[slot] >> kScoreShift >= 20) return static_cast<int>(keys[slot]);
        return largest;
    };
    EXPECT_FALSE(simd_chooses_best_move(twin));
}

/// One game for each M. One plane holds one binary digit of each piece's number, or its opposite:
/// over all digits, that names the piece. Of the other planes one is full and one empty, and every
/// byte past the wall is full.
std::vector<Game> numbered_games(int plane, int digit, bool opposite) {
    const auto piece = [&](int number) {
        return static_cast<Piece>(((number >> digit & 1) ^ int{opposite}) << plane |
                                  1 << (plane + 1) % kPlanes);
    };
    Game game;
    for (int i = 0; i < kCells; ++i) game.board[i / kSide][i % kSide] = piece(kMaxWall + i);
    game.wall.fill(0xFF);
    std::vector<Game> games{game};
    while (game.wall_size < kMaxWall) {
        game.wall[game.wall_size] = piece(game.wall_size);
        game.turn_limit = 1 + ++game.wall_size % kMaxTurns;
        games.push_back(game);
    }
    return games;
}

using ReadWall = Planes<Cells> (*)(const Walls&, std::size_t position);

/// Whether from each position, as many pieces as a wave can take are the wall's.
bool holds_game(const PackedGame& packed, const Walls& walls, const Game& game, ReadWall read) {
    Planes<Cells> expected{};
    for (int used = game.wall_size - 1; used >= 0; --used) {
        const Planes<Cells> pieces = read(walls, packed.wall_begin + used);
        const Cells in_wall = kAllCells >> std::max(0, used + kCells - game.wall_size);
        for (int plane = 0; plane < kPlanes; ++plane) {
            expected[plane] = expected[plane] << 1 | (game.wall[used] >> plane & 1U);
            if (((pieces[plane] ^ expected[plane]) & in_wall) != 0) return false;
        }
    }
    return packed.board == to_bitboard(game.board) && packed.turn_limit == game.turn_limit &&
           packed.wall_end == packed.wall_begin + game.wall_size;
}

/// Packing a wall only copies bits, so it is enough to see where each one comes from.
bool packs_every_wall(ReadWall read) {
    constexpr int kDigits = std::bit_width(unsigned{kMaxWall + kCells});
    PackedGames packed;
    for (int form = 0; form < kPlanes * kDigits * 2; ++form) {
        const auto games =
            numbered_games(form % kPlanes, form / kPlanes / 2, form / kPlanes % 2 != 0);
        for (const InstructionSet& set : runnable_instruction_sets()) {
            if (set.pdep) continue;
            packed.assign(games, set);
            const Packed view = packed.view();
            for (std::size_t i = 0; i < games.size(); ++i)
                if (!holds_game(view.games[i], view.walls, games[i], read)) return false;
        }
    }
    return true;
}

TEST(Proof, EveryPlaceOfEveryWallIsPacked) {
    EXPECT_TRUE(packs_every_wall(
        [](const Walls& walls, std::size_t position) { return walls.pieces_from(position); }));
}

TEST(Proof, TwinWhoseWindowsDoNotOverlap) {
    EXPECT_FALSE(packs_every_wall([](const Walls& walls, std::size_t position) {
        Planes<Cells> pieces = walls.pieces_from(position);
        pieces[0] &= ~0U >> std::max<int>(0, position % kWindowStep + kRunPieces - kWindowStep);
        return pieces;
    }));
}

/// From every place of the longest wall, into the holes from each cell on, and into that cell
/// alone.
bool draws_as_others_refill(const VectorSteps& steps) {
    Game game{1, kMaxWall};
    for (int i = 0; i < kMaxWall; ++i) game.wall[i] = static_cast<Piece>(1 + i * i / 11 % kColours);
    const PackedSingle packed(game);
    const Walls walls = packed.view().walls;
    for (Cells position = 0; position <= kMaxWall; ++position) {
        for (int cell = 0; cell < kCells; ++cell) {
            for (const Cells holes : {only(cell), kAllCells >> cell << cell}) {
                const Bitboard expected =
                    refilled<TableDeposit>({}, holes, walls.pieces_from(position));
                for (const bool pdep : {false, true})
                    if (steps.draw(walls, position, holes, pdep) != expected) return false;
            }
        }
    }
    return true;
}

TEST(Proof, BatchDrawsFromEveryPlaceOfAWall) { expect_everywhere(draws_as_others_refill); }

TEST(Proof, TwinThatDrawsFromWholeBytes) {
    VectorSteps twin = widest();
    twin.draw = [](const Walls& walls, Cells position, Cells holes, bool pdep) {
        return widest().draw(walls, position - position % kBytePieces, holes, pdep);
    };
    EXPECT_FALSE(draws_as_others_refill(twin));
}

/// A plane is the OR of one table entry for each eight cells, so it is enough to try their
/// patterns.
bool packs_every_board(int (*bit_of)(int row, int column)) {
    constexpr int kBytes = sizeof(Cells);
    for (int form = 0; form < kPlanes * kBytes * 256; ++form) {
        const int plane = form % kPlanes;
        const Cells pattern = static_cast<Cells>(form / kPlanes / kBytes)
                              << kBytePieces * (form / kPlanes % kBytes);
        Game game;
        for (auto& pieces : game.board) pieces.fill(1 << (plane + 1) % kPlanes);
        Bitboard expected{};
        expected[(plane + 1) % kPlanes] = kAllCells;
        for (const int i : Members{pattern}) {
            (i < kCells ? game.board[i / kSide][i % kSide] : game.wall[i - kCells]) |= 1 << plane;
            if (i < kCells) expected[plane] |= only(bit_of(i / kSide, i % kSide));
        }
        for (const InstructionSet& set : runnable_instruction_sets())
            if (PackedSingle(game, set).view().games[0].board != expected) return false;
    }
    return true;
}

TEST(Proof, EveryBoardIsPackedInTheOrderOfTheRefill) {
    EXPECT_TRUE(packs_every_board([](int row, int column) { return 5 * column + 4 - row; }));
}

TEST(Proof, TwinThatRefillsFromTheTop) {
    EXPECT_FALSE(packs_every_board([](int row, int column) { return 5 * column + row; }));
}

}  // namespace
}  // namespace ruins::props
