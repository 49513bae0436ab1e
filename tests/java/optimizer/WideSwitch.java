// A table switch finds each of its cases and its default: the first few have handlers of their own, and the rest do not.
// also: withdrawn
public class WideSwitch {
    static int wide(int key) {
        return switch (key) {
            case -2, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28 -> 1;
            case -1, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27 -> 2;
            case 29 -> 3;
            case 30 -> 4;
            case 31 -> 5;
            case 33 -> 6;
            default -> 0;
        };
    }

    static int narrow(int key) {
        return switch (key) {
            case 1 -> 1;
            case 2 -> 2;
            case 3 -> 3;
            default -> 0;
        };
    }

    public static void main(String[] args) {
        String wide = "", narrow = "";
        for (int round = 0; round < 100; round++) {
            wide = narrow = "";
            for (int key = -4; key <= 35; key++) wide += wide(key);
            for (int key : new int[] {Integer.MIN_VALUE, 0, 1, 2, 3, 4, 32, 33, Integer.MAX_VALUE}) narrow += narrow(key);
        }
        System.out.println(wide); // prints: 0012121212121212121212121212121213450600
        System.out.println(narrow); // prints: 001230000
    }
}
