// An object is finalized if and only if the constructor of Object ran on it, or it is a clone (JLS 12.6.1).
import java.io.*;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;

public class FinalizedOnceConstructed {
    static final int ROUNDS = 3000;
    static final Map<String, Integer> finalized = new ConcurrentHashMap<>();

    static int refuse() { throw new IllegalStateException(); }

    static class Guarded {
        Guarded(int permit) {}
        Guarded() { this(refuse()); }
        Guarded(String late) { refuse(); }
    }

    static class Counted extends Guarded {
        Counted() {}
        Counted(String late) { super(late); }
        @Override protected void finalize() { finalized.merge(getClass().getSimpleName(), 1, Integer::sum); }
    }

    static class FailsEarly extends Counted {}
    static class FailsLate extends Counted { FailsLate() { super(""); } }

    static class Copied implements Cloneable, Serializable {
        @Override protected void finalize() { finalized.merge("Copied", 1, Integer::sum); }
    }

    static void copy() throws Exception {
        var original = new Copied() { Object twin() throws Exception { return clone(); } };
        var bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(original.twin());
        new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < ROUNDS; i++) {
            try { new FailsEarly(); } catch (IllegalStateException expected) {}
            try { new FailsLate(); } catch (IllegalStateException expected) {}
        }
        copy();
        while (finalized.getOrDefault("FailsLate", 0) < ROUNDS || finalized.getOrDefault("Copied", 0) < 3) {
            System.gc();
            System.runFinalization();
        }
        System.out.println(new TreeMap<>(finalized)); // prints: {Copied=3, FailsLate=3000}
    }
}
