// A right solution in contest style. The tests plant mistakes in it by replacing text.
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.TreeSet;

public class Main {
    static BufferedReader in;

    static int[] line() throws Exception {
        return Arrays.stream(in.readLine().split(" ")).mapToInt(Integer::parseInt).toArray();
    }

    static int[] turn(int[] board, int r, int c, int times) {
        if (times == 0) return board;
        int[] next = board.clone();
        for (int i = 0; i < 3; i++)
            for (int j = 0; j < 3; j++) next[(r + j) * 5 + c + 2 - i] = board[(r + i) * 5 + c + j];
        return turn(next, r, c, times - 1);
    }

    static void grow(int[] board, int at, TreeSet<Integer> group) {
        if (!group.add(at)) return;
        for (int to = 0; to < 25; to++) {
            int distance = Math.abs(to / 5 - at / 5) + Math.abs(to % 5 - at % 5);
            if (distance == 1 && board[to] == board[at]) grow(board, to, group);
        }
    }

    static TreeSet<Integer> relics(int[] board) {
        TreeSet<Integer> all = new TreeSet<>();
        for (int at = 0; at < 25; at++) {
            TreeSet<Integer> group = new TreeSet<>();
            grow(board, at, group);
            if (group.size() >= 3) all.addAll(group);
        }
        return all;
    }

    public static void main(String[] arguments) throws Exception {
        in = new BufferedReader(new InputStreamReader(System.in));
        int turns = line()[0], used = 0;
        int[] board = new int[25];
        for (int r = 0; r < 5; r++) System.arraycopy(line(), 0, board, 5 * r, 5);
        int[] wall = line();
        while (turns-- > 0) {
            int best = 0, score = 0;
            int[] chosen = null;
            for (int move = 0; move < 27; move++) {
                int[] trial = turn(board, move % 3, move / 3 % 3, move / 9 + 1);
                int value = relics(trial).size();
                if (value > best) {
                    best = value;
                    chosen = trial;
                }
            }
            if (chosen == null) break;
            board = chosen;
            for (TreeSet<Integer> holes; !(holes = relics(board)).isEmpty(); score += holes.size())
                for (int c = 0; c < 5; c++)
                    for (int r = 4; r >= 0; r--)
                        if (holes.contains(5 * r + c)) board[5 * r + c] = wall[used++];
            System.out.print(score + " ");
        }
    }
}
