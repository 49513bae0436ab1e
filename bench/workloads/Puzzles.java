/** Integer and array loops: backtracking, a sieve and dynamic programming. */
public class Puzzles {
    static boolean safe(int[] columns, int row, int column) {
        for (int earlier = 0; earlier < row; earlier++) {
            int distance = Math.abs(columns[earlier] - column);
            if (distance == 0 || distance == row - earlier) return false;
        }
        return true;
    }

    static int queens(int[] columns, int row) {
        if (row == columns.length) return 1;
        int solutions = 0;
        for (int column = 0; column < columns.length; column++) {
            if (safe(columns, row, column)) {
                columns[row] = column;
                solutions += queens(columns, row + 1);
            }
        }
        return solutions;
    }

    static int primesBelow(int limit) {
        boolean[] composite = new boolean[limit];
        int count = 0;
        for (int n = 2; n < limit; n++) {
            if (composite[n]) continue;
            count++;
            for (int multiple = 2 * n; multiple < limit; multiple += n) composite[multiple] = true;
        }
        return count;
    }

    static int editDistance(char[] a, char[] b) {
        int[][] cost = new int[a.length + 1][b.length + 1];
        for (int i = 0; i <= a.length; i++) cost[i][0] = i;
        for (int j = 0; j <= b.length; j++) cost[0][j] = j;
        for (int i = 1; i <= a.length; i++) {
            for (int j = 1; j <= b.length; j++) {
                int replace = cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
                cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
            }
        }
        return cost[a.length][b.length];
    }

    static char[] gene(int length, int seed) {
        char[] gene = new char[length];
        for (int i = 0; i < length; i++) {
            seed = seed * 1103515245 + 12345;
            gene[i] = "ACGT".charAt(seed >>> 30);
        }
        return gene;
    }

    public static void main(String[] args) {
        long solutions = 0, primes = 0, distance = 0;
        for (int round = 0; round < 15; round++) {
            solutions += queens(new int[10], 0);
            primes += primesBelow(2_000_000 + round);
            distance += editDistance(gene(1000, round), gene(1000, round + 100));
        }
        System.out.println(solutions + " " + primes + " " + distance);
    }
}
