// each: sieve matrices fannkuch subsequence quicksort heapsort merges knapsack stencil queens probing text
import java.util.Random;

/** Small loops over arrays. The argument names one. */
public class Tables {
    static long sieve() {
        long primes = 0;
        for (int round = 0; round < 16; round++) {
            boolean[] composite = new boolean[1_000_000];
            for (int i = 2; i < composite.length; i++) {
                if (composite[i]) continue;
                primes++;
                for (int j = 2 * i; j < composite.length; j += i) composite[j] = true;
            }
        }
        return primes;
    }

    static long product(int n) {
        double[][] a = new double[n][n], b = new double[n][n], c = new double[n][n];
        int[][] counts = new int[n][n];
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++) {
                a[i][j] = i + j;
                b[i][j] = counts[i][j] = i - j;
            }
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++) {
                double sum = 0;
                for (int k = 0; k < n; k++) sum += a[i][k] * b[k][j];
                c[i][j] = sum;
            }
        for (int i = 0; i < n; i++)
            for (int k = 0; k < n; k++)
                for (int j = 0; j < n; j++) counts[i][j] += counts[i][k] * counts[k][j];
        return (long) c[7][9] + counts[9][7];
    }

    static long matrices() { return product(250); }

    static void swap(int[] array, int i, int j) {
        int kept = array[i];
        array[i] = array[j];
        array[j] = kept;
    }

    static int mostFlips(int[] order, int[] stack, int fixed) {
        int most = 0;
        if (fixed == order.length) {
            for (int i = 0; i < order.length; i++) stack[i] = order[i];
            for (int top; (top = stack[0]) != 0; most++)
                for (int i = 0, j = top; i < j; i++, j--) swap(stack, i, j);
        }
        for (int i = fixed; i < order.length; i++) {
            swap(order, fixed, i);
            most = Math.max(most, mostFlips(order, stack, fixed + 1));
            swap(order, fixed, i);
        }
        return most;
    }

    static long fannkuch() { return mostFlips(new int[] {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, new int[10], 0); }

    static long subsequence() {
        char[] a = "acgtgca".repeat(450).toCharArray(), b = "gattaca".repeat(450).toCharArray();
        int[][] best = new int[a.length + 1][b.length + 1];
        for (int i = 1; i <= a.length; i++)
            for (int j = 1; j <= b.length; j++)
                best[i][j] = a[i - 1] == b[j - 1] ? best[i - 1][j - 1] + 1 : Math.max(best[i - 1][j], best[i][j - 1]);
        return best[a.length][b.length];
    }

    static int[] shuffled(int length) { return new Random(1).ints(length).toArray(); }

    static void quicksort(int[] a, int low, int high) {
        if (high - low < 16) {
            for (int i = low + 1; i <= high; i++) {
                int value = a[i], j = i - 1;
                for (; j >= low && a[j] > value; j--) a[j + 1] = a[j];
                a[j + 1] = value;
            }
            return;
        }
        int pivot = a[(low + high) >>> 1], i = low, j = high;
        while (i <= j) {
            while (a[i] < pivot) i++;
            while (a[j] > pivot) j--;
            if (i <= j) swap(a, i++, j--);
        }
        quicksort(a, low, j);
        quicksort(a, i, high);
    }

    static long quicksort() {
        int[] a = shuffled(1_000_000);
        quicksort(a, 0, a.length - 1);
        return a[500];
    }

    static void siftDown(long[] heap, int parent, int size) {
        long value = heap[parent];
        for (int child; (child = 2 * parent + 1) < size; parent = child) {
            if (child + 1 < size && heap[child + 1] > heap[child]) child++;
            if (heap[child] <= value) break;
            heap[parent] = heap[child];
        }
        heap[parent] = value;
    }

    static long heapsort() {
        long[] heap = new Random(2).longs(700_000).toArray();
        for (int i = heap.length / 2; i >= 0; i--) siftDown(heap, i, heap.length);
        for (int end = heap.length - 1; end > 0; end--) {
            long largest = heap[0];
            heap[0] = heap[end];
            heap[end] = largest;
            siftDown(heap, 0, end);
        }
        return heap[500];
    }

    static long merges() {
        int[] from = shuffled(1 << 20), to = new int[from.length];
        for (int width = 1; width < from.length; width *= 2) {
            for (int start = 0; start < from.length; start += 2 * width) {
                int i = start, middle = start + width, j = middle, end = middle + width, k = start;
                while (i < middle && j < end) to[k++] = from[i] <= from[j] ? from[i++] : from[j++];
                while (i < middle) to[k++] = from[i++];
                while (j < end) to[k++] = from[j++];
            }
            int[] spare = from;
            from = to;
            to = spare;
        }
        return from[500];
    }

    static long knapsack() {
        int[] weights = new Random(3).ints(300, 1, 900).toArray(), best = new int[50_001];
        long[] ways = new long[best.length];
        ways[0] = 1;
        for (int i = 0; i < weights.length; i++) {
            for (int room = best.length - 1; room >= weights[i]; room--)
                if (best[room - weights[i]] + i > best[room]) best[room] = best[room - weights[i]] + i;
            for (int sum = weights[i]; sum < ways.length; sum++) ways[sum] += ways[sum - weights[i]];
        }
        return best[50_000] + ways[50_000];
    }

    static long stencil() {
        int n = 200;
        double[] heat = new double[n * n], sums = new double[n];
        for (int round = 0; round < 250; round++) {
            heat[n * n / 2 + n / 2] = 1e9;
            for (int y = 1; y < n - 1; y++)
                for (int x = 1; x < n - 1; x++) {
                    int at = y * n + x;
                    heat[at] = 0.25 * (heat[at - 1] + heat[at + 1] + heat[at - n] + heat[at + n]) + 1e-9;
                    sums[x] += heat[at] * y;
                }
        }
        return (long) sums[n / 2];
    }

    static long placements(int[] columns, int row) {
        if (row == columns.length) return 1;
        long total = 0;
        next:
        for (int column = 0; column < columns.length; column++) {
            for (int j = 0; j < row; j++)
                if (columns[j] == column || Math.abs(columns[j] - column) == row - j) continue next;
            columns[row] = column;
            total += placements(columns, row + 1);
        }
        return total;
    }

    static long queens() { return placements(new int[12], 0); }

    static final class Counts {
        final int[] keys = new int[1 << 16], counts = new int[keys.length];
        final long[] seen = new long[1 << 10];
        int size;

        void add(int key) {
            int mask = keys.length - 1, at = key * 0x9E3779B9 >>> 16;
            while (keys[at] != 0 && keys[at] != key) at = at + 1 & mask;
            if (keys[at] == 0) size++;
            keys[at] = key;
            counts[at]++;
            seen[at >> 6] |= 1L << at;
        }
    }

    static long probing() {
        Counts counts = new Counts();
        for (int i = 0; i < 12_000_000; i++) counts.add(i * 7 % 30_011 + 1);
        return counts.size;
    }

    static long text() {
        byte[] bytes = "Now is the winter of our 4 discontents, made glorious summer.\n".repeat(1000).getBytes();
        char[] upper = new char[bytes.length];
        int[] letters = new int[26];
        int hash = 0, words = 0;
        for (int round = 0; round < 250; round++)
            for (int i = 0; i < bytes.length; i++) {
                int c = bytes[i] & 0xff;
                if (c >= 'a' && c <= 'z') letters[c - 'a']++;
                else if (c == ' ' || c == '\n') words++;
                upper[i] = (char) (c & ~32);
                hash = 31 * hash + upper[i];
            }
        return hash + words + letters[4];
    }

    public static void main(String[] args) throws Exception {
        System.out.println(Tables.class.getDeclaredMethod(args[0]).invoke(null));
    }
}
