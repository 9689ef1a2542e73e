/* A right solution in contest style, in C and C++ alike. The tests plant mistakes in it by
   replacing text. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int board[5][5], trial[5][5], mark[5][5], gone[5][5], wall[400], used;

int paint(int r, int c, int piece, int id) {
    if (r < 0 || r > 4 || c < 0 || c > 4 || mark[r][c] || trial[r][c] != piece) return 0;
    mark[r][c] = id;
    int size = 1;
    size += paint(r + 1, c, piece, id) + paint(r - 1, c, piece, id);
    size += paint(r, c + 1, piece, id) + paint(r, c - 1, piece, id);
    return size;
}

int collect(void) {
    int total = 0, sizes[26];
    memset(mark, 0, sizeof mark);
    for (int i = 0; i < 25; i++) sizes[i + 1] = paint(i / 5, i % 5, trial[i / 5][i % 5], i + 1);
    for (int i = 0; i < 25; i++) total += gone[i / 5][i % 5] = sizes[mark[i / 5][i % 5]] >= 3;
    return total;
}

void spin(int r, int c, int times) {
    memcpy(trial, board, sizeof board);
    while (times--) {
        int old[5][5];
        memcpy(old, trial, sizeof old);
        for (int i = 0; i < 9; i++) trial[r + i % 3][c + 2 - i / 3] = old[r + i / 3][c + i % 3];
    }
}

int main(void) {
    int k, m;
    scanf("%d %d", &k, &m);
    for (int i = 0; i < 25; i++) scanf("%d", &board[i / 5][i % 5]);
    for (int i = 0; i < m; i++) scanf("%d", &wall[i]);
    while (k--) {
        int best = 0, best_r = 0, best_c = 0, best_times = 1, score = 0, got;
        for (int times = 1; times <= 3; times++) {
            for (int place = 0; place < 9; place++) {
                int r = place % 3, c = place / 3;
                spin(r, c, times);
                got = collect();
                if (got > best) best = got, best_r = r, best_c = c, best_times = times;
            }
        }
        if (best == 0) break;
        spin(best_r, best_c, best_times);
        while ((got = collect()) > 0) {
            score += got;
            for (int c = 0; c < 5; c++)
                for (int r = 4; r >= 0; r--)
                    if (gone[r][c]) trial[r][c] = wall[used++ % 400];
        }
        memcpy(board, trial, sizeof board);
        printf("%d ", score);
    }
    return 0;
}
