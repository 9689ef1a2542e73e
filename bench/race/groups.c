/* A byte for each cell, and union-find. A square's scores are kept until a cell within its reach
 * changes, and a square that cannot beat the best move is pruned.
 * It is right unless compiled with -DBUG=N. See docs/race.md. */
#include <ruins/engine.h>
#include <string.h>
#ifndef BUG
#define BUG 0
#endif

enum { SIDE = 5, CELLS = 25, SQUARES = 9, LONGEST_WALL = 300 };

typedef struct {
    uint8_t parent[CELLS], size[CELLS];
    int score;
} Groups;

static const int RING[8] = {-6, -5, -4, 1, 6, 5, 4, -1}; /* Clockwise about a centre. */

/* No group has over two cells before a move, so a square reaches two steps beyond itself. */
static uint32_t within_one[SQUARES], within_two[SQUARES], in_line[SQUARES];
static uint8_t seen[CELLS], known[SQUARES], square_score[SQUARES][3];
static uint8_t spare[LONGEST_WALL];
static int spare_size;

static int centre_of(int square) { return (square % 3 + 1) * SIDE + square / 3 + 1; }
static int outside(int offset) { return offset > 1 ? offset - 1 : offset < -1 ? -offset - 1 : 0; }

__attribute__((constructor)) static void make_tables(void) {
    for (int square = 0; square < SQUARES; ++square)
        for (int cell = 0; cell < CELLS; ++cell) {
            const int down = outside(cell / SIDE - centre_of(square) / SIDE);
            const int across = outside(cell % SIDE - centre_of(square) % SIDE);
            within_one[square] |= (down + across <= 1) << cell;
            within_two[square] |= (down + across <= 2) << cell;
            in_line[square] |= (down == 0 || across == 0) << cell;
        }
}

static int root_of(const Groups* groups, int cell) {
    for (int hops = 0; groups->parent[cell] != cell && (BUG != 31 || hops < 2); ++hops)
        cell = groups->parent[cell];
    return cell;
}

static int worth(int size) { return size >= 3 ? size : 0; }

static void join(Groups* groups, int one, int other) {
    const int a = root_of(groups, one), b = root_of(groups, other);
    if (a == b) return;
    const int large = groups->size[a] >= groups->size[b] ? a : b, small = a + b - large;
    const int size = (groups->size[a] + groups->size[b]) & (BUG == 32 ? 15 : 255);
    groups->score += worth(size) - worth(groups->size[large]);
    if (BUG != 22) groups->score -= worth(groups->size[small]);
    groups->parent[small] = large, groups->size[large] = size;
}

static int find_groups(const uint8_t* board, Groups* groups) {
    groups->score = 0;
    for (int cell = 0; cell < CELLS; ++cell) {
        groups->parent[cell] = cell, groups->size[cell] = 1;
        const int up = cell >= SIDE && board[cell - SIDE] == board[cell];
        const int left = cell % SIDE > 0 && board[cell - 1] == board[cell];
        if (up) join(groups, cell - SIDE, cell);
        /* In a block of four, the cell to the left is joined already. */
        if (left && !(up && board[cell - SIDE - 1] == board[cell])) join(groups, cell - 1, cell);
    }
    return groups->score;
}

static void rotate(const uint8_t* from, uint8_t* to, int square, int angle) {
    const int centre = centre_of(square);
    memcpy(to, from, CELLS);
    for (int i = 0; i < 8; ++i) to[centre + RING[(i + 2 * angle + 2) % 8]] = from[centre + RING[i]];
}

static void score_square(const uint8_t* board, int square) {
    const uint8_t* centre = board + centre_of(square);
    int symmetric = 1; /* Then 180 degrees change nothing, and 270 are as 90. */
    for (int i = BUG == 23; i < 4; ++i) symmetric &= centre[RING[i]] == centre[-RING[i]];
    const int angles = !symmetric ? 3 : BUG == 27 ? 0 : 1;
    memset(square_score[square], 0, 3);
    for (int angle = 0; angle < angles; ++angle) {
        uint8_t trial[CELLS];
        Groups groups;
        rotate(board, trial, square, angle);
        square_score[square][angle] = find_groups(trial, &groups);
    }
    known[square] = 1;
}

