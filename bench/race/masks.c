/* A mask for each colour, flood fill, and a cache of what each mask scores under each move.
 * Bit 5 * column + 4 - row is a cell, so that holes are refilled from the lowest bit up.
 * It is right unless compiled with -DBUG=N. See docs/race.md. */
#include <ruins/engine.h>
#include <string.h>
#ifdef __BMI2__
#include <immintrin.h>
#endif
#ifndef BUG
#define BUG 0
#endif

typedef uint32_t Mask;
enum { ALL = (1 << 25) - 1, BOTTOM = 0x108421, TOP = BOTTOM << 4, SQUARE = 7 | 7 << 5 | 7 << 10 };
enum { COLOURS = 8, MOVES = 27, SLOT_BITS = 14, WALL_WORDS = 6 };

typedef struct {
    uint32_t tag;
    uint8_t score[28];
} Entry;

static Mask turned[3][512]; /* By angle and a square's nine bits. */
static Entry cache[1 << SLOT_BITS];
static uint64_t wall_bits[COLOURS][WALL_WORDS]; /* Where the wall has each colour. */
static Mask scored[COLOURS];                    /* The masks that the last search saw. */

static int count(Mask cells) { return __builtin_popcount(cells); }

__attribute__((constructor)) static void make_table(void) {
    for (int nine = 0; nine < 512; ++nine) {
        if (BUG == 2 && count(nine) > 4) continue;
        for (int bit = 0; bit < 9; ++bit)
            for (int angle = 0, x = bit / 3, y = bit % 3; angle < 3; ++angle) {
                const int old_x = x;
                x = y, y = 2 - old_x;
                turned[angle][nine] |= (nine >> bit & 1) << (5 * x + y);
            }
    }
}

static Mask rotate(Mask cells, int move) {
    const int corner = 5 * (move / 3 % 3) + 2 - move % 3;
    const Mask low = cells >> corner, nine = (low & 7) | (low >> 2 & 070) | (low >> 4 & 0700);
    return (cells & ~(SQUARE << corner)) | turned[move / 9][nine] << corner;
}

static Mask beside(Mask cells, int leftwards) {
    return (cells << 1 & ~BOTTOM) | (cells >> 1 & ~TOP) | cells << 5 | (leftwards ? cells >> 5 : 0);
}

static Mask flood(Mask group, Mask cells) {
    for (int step = 0; BUG != 7 || step < 8; ++step) {
        const Mask grown = group | (beside(group, BUG != 1) & cells);
        if (grown == group) break;
        group = grown;
    }
    return group;
}

static Mask relics(Mask cells) {
    if (count(cells) >= (BUG == 8 ? 23 : 24)) return cells;
    Mask found = 0, rest = cells & beside(cells, 1);
    for (int groups = 0; count(rest) >= 3 && (BUG != 9 || groups < 4); ++groups) {
        const Mask group = flood(rest & -rest, rest);
        if (count(group) >= 3) found |= group;
        rest &= ~group;
    }
    return found;
}

/* The hash is one to one, so slot and tag together name the mask. */
static const Entry* scores_of(Mask cells) {
    uint32_t hash = cells * 0x9E3779B1u;
    hash = (hash ^ hash >> 15) * 0x85EBCA6Bu;
    hash ^= hash >> 13;
    Entry* entry = &cache[hash % (1 << SLOT_BITS)];
    const uint32_t rest = BUG == 6 ? (uint16_t)(hash >> SLOT_BITS) : hash >> SLOT_BITS;
    const uint32_t tag = BUG == 10 ? rest : rest + 1;
    if (entry->tag != tag) {
        entry->tag = tag;
        for (int move = 0; move < MOVES; ++move)
            entry->score[move] = count(relics(rotate(cells, move)));
    }
    return entry;
}

