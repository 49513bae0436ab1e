/** Each job adds a shutdown hook to clean up after it, and does not remove the hook when it is done. */
public class HookPerJob {
    static final boolean FIXED = Boolean.getBoolean("fixed");
    static volatile Object scratch;

    static final class Job {
        final char[] workspace = new char[3000];

        void run() {
            Thread hook = new Thread(() -> workspace[0]++);
            Runtime.getRuntime().addShutdownHook(hook);
            scratch = new byte[30_000];
            if (FIXED) Runtime.getRuntime().removeShutdownHook(hook);
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 1_500; i++) new Job().run();
    }
}
