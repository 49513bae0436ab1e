// A store into an array is a test of the value's type too, so what is read from the value must not move before it.
// options: -Xbatch
public class StoredThenRead {
    static class Link {
        Link next = this;
        int value = 1;
    }

    static class Other {
        int bits = 0x7ffffff0, more = 0x7ffffff0;
    }

    static int fill(Link[][] rows, Object link) {
        int sum = 0;
        for (Link[] row : rows) {
            Object[] objects = row;
            objects[0] = link;
            sum += row[0].next.value;
        }
        return sum;
    }

    public static void main(String[] args) {
        Link[][] rows = new Link[20][1];
        int sum = 0;
        for (int round = 0; round < 3000; round++) sum += fill(rows, new Link());
        System.out.println(sum); // prints: 60000
        try {
            fill(rows, new Other());
        } catch (ArrayStoreException e) {
            System.out.println(e.getMessage()); // prints: StoredThenRead$Other
        }
    }
}
