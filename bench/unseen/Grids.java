import java.util.*;

/** Dynamic programming, a matrix product, a sieve and sorting, all on primitive arrays. */
public class Grids {
    static int distance(char[] a, char[] b) {
        int[][] d = new int[a.length + 1][b.length + 1];
        for (int i = 0; i <= a.length; i++) d[i][0] = i;
        for (int j = 0; j <= b.length; j++) d[0][j] = j;
        for (int i = 1; i <= a.length; i++)
            for (int j = 1; j <= b.length; j++)
                d[i][j] = Math.min(d[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1), Math.min(d[i - 1][j], d[i][j - 1]) + 1);
        return d[a.length][b.length];
    }

    static float[][] multiply(float[][] a, float[][] b) {
        float[][] c = new float[a.length][a.length];
        for (int i = 0; i < a.length; i++)
            for (int j = 0; j < a.length; j++)
                for (int k = 0; k < a.length; k++) c[i][j] += a[i][k] * b[k][j];
        return c;
    }

    static int primes(int limit) {
        boolean[] composite = new boolean[limit];
        int count = 0;
        for (int i = 2; i < limit; i++) {
            if (composite[i]) continue;
            count++;
            for (long j = (long) i * i; j < limit; j += i) composite[(int) j] = true;
        }
        return count;
    }

    public static void main(String[] args) {
        Random random = new Random(7);
        char[][] texts = new char[2][2500];
        for (char[] text : texts) for (int i = 0; i < text.length; i++) text[i] = (char) ('a' + random.nextInt(4));
        float[][] matrix = new float[280][280];
        for (float[] row : matrix) for (int i = 0; i < row.length; i++) row[i] = random.nextInt(8);
        long[] numbers = random.longs(600_000).toArray();
        Arrays.sort(numbers);
        System.out.println(distance(texts[0], texts[1]) + " " + multiply(matrix, matrix)[5][7] + " " + primes(12_000_000) + " " + numbers[1000]);
    }
}
