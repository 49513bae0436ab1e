// The versions that retransformations replace are freed, with their constants and lambdas, while threads run them.
// jars: asm
// options: -Djdk.attach.allowAttachSelf=true -Xmx16m
// skip: hotspot compiled (the bound is Tenure's, and compiling each version at once takes long)
import java.lang.instrument.ClassFileTransformer;
import java.lang.management.ManagementFactory;
import java.security.ProtectionDomain;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

public class OldVersions {
    static class Target {
        static String text(int number) {
            Supplier<String> tag = () -> "v00000";
            return tag.get() + number;
        }
    }

    static volatile int version;
    static volatile String fault;

    static long usedBytes() {
        System.gc();
        var memory = ManagementFactory.getMemoryMXBean();
        return memory.getNonHeapMemoryUsage().getUsed() + memory.getHeapMemoryUsage().getUsed();
    }

    static void churn(int count) throws Exception {
        for (int i = 0; i < count; i++) {
            version++;
            Agent.get().retransformClasses(Target.class);
            if (Integer.parseInt(Target.text(0).substring(1)) != 10 * version) fault = Target.text(0);
        }
    }

    public static void main(String[] args) throws Exception {
        int count = args.length > 0 ? Integer.parseInt(args[0]) : 800;
        Target.text(0);
        Agent.get().addTransformer(new ClassFileTransformer() {
            @Override public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] file) {
                return old == Target.class ? Agent.replace(file, "v00000", "v" + Integer.toString(100_000 + version).substring(1)) : null;
            }
        }, true);
        Thread caller = new Thread(() -> {
            for (int calls = 1; version < count; calls++) {
                if (calls % 500 == 0) LockSupport.parkNanos(500_000);
                int least = version - 1;
                if (Integer.parseInt(Target.text(0).substring(1)) < 10 * least) fault = "a stale call";
            }
        });
        caller.start();
        churn(count / 4);
        long before = usedBytes();
        churn(count - count / 4);
        caller.join();
        long gained = usedBytes() - before;
        System.out.println(fault + " " + (gained < 1 << 20 ? "flat" : gained)); // prints: null flat
    }
}
