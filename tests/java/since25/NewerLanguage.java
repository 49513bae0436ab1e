// since: 25
// options: --enable-preview --finalization=disabled
import module java.base;

// A compact source file, with what else the release adds to the language and to stack walks.
static class Finalized {
    static volatile boolean ran;
    @Override protected void finalize() { ran = true; }
}

static String size(Object value) {
    return switch (value) {
        case int i when i > 9 -> "large int";
        case int _ -> "int";
        default -> "other";
    };
}

void main() throws Exception {
    IO.println(size(10) + ", " + size(1) + ", " + size(1L)); // prints: large int, int, other
    IO.println(Stream.of(1, 2, 3).gather(Gatherers.windowFixed(2)).toList()); // prints: [[1, 2], [3]]
    var classesOnly = StackWalker.getInstance(StackWalker.Option.DROP_METHOD_INFO);
    IO.println(classesOnly.walk(frames -> frames.map(StackWalker.StackFrame::getClassName).toList())); // prints: [NewerLanguage]
    IO.println(Map.Entry[].class.accessFlags() + " " + int.class.isPrimitive()); // prints: [PUBLIC, FINAL, ABSTRACT] true
    var gone = new PhantomReference<>(new Finalized(), new ReferenceQueue<>());
    System.gc();
    IO.println(gone.refersTo(null) + " " + Finalized.ran); // prints: true false
}
