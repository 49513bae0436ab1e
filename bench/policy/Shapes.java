// each: list queue shuffle copy deep sleepers
import java.util.concurrent.Phaser;
import java.util.concurrent.locks.LockSupport;

/** Shapes that are awkward to trace. */
public class Shapes {
    static class Node { Node next; long value; }

    static Object sink;

    static void churn(int megabytes) {
        for (int i = 0; i < megabytes << 13; i++) sink = new long[14];
    }

    static int descend(int depth, Runnable bottom) {
        Node local = new Node();
        if (depth == 0) bottom.run();
        else local.value = descend(depth - 1, bottom);
        return (int) local.value + 1;
    }

    static void sleep(Phaser asleep) {
        asleep.arrive();
        while (true) LockSupport.park();
    }

    public static void main(String[] args) throws InterruptedException {
        Node head = new Node(), tail = head;
        Node[] array = new Node[args[0].equals("shuffle") || args[0].equals("copy") ? 2_000_000 : 0];
        for (int i = 0; i < array.length; i++) array[i] = new Node();
        switch (args[0]) {
            case "list" -> { // No two workers can share it.
                for (int i = 0; i < 12_000_000; i++) tail = tail.next = new Node();
            }
            case "queue" -> { // One dead node that is old keeps all its successors alive.
                for (int i = 0; i < 400_000; i++) tail = tail.next = new Node();
                head = tail;
                for (int i = 0; i < 40_000_000; i++) {
                    tail = tail.next = new Node();
                    head = head.next;
                }
            }
            case "shuffle" -> { // Stores all over a large old array.
                for (int i = 0; i < 8_000_000; i++) array[(int) (i * 2_654_435_761L % array.length)] = new Node();
            }
            case "copy" -> { // Every card of it is dirty at every collection.
                for (int i = 0; i < 300; i++) {
                    System.arraycopy(array, 1, array, 0, array.length - 1);
                    churn(3);
                }
            }
            case "sleepers" -> { // Many stacks that do not change.
                Phaser asleep = new Phaser(401);
                for (int i = 0; i < 400; i++) {
                    Thread thread = new Thread(() -> descend(300, () -> sleep(asleep)));
                    thread.setDaemon(true);
                    thread.start();
                }
                asleep.arriveAndAwaitAdvance();
                churn(8000);
            }
            default -> { // Every collection has a long stack to read.
                Thread thread = new Thread(null, () -> descend(100_000, () -> churn(2000)), "deep", 256 << 20);
                thread.start();
                thread.join();
            }
        }
        System.out.println(head.value + array.length);
    }
}
