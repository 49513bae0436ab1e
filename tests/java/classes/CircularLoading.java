// Threads that each start on another class of a circular hierarchy all get ClassCircularityError, and none hangs.
import java.util.*;
import java.util.concurrent.*;

public class CircularLoading {
    static class Ring extends ClassLoader {
        static { registerAsParallelCapable(); }
        final int length;
        final boolean interfaces, closed;
        final CountDownLatch allHoldOne;

        Ring(int length, boolean interfaces, boolean closed) {
            this.length = length;
            this.interfaces = interfaces;
            this.closed = closed;
            allHoldOne = new CountDownLatch(length);
        }

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            allHoldOne.countDown();
            try { allHoldOne.await(); } catch (InterruptedException e) { throw new ClassNotFoundException(name, e); }
            int next = (Integer.parseInt(name.substring(1)) + 1) % length;
            ClassFile file = interfaces ? new ClassFile(name).flags(ClassFile.PUBLIC_INTERFACE) : new ClassFile(name);
            if (closed || next != 0) file = interfaces ? file.implement("C" + next) : file.extend("C" + next);
            byte[] bytes = file.toBytes();
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    static Set<String> outcomes(Ring ring) throws Exception {
        Set<String> outcomes = new ConcurrentSkipListSet<>();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < ring.length; i++) {
            String name = "C" + i;
            threads.add(new Thread(() -> {
                try {
                    Class.forName(name, false, ring);
                    outcomes.add("loaded");
                } catch (ClassNotFoundException | LinkageError e) {
                    outcomes.add(e.getClass().getSimpleName());
                }
            }));
        }
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        return outcomes;
    }

    public static void main(String[] args) throws Exception {
        System.out.println(outcomes(new Ring(1, false, true))); // prints: [ClassCircularityError]
        System.out.println(outcomes(new Ring(2, false, true))); // prints: [ClassCircularityError]
        System.out.println(outcomes(new Ring(5, false, true))); // prints: [ClassCircularityError]
        System.out.println(outcomes(new Ring(3, true, true))); // prints: [ClassCircularityError]
        System.out.println(outcomes(new Ring(5, false, false))); // prints: [loaded]
    }
}