/* SQUARES * angle + square, or -1 if no move scores. */
static int best_move(const uint8_t* board, const uint8_t* stock) {
    uint32_t changed = 0, plentiful = 0;
    for (int cell = 0; cell < CELLS; ++cell) {
        if (BUG != 33 || cell < 24) changed |= (board[cell] != seen[cell]) << cell;
        plentiful |= ((stock[board[cell]] & (BUG == 29 ? 7 : 255)) >= 3) << cell;
    }
    memcpy(seen, board, CELLS);
    const uint32_t* watched = BUG == 30 ? within_one : BUG == 34 ? in_line : within_two;
    const uint32_t* reach = BUG == 35 ? within_one : within_two;
    int best = -1, most = 0;
    for (int square = 0; square < SQUARES; ++square) {
        const int bound = __builtin_popcount(plentiful & reach[square]);
        const int pruned = BUG == 36 ? bound <= most : bound < most;
        if (changed & watched[square] && !(BUG == 37 && pruned)) known[square] = 0;
        if (pruned) continue;
        if (!known[square]) score_square(board, square);
        for (int angle = 0; angle < 3; ++angle) {
            const int score = square_score[square][angle], move = SQUARES * angle + square;
            if (score > most || (score == most && move < best)) most = score, best = move;
        }
    }
    return best;
}

/* Lists the cells of all relics in the order of refilling, and counts them. */
static int list_holes(const Groups* groups, uint8_t* holes) {
    uint8_t taken[CELLS] = {0};
    int count = 0;
    for (int cell = 0, relics = 0; cell < CELLS && (BUG != 38 || relics < 7); ++cell)
        relics += taken[cell] = groups->parent[cell] == cell && groups->size[cell] >= 3;
    for (int column = 0; column < SIDE; ++column)
        for (int cell = CELLS - SIDE + column; cell >= 0; cell -= SIDE)
            if (taken[root_of(groups, cell)] && (BUG != 39 || count < 18)) holes[count++] = cell;
    return count;
}

/* A new relic needs a new piece with an equal neighbour. */
static int may_chain(const uint8_t* board, const uint8_t* holes, int count) {
    for (int i = 0; i < count && (BUG != 26 || i < 8); ++i) {
        const int cell = holes[i], piece = board[cell];
        if ((cell >= SIDE && board[cell - SIDE] == piece) ||
            (cell < CELLS - SIDE && board[cell + SIDE] == piece) ||
            (cell % SIDE > 0 && board[cell - 1] == piece) ||
            (cell % SIDE < SIDE - 1 && board[cell + 1] == piece))
            return 1;
    }
    return 0;
}

int ruins_play(int turn_limit, const uint8_t* pieces, const uint8_t* wall, int wall_size,
               int* scores) {
    uint8_t board[CELLS], before[CELLS], holes[CELLS], stock[8] = {0};
    memcpy(board, pieces, CELLS);
    for (int cell = 0; cell < CELLS; ++cell) ++stock[board[cell]];
    if (BUG != 40 || wall_size != spare_size || memcmp(spare, wall, 8) != 0)
        memcpy(spare, wall,
               BUG == 25 && wall_size > CELLS * turn_limit ? CELLS * turn_limit : wall_size);
    spare_size = wall_size;

    for (int turn = 0, used = 0; turn < turn_limit; ++turn) {
        const int move = best_move(board, stock);
        if (move < 0) return turn;
        memcpy(before, board, CELLS);
        rotate(before, board, move % SQUARES, move / SQUARES);
        scores[turn] = 0;
        Groups groups;
        for (int waves = 0; (BUG != 24 || waves < 8) && find_groups(board, &groups); ++waves) {
            const int count = list_holes(&groups, holes);
            if (used + count + (BUG == 21) > wall_size) return turn;
            for (int i = 0; i < count; ++i) {
                const int old = board[holes[i]], piece = spare[used++], had = stock[old];
                ++stock[board[holes[i]] = piece];
                stock[old] = (BUG == 28 ? had : stock[old]) - 1;
            }
            scores[turn] += groups.score;
            if (!may_chain(board, holes, count)) break;
        }
    }
    return turn_limit;
}
