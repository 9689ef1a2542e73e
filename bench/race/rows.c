/* A row in 15 bits, lookup tables, and memos of moves, turns and the last game.
 * In a mask of cells, bit 5 * row + column is a cell.
 * It is right unless compiled with -DBUG=N. See docs/race.md. */
#include <ruins/engine.h>
#include <string.h>
#ifndef BUG
#define BUG 0
#endif

enum { SIDE = 5, MOVES = 27, SLOTS = 4096, FIRST_COLUMN = 0x108421, WORD_PIECES = 21 };

typedef unsigned __int128 Key;
typedef struct {
    uint16_t row[SIDE];
} Board;
typedef struct {
    Key key;
    int move;
} MoveMemo;
typedef struct {
    Key key;
    uint64_t pieces;
    Board after;
    int score, checked;
} TurnMemo;

static uint8_t zero_fields[1 << 15];
static uint32_t turned[3][3]
                      [512]; /* By angle, line and its three pieces: their part of a square. */
static MoveMemo moves[SLOTS];
static TurnMemo turns[SLOTS];
static uint8_t dead[1 << 20]; /* Only a bug uses it. */
static struct {
    uint8_t board[25], wall[300];
    int turn_limit, turns, used, scores[10];
} last;

__attribute__((constructor)) static void make_tables(void) {
    for (int row = BUG == 44; row < 1 << 15; ++row)
        for (int column = 0; column < SIDE; ++column)
            zero_fields[row] |= !(row >> 3 * column & 7) << column;
    for (int three = 0; three < 512; ++three)
        for (int cell = 0; cell < 9; ++cell)
            for (int angle = 0, y = cell / 3, x = cell % 3; angle < 3; ++angle) {
                const int old_y = y;
                y = x, x = 2 - old_y;
                turned[angle][cell / 3][three] |= (three >> cell % 3 * 3 & 7) << (9 * y + 3 * x);
            }
}

static Board rotate(Board board, int move) {
    uint16_t* row = board.row + move % 3;
    const int shift = move / 3 % 3 * 3;
    uint32_t square = 0;
    for (int i = 0; i < 3; ++i) square |= turned[move / 9][i][row[i] >> shift & 511];
    for (int i = 0; i < 3; ++i)
        row[i] = (row[i] & ~(511 << shift)) | (square >> 9 * i & 511) << shift;
    return board;
}

/* The cells with two equal neighbours, and those neighbours. */
static uint32_t relics(Board board) {
    uint32_t right = 0, down = 0;
    for (int i = 0; i < SIDE; ++i) right |= zero_fields[board.row[i] ^ board.row[i] >> 3] << 5 * i;
    for (int i = 1; i < SIDE; ++i)
        down |= zero_fields[board.row[i - 1] ^ board.row[i]] << 5 * (i - 1);
    const uint32_t left = right << 1, up = down << 5;
    const uint32_t straight =
        BUG == 41 ? (left & right) ^ (up & down) : (left & right) | (up & down);
    const uint32_t hubs = straight | ((left ^ right) & (up ^ down));
    return hubs | (hubs & right) << 1 | (hubs & left) >> 1 | (hubs & down) << 5 | (hubs & up) >> 5;
}

static Key exact_key(Board board) {
    Key key = 0;
    for (int i = 0; i < SIDE; ++i) key = key << 15 | board.row[i];
    return key;
}

/* Colours are renamed in the order that they appear, as the best move does not depend on them. */
static Key renamed_key(Board board, int backwards) {
    uint8_t name[8] = {0}, names = 0;
    Key key = 0;
    for (int i = 0; i < 25; ++i) {
        const int cell = backwards ? 24 - i : i, piece = board.row[cell / 5] >> cell % 5 * 3 & 7;
        if (!name[piece]) name[piece] = ++names;
        key = key << 3 | name[piece];
    }
    return key;
}

