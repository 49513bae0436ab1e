import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;

// Gives a collector work of every kind: garbage, survivors, classes to unload, and a request for a full collection.
// One call site meets a class from each of the loaders, and one cast meets null.
public class Churn {
  public static class Plugin implements Runnable {
    public void run() {}
  }

  static class Loader extends ClassLoader {
    Class<?> define(byte[] bytes) {
      return defineClass(null, bytes, 0, bytes.length);
    }
  }

  static final List<byte[]> RECENT = new ArrayList<>();
  static int mixed;

  static void call(Runnable plugin) {
    plugin.run();
  }

  static int length(Object text) {
    return (String) text == null ? 0 : 1;
  }

  static int length(int number) {
    return Integer.valueOf(number).toString().length();
  }

  static void litter() {
    for (int i = 0; i < 200; i++) RECENT.add(new byte[1000 + length(i % 4 == 0 ? null : "text") + length(i)]);
    if (RECENT.size() > 8000) RECENT.clear();
  }

  // For long enough that a sampler cannot miss it, however little of a core it gets.
  static void linger() {
    var threads = ManagementFactory.getThreadMXBean();
    for (long end = threads.getCurrentThreadCpuTime() + 300_000_000; threads.getCurrentThreadCpuTime() < end; )
      for (int i = 0; i < 100_000; i++) mixed = mixed * 31 + i;
  }

  public static void main(String[] arguments) throws Exception {
    byte[] bytes;
    try (InputStream in = Churn.class.getResourceAsStream("Churn$Plugin.class")) {
      bytes = in.readAllBytes();
    }
    for (int i = 0; i < 600; i++) {
      call((Runnable) new Loader().define(bytes).getConstructor().newInstance());
      litter();
    }
    System.gc();
    if (arguments.length > 0) linger();
  }
}