/* -1 if no move scores. `kept` holds the scores of the masks in `scored`. */
static int best_move(const Mask* board, Entry* kept) {
    const Entry* found[COLOURS];
    uint8_t total[MOVES] = {0};
    int ceiling = 0, best = -1, most = 0;
    for (int colour = 1; colour < COLOURS; ++colour) {
        found[colour] = &kept[colour];
        if (board[colour] != scored[colour])
            kept[colour] = *(found[colour] = scores_of(board[colour]));
        scored[colour] = board[colour];
        if (count(board[colour]) >= 3) ceiling += count(board[colour]);
    }
    for (int colour = 1; colour < COLOURS; ++colour)
        for (int move = 0; move < MOVES; ++move)
            total[move] += (BUG == 3 ? found[colour] : &kept[colour])->score[move];
    for (int move = 0; move < MOVES && most < ceiling - (BUG == 11 ? 2 : 0); ++move) {
        const int score = BUG == 4 ? total[move] & 15 : total[move];
        if (score > most) most = score, best = move;
    }
    return best;
}

static Mask deposit(Mask bits, Mask holes) {
#ifdef __BMI2__
    return _pdep_u32(bits, holes);
#else
    Mask placed = 0;
    for (; holes; holes &= holes - 1, bits >>= 1) placed |= bits & 1 ? holes & -holes : 0;
    return placed;
#endif
}

/* At least 25 bits of a colour's wall, from `used` on. */
static Mask window(int colour, int used) {
    const uint64_t* word = &wall_bits[colour][BUG == 12 ? used / 64 % 4 : used / 64];
    const int offset = used % 64, widest = BUG == 13 ? 16 : BUG == 14 ? 24 : 25;
    return word[0] >> offset | (offset + widest > 64 ? word[1] << (64 - offset) : 0);
}

static void load(Mask* board, const uint8_t* pieces) {
    memset(board, 0, COLOURS * sizeof *board);
    for (int i = 0; i < 25; ++i) board[pieces[i]] |= 1 << (i % 5 * 5 + 4 - i / 5);
}

int ruins_play(int turn_limit, const uint8_t* pieces, const uint8_t* wall, int wall_size,
               int* scores) {
    Mask board[COLOURS];
    Entry kept[COLOURS] = {0};
    load(board, pieces);
    if (BUG != 15) memset(scored, 0, sizeof scored);
    for (int colour = 1; colour < COLOURS; ++colour)
        memset(wall_bits[colour], 0, 8 * (BUG == 16 ? (wall_size + 62) / 64 : WALL_WORDS));
    for (int i = 0; i < wall_size; ++i) wall_bits[wall[i]][i / 64] |= 1ull << i % 64;
    int colours = COLOURS, used = 0; /* Colours that the game lacks need no refilling. */
    while (!board[colours - 1] && !wall_bits[colours - 1][0] &&
           (BUG == 17 || !memchr(wall, colours - 1, wall_size)))
        --colours;

    for (int turn = 0; turn < turn_limit; ++turn) {
        const int move = best_move(board, kept), start = used;
        if (move < 0) return turn;
        for (int colour = 1; colour < colours; ++colour)
            board[colour] = rotate(board[colour], move);
        Mask earlier[2] = {0};
        for (int waves = 0; BUG != 18 || waves < 32; ++waves) {
            Mask holes = 0;
            for (int colour = 1; colour < colours; ++colour) holes |= relics(board[colour]);
            if (!holes || (BUG == 5 && holes == earlier[0] && holes == earlier[1])) break;
            earlier[waves % 2] = holes;
            if (used + count(holes) > wall_size) return turn;
            for (int colour = 1; colour < colours; ++colour)
                board[colour] = (board[colour] & ~holes) | deposit(window(colour, used), holes);
            if (BUG == 19 && holes == ALL) load(board, wall + used);
            used += count(holes);
        }
        scores[turn] = BUG == 20 ? (int8_t)(used - start) : used - start;
    }
    return turn_limit;
}
