// each: 1m 8m 40m refs growing queue builder

/** Large arrays that die young, beside three million objects that last. */
public class Big {
    static class Node { Node next; long value; }

    static Object sink;

    public static void main(String[] args) {
        Node[] live = new Node[3_000_000];
        for (int i = 0; i < live.length; i++) live[i] = new Node();
        switch (args[0]) {
            case "refs" -> { // Each is filled with one young object.
                for (int i = 0; i < 300; i++) {
                    Object[] array = new Object[1 << 20];
                    java.util.Arrays.fill(array, new Node());
                    sink = array;
                }
            }
            case "growing" -> { // None fits where the last one was.
                byte[] buffer = new byte[0];
                while (buffer.length < 24 << 20) buffer = java.util.Arrays.copyOf(buffer, buffer.length + (128 << 10));
            }
            case "builder" -> { // Its small holder lives through as many collections as it has doublings.
                for (int i = 0; i < 40; i++) {
                    StringBuilder text = new StringBuilder();
                    while (text.length() < 20 << 20) text.append("a line of a long report\n");
                    sink = text.toString();
                }
            }
            case "queue" -> { // Each lives for the next seven.
                byte[][] recent = new byte[8][];
                for (int i = 0; i < 1500; i++) recent[i % 8] = new byte[2 << 20];
            }
            default -> {
                int megabytes = Integer.parseInt(args[0].replace("m", ""));
                for (int i = 0; i < 4000 / megabytes; i++) sink = new byte[megabytes << 20];
            }
        }
        System.out.println(live.length);
    }
}