static uint32_t hash(Key key) {
    const uint64_t mixed =
        ((uint64_t)key ^ (uint64_t)(key >> 64) * 0xC2B2AE3D27D4EB4F) * 0x9E3779B97F4A7C15;
    return (mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93 >> 32;
}

/* -1 if no move scores. */
static int best_move(Board board) {
    Key key = renamed_key(board, 0);
    const int flipped = BUG == 47 && renamed_key(board, 1) < key;
    if (flipped) key = renamed_key(board, 1);
    if (BUG == 48) key = (uint64_t)key;
    if (BUG == 49) key = hash(key);
    if (BUG == 42 && dead[hash(key) % sizeof dead]) return -1;
    MoveMemo* memo = &moves[BUG == 49 ? key % SLOTS : hash(key) % SLOTS];
    if (memo->key != key) {
        int best = -1, most = 0;
        for (int move = 0; move < MOVES && most < (BUG == 46 ? 13 : 25); ++move) {
            const int score = __builtin_popcount(relics(rotate(board, move)));
            if (score > most) most = score, best = move;
        }
        if (BUG == 42 && best < 0) dead[hash(key) % sizeof dead] = 1;
        *memo = (MoveMemo){key, flipped && best >= 0 ? best / 9 * 9 + 8 - best % 9 : best};
    }
    return flipped && memo->move >= 0 ? memo->move / 9 * 9 + 8 - memo->move % 9 : memo->move;
}

static uint64_t pack(const uint8_t* pieces, int count) {
    uint64_t word = 0;
    for (int i = 0; i < count && i < WORD_PIECES; ++i) word |= (uint64_t)pieces[i] << 3 * i;
    return word;
}

/* Row by row from the bottom, with a place in the wall for each column. */
static void refill(Board* board, uint32_t holes, const uint8_t* wall) {
    int next[SIDE] = {0};
    for (int column = 1; column < SIDE; ++column) {
        next[column] = next[column - 1] + __builtin_popcount(holes >> (column - 1) & FIRST_COLUMN);
        if (BUG == 50) next[column] &= 15;
    }
    for (; holes; holes ^= 1u << (31 - __builtin_clz(holes))) {
        const int cell = 31 - __builtin_clz(holes), shift = cell % 5 * 3, place = next[cell % 5]++;
        const int piece = wall[BUG == 51 ? place % WORD_PIECES : place];
        board->row[cell / 5] = (board->row[cell / 5] & ~(7 << shift)) | piece << shift;
    }
}

/* The turn's score, or 0 if the game is over. `left` is the size of `wall`. */
static int play_turn(Board* board, const uint8_t* wall, int left) {
    const Key key = BUG == 52 ? renamed_key(*board, 0) : exact_key(*board);
    TurnMemo* memo = &turns[hash(key) % SLOTS];
    if (memo->key == key && memo->score <= left && memo->pieces == pack(wall, memo->checked))
        return *board = memo->after, memo->score;
    const int move = best_move(*board);
    if (move < 0) return 0;
    *board = rotate(*board, move);
    int score = 0;
    Key earlier[2] = {0};
    /* With under three pieces left, a legal game has no more waves. */
    for (uint32_t holes; left - score >= 3 + (BUG == 43) && (holes = relics(*board));) {
        if (BUG == 45 && exact_key(*board) == earlier[1] && earlier[0] != earlier[1]) break;
        if (BUG == 45) earlier[1] = earlier[0], earlier[0] = exact_key(*board);
        if (score + __builtin_popcount(holes) > left) return 0;
        refill(board, holes, wall + score);
        score += __builtin_popcount(holes);
    }
    const int checked = score - (BUG == 53);
    if (score <= WORD_PIECES || BUG == 54)
        *memo =
            (TurnMemo){key, pack(wall, checked), *board, BUG == 55 ? score & 15 : score, checked};
    return score;
}

int ruins_play(int turn_limit, const uint8_t* pieces, const uint8_t* wall, int wall_size,
               int* scores) {
    const int compared = BUG == 56 ? (uint8_t)last.used : last.used;
    if ((BUG == 57 || turn_limit <= last.turn_limit) && last.used <= wall_size &&
        !memcmp(pieces, last.board, 25) && !memcmp(wall, last.wall, compared)) {
        const int count = turn_limit < last.turns ? turn_limit : last.turns;
        memcpy(scores, last.scores, count * sizeof *scores);
        return count;
    }
    Board board;
    for (int i = 0; i < SIDE; ++i) board.row[i] = pack(pieces + SIDE * i, SIDE);
    int turn = 0, used = 0;
    for (int score = 0, settled = 0; turn < turn_limit; ++turn) {
        const Key before = exact_key(board);
        if (!settled) used += score = play_turn(&board, wall + used, wall_size - used);
        if (score == 0) break;
        settled = BUG == 58 && exact_key(board) == before;
        scores[turn] = BUG == 59 ? (uint8_t)score : score;
        last.scores[turn] = BUG == 60 ? score & 63 : score;
    }
    memcpy(last.board, pieces, 25);
    memcpy(last.wall, wall, used);
    last.turn_limit = turn_limit, last.used = used;
    return last.turns = turn;
}
