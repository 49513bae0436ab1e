// since: 25
// options: --enable-native-access=ALL-UNNAMED
// skip: hotspot (a collection there waits for the critical call, which waits for the collection)
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.util.Arrays;

/** An array that a critical call holds stays where it is, while collections go on. */
public class CriticalCalls {
    public static void main(String[] args) throws Throwable {
        System.loadLibrary("newer");
        Linker linker = Linker.nativeLinker();
        var fill = linker.downcallHandle(SymbolLookup.loaderLookup().findOrThrow("fill_when_told"),
            FunctionDescriptor.ofVoid(ADDRESS, ADDRESS), Linker.Option.critical(true), Linker.Option.captureCallState("errno"));
        MemorySegment step = Arena.global().allocate(JAVA_INT);
        Thread.ofPlatform().start(() -> {
            while ((int) JAVA_INT.varHandle().getVolatile(step, 0L) == 0) Thread.yield();
            System.gc();
            JAVA_INT.varHandle().setVolatile(step, 0L, 2);
        });
        int[] numbers = new int[4], state = new int[1];
        fill.invokeExact(MemorySegment.ofArray(state), MemorySegment.ofArray(numbers).asSlice(4), step);
        System.out.println(Arrays.toString(numbers) + " " + state[0]); // prints: [0, 7, 8, 0] 34
    }
}
