// since: 21
// options: --enable-preview --enable-native-access=ALL-UNNAMED
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.util.Arrays;

public class Foreign {
    static final Linker LINKER = Linker.nativeLinker();
    static final StructLayout POINT = MemoryLayout.structLayout(JAVA_DOUBLE.withName("x"), JAVA_INT.withName("tag"), JAVA_FLOAT.withName("y"));
    static final StructLayout BIG = MemoryLayout.structLayout(MemoryLayout.sequenceLayout(5, JAVA_LONG));

    static MethodHandle function(String name, FunctionDescriptor type, Linker.Option... options) {
        return LINKER.downcallHandle(SymbolLookup.loaderLookup().or(LINKER.defaultLookup()).find(name).get(), type, options);
    }

    static MemorySegment stub(String name, FunctionDescriptor type, Arena arena) throws Exception {
        return LINKER.upcallStub(MethodHandles.lookup().findStatic(Foreign.class, name, type.toMethodType()), type, arena);
    }

    static MemorySegment text(Arena arena, String text) {
        return arena.allocate(64).copyFrom(MemorySegment.ofArray(Arrays.copyOf(text.getBytes(), 64)));
    }

    static int compare(MemorySegment a, MemorySegment b) {
        System.gc();
        return Integer.compare(a.get(JAVA_INT, 0), b.get(JAVA_INT, 0));
    }

    static Thread earlier;

    static byte fromThread(MemorySegment point) {
        Thread self = Thread.currentThread();
        System.out.println(point.get(JAVA_DOUBLE, 0) + " " + self.isDaemon() + " " + (self == earlier));
        earlier = self;
        return -3;
    }

    public static void main(String[] args) throws Throwable {
        System.loadLibrary("foreign");
        try (Arena arena = Arena.ofShared()) {
            System.out.println((long) function("strlen", FunctionDescriptor.of(JAVA_LONG, ADDRESS)).invokeExact(text(arena, "four"))); // prints: 4
            System.out.println((short) function("negate", FunctionDescriptor.of(JAVA_SHORT, JAVA_BYTE)).invokeExact((byte) 5)); // prints: -5

            MemorySegment point = arena.allocate(POINT), big = arena.allocate(BIG);
            point.set(JAVA_DOUBLE, 0, 1.5);
            point.set(JAVA_INT, 8, 7);
            point.set(JAVA_FLOAT, 12, 2.5f);
            MemorySegment twice = (MemorySegment) function("double_point", FunctionDescriptor.of(POINT, POINT)).invoke(arena, point);
            System.out.println(twice.get(JAVA_DOUBLE, 0) + " " + twice.get(JAVA_INT, 8) + " " + twice.get(JAVA_FLOAT, 12)); // prints: 3.0 14 5.0
            for (int i = 0; i < 5; i++) big.setAtIndex(JAVA_LONG, i, i);
            MemorySegment reversed = (MemorySegment) function("reverse", FunctionDescriptor.of(BIG, BIG)).invoke(arena, big);
            System.out.println(Arrays.toString(reversed.toArray(JAVA_LONG)) + " " + big.get(JAVA_LONG, 0)); // prints: [4, 3, 2, 1, 0] 0

            MemorySegment buffer = arena.allocate(64);
            int length = (int) function("snprintf", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS, JAVA_INT, JAVA_DOUBLE, ADDRESS),
                Linker.Option.firstVariadicArg(3)).invoke(buffer, 64, text(arena, "%d %.2f %s"), 42, 0.25, text(arena, "end"));
            System.out.println(new String(buffer.asSlice(0, length).toArray(JAVA_BYTE))); // prints: 42 0.25 end

            MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
            Object status = function("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT), Linker.Option.captureCallState("errno")).invoke(state, -1);
            System.out.println(status + " " + state.get(JAVA_INT, 0)); // prints: -1 9

            MemorySegment numbers = arena.allocate(12, 4).copyFrom(MemorySegment.ofArray(new int[] {3, 1, 2}));
            AddressLayout toInt = ADDRESS.withTargetLayout(JAVA_INT);
            function("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS))
                .invoke(numbers, 3, 4, stub("compare", FunctionDescriptor.of(JAVA_INT, toInt, toInt), arena));
            System.out.println(Arrays.toString(numbers.toArray(JAVA_INT))); // prints: [1, 2, 3]

            Object sum = function("call_twice_on_thread", FunctionDescriptor.of(JAVA_INT, ADDRESS))
                .invoke(stub("fromThread", FunctionDescriptor.of(JAVA_BYTE, POINT), arena));
            // prints: 0.5 true false
            // prints: 0.5 true true
            System.out.println(sum + " " + earlier.isAlive()); // prints: -6 false
        }
    }
}
