// since: 21
// options: --enable-preview
public class ScopedValues {
    static final ScopedValue<String> USER = ScopedValue.newInstance();
    static final ScopedValue<Integer> DEPTH = ScopedValue.newInstance();
    static int wrong;

    // Every level sees its own binding again, wherever the stack ran out.
    static void descend(int depth) {
        ScopedValue.where(DEPTH, depth).run(() -> {
            try {
                descend(depth + 1);
            } catch (StackOverflowError e) {
                if (DEPTH.get() != depth || !USER.get().equals("deep")) wrong++;
            }
        });
    }

    static void overflow() {
        overflow();
    }

    public static void main(String[] args) throws Exception {
        System.out.println(USER.isBound()); // prints: false
        ScopedValue.where(USER, "outer").run(() -> {
            ScopedValue.where(USER, "inner").run(() -> System.out.println(USER.get())); // prints: inner
            System.gc();
            System.out.println(USER.get()); // prints: outer
        });
        ScopedValue.where(USER, "deep").run(() -> descend(0));
        System.out.println(wrong + " " + USER.isBound() + " " + DEPTH.isBound()); // prints: 0 false false
        // The same where the frames that hold the bindings are machine code.
        for (int i = 0; i < 300_000; i++) {
            int round = i;
            ScopedValue.where(DEPTH, i).run(() -> {
                try {
                    if (round % 10_000 == 0) overflow();
                } catch (StackOverflowError expected) {
                }
                if (DEPTH.orElse(-1) != round) wrong++;
            });
        }
        System.out.println(wrong); // prints: 0
        Thread other = Thread.ofPlatform().unstarted(() -> System.out.println(USER.orElse("nobody"))); // prints: nobody
        ScopedValue.where(USER, "parent").run(other::start);
        other.join();
    }
}
