package shop;

import java.util.ArrayList;
import java.util.List;

public final class Till {
    private static final List<byte[]> RECEIPTS = new ArrayList<>();

    public static int tax(int cents) { return cents / 5; }

    public int price(String item) {
        switch (item) {
        case "tea": return 100;
        case "pie": return 250;
        default: throw new IllegalArgumentException(item);
        }
    }

    public static int total(Till till, List<String> items, boolean keepsReceipt) {
        int sum = items.stream().mapToInt(till::price).sum();
        byte[] receipt = new byte[1000];
        if (keepsReceipt) RECEIPTS.add(receipt);
        return sum + tax(sum);
    }
}
