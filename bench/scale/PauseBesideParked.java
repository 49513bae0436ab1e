// since: 21
// options: -Xmx8g -Xmn32m
// each: 1000 1000000
import java.util.concurrent.CountDownLatch;

/** Does the young work of YoungPause beside so many parked virtual threads. */
public class PauseBesideParked {
    public static void main(String[] args) throws InterruptedException {
        ParkedThreads.park(Integer.parseInt(args[0]), new CountDownLatch(1));
        YoungPause.measure();
    }
}
