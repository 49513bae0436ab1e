// Frames that were put away before a redefinition finish their old bodies, and call the new ones.
// since: 21
// jars: asm
// options: -Djdk.attach.allowAttachSelf=true
// also: withdrawn
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

public class ParkedFrames {
    static class V1 {
        static int number() { return 1; }
        static String around(boolean park) { return "old " + sum(100, park); }
    }

    static class V2 {
        static int number() { return 2; }
        static String around(boolean park) { return "new"; }
    }

    static volatile boolean go;

    static void pause(boolean park) {
        while (park && !go) LockSupport.park();
    }

    static long sum(long wide, boolean park) {
        long before = V1.number() * 10;
        pause(park);
        return wide + before + V1.number();
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 50_000; i++) V1.around(false);
        Set<String> results = ConcurrentHashMap.newKeySet();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 20; i++) threads.add(Thread.startVirtualThread(() -> results.add(V1.around(true))));
        for (Thread thread : threads) while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);

        for (int i = 0; i < 3; i++) {
            Agent.become(V1.class, V2.class);
            System.gc();
        }
        go = true;
        for (Thread thread : threads) {
            LockSupport.unpark(thread);
            thread.join();
        }
        System.out.println(results + " " + V1.around(false)); // prints: [old 112] new
    }
}
