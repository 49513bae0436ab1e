import java.util.concurrent.locks.LockSupport;

/** A thread shows the state that it is in, and its stack can be read there. */
public class ThreadStates {
    interface Blocking { void run() throws InterruptedException; }

    static final Object lock = new Object();

    static Thread start(Thread.State expected, Blocking body) {
        Thread thread = new Thread(() -> {
            try {
                body.run();
            } catch (InterruptedException e) {
                System.out.println("interrupted " + Thread.currentThread().isInterrupted());
            }
        });
        thread.start();
        while (thread.getState() != expected) Thread.yield();
        System.out.println(expected + " in " + thread.getStackTrace()[0].getMethodName().replaceAll("(Nanos)?0", ""));
        return thread;
    }

    static void stop(Thread thread) throws InterruptedException {
        thread.interrupt();
        thread.join();
    }

    static void enter() { synchronized (lock) { lock.notifyAll(); } }
    static void await(long millis) throws InterruptedException { synchronized (lock) { lock.wait(millis); } }
    static void park() { while (!Thread.interrupted()) LockSupport.park(); }

    public static void main(String[] args) throws Exception {
        stop(start(Thread.State.TIMED_WAITING, () -> Thread.sleep(Long.MAX_VALUE))); // prints: TIMED_WAITING in sleep
        // prints: interrupted false
        stop(start(Thread.State.TIMED_WAITING, () -> await(Long.MAX_VALUE))); // prints: TIMED_WAITING in wait
        // prints: interrupted false
        stop(start(Thread.State.WAITING, ThreadStates::park)); // prints: WAITING in park

        Thread waiter = start(Thread.State.WAITING, () -> await(0)), entrant; // prints: WAITING in wait
        synchronized (lock) {
            entrant = start(Thread.State.BLOCKED, ThreadStates::enter); // prints: BLOCKED in enter
            lock.notify();
            System.gc();
            System.out.println(waiter.getState() + " " + Thread.holdsLock(lock)); // prints: BLOCKED true
        }
        waiter.join();
        entrant.join();
        System.out.println(waiter.getState() + " " + waiter.isAlive() + " " + waiter.getStackTrace().length); // prints: TERMINATED false 0
        System.out.println(Thread.getAllStackTraces().containsKey(Thread.currentThread())); // prints: true
    }
}
