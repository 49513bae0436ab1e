// An int that comes from the interpreter loses its upper half, whatever the arguments after it are.
// options: -Xbatch -XX:MaxInlineSize=0
public class ManyArguments {
    // The last argument starts 32 slots after the first.
    static int pick(int index, int[] numbers, long a, long b, long c, long d, long e, long f, long g, long h, long i,
            long j, long k, long l, long m, long n, long o, long last) {
        return numbers[index] + (int) (a + b + c + last);
    }

    public static void main(String[] args) {
        int[] numbers = {1, 2};
        int sum = 0;
        for (long round = 0; round < 3000; round++) {
            int index = (int) (round << 40 | round & 1);
            sum += pick(index, numbers, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
        }
        System.out.println(sum); // prints: 4500
    }
}
