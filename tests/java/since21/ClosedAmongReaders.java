// since: 21
// options: --enable-preview
// Closing an arena does not wait for a moment when no thread at all is using any other.
import java.lang.foreign.*;

public class ClosedAmongReaders {
    static volatile boolean done;

    public static void main(String[] args) throws Exception {
        MemorySegment one = Arena.global().allocate(1 << 16), other = Arena.global().allocate(1 << 16);
        for (int i = 0; i < 16; i++)
            new Thread(() -> {
                while (!done) one.mismatch(other);
            }).start();
        Thread.sleep(200);
        Arena.ofShared().close();
        done = true;
        System.out.println("closed"); // prints: closed
    }
}
