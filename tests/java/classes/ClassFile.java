// Writes class files for the tests, malformed ones too. Numbers in code and in attributes are bytes, except those
// wrapped by u2; the methods that add constants return such a wrapped index.
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.*;

class ClassFile {
    static final int PUBLIC = 1, PRIVATE = 2, PROTECTED = 4, STATIC = 8, FINAL = 0x10, SUPER = 0x20, VOLATILE = 0x40,
            NATIVE = 0x100, INTERFACE = 0x200, ABSTRACT = 0x400, PUBLIC_INTERFACE = PUBLIC | INTERFACE | ABSTRACT;
    static final int NOP = 0, ACONST_NULL = 1, ICONST_0 = 3, ICONST_1 = 4, LCONST_0 = 9, FCONST_0 = 0xb, LDC_W = 0x13,
            LDC2_W = 0x14, ILOAD = 0x15, LLOAD = 0x16, ALOAD = 0x19, ALOAD_0 = 0x2a, ALOAD_1 = 0x2b, AALOAD = 0x32,
            BALOAD = 0x33, ISTORE = 0x36, LSTORE = 0x37, ASTORE = 0x3a, AASTORE = 0x53, POP = 0x57, POP2 = 0x58, DUP = 0x59,
            DUP_X1 = 0x5a, DUP2 = 0x5c, DUP2_X1 = 0x5d, SWAP = 0x5f, IINC = 0x84, IFEQ = 0x99, GOTO = 0xa7, JSR = 0xa8,
            RET = 0xa9, TABLESWITCH = 0xaa, LOOKUPSWITCH = 0xab, IRETURN = 0xac, LRETURN = 0xad, ARETURN = 0xb0, RETURN = 0xb1,
            GETSTATIC = 0xb2, PUTSTATIC = 0xb3, GETFIELD = 0xb4, PUTFIELD = 0xb5, INVOKEVIRTUAL = 0xb6, INVOKESPECIAL = 0xb7,
            INVOKESTATIC = 0xb8, INVOKEINTERFACE = 0xb9, NEW = 0xbb, NEWARRAY = 0xbc, ANEWARRAY = 0xbd, ARRAYLENGTH = 0xbe,
            ATHROW = 0xbf, CHECKCAST = 0xc0, WIDE = 0xc4, MULTIANEWARRAY = 0xc5;
    static final String OBJECT = "java/lang/Object";

    final String name;
    String parent = OBJECT;
    byte[] self; // The constant for this_class, if code must name that very one.
    int major = 61, minor, flags = PUBLIC | SUPER, maxStack = 4, maxLocals = 4;
    final List<Object> interfaces = new ArrayList<>(), fields = new ArrayList<>(), methods = new ArrayList<>(),
            attributes = new ArrayList<>();
    // These two go into the next method that has code.
    final List<Object> handlers = new ArrayList<>(), frames = new ArrayList<>();
    private final List<Object> pool = new ArrayList<>();
    private final Map<String, byte[]> texts = new HashMap<>();

    ClassFile(String name) { this.name = name; }

    static byte[] u2(int value) { return new byte[] {(byte) (value >> 8), (byte) value}; }
    static byte[] u4(int value) { return bytes(u2(value >> 16), u2(value)); }
    static byte[] counted(List<?> items) { return bytes(u2(items.size()), items); }

    static byte[] bytes(Object... parts) {
        var out = new ByteArrayOutputStream();
        for (Object part : parts) {
            if (part instanceof Integer value) out.write(value);
            else out.writeBytes(part instanceof List<?> list ? bytes(list.toArray()) : (byte[]) part);
        }
        return out.toByteArray();
    }

    byte[] constant(Object... parts) {
        pool.add(bytes(parts));
        return u2(pool.size());
    }

    byte[] text(String text) {
        return texts.computeIfAbsent(text, t -> constant(1, u2(t.length()), t.getBytes(StandardCharsets.ISO_8859_1)));
    }

    byte[] type(String name) { return constant(7, text(name)); }
    byte[] string(String text) { return constant(8, text(text)); }
    byte[] fieldRef(String owner, String name, String type) { return member(9, owner, name, type); }
    byte[] methodRef(String owner, String name, String type) { return member(10, owner, name, type); }
    byte[] interfaceRef(String owner, String name, String type) { return member(11, owner, name, type); }

    private byte[] member(int tag, String owner, String name, String type) {
        return constant(tag, type(owner), constant(12, text(name), text(type)));
    }

    byte[] attribute(String name, Object... parts) {
        byte[] body = bytes(parts);
        return bytes(text(name), u4(body.length), body);
    }

    ClassFile flags(int flags) { this.flags = flags; return this; }
    ClassFile version(int major) { this.major = major; return this; }
    ClassFile extend(String parent) { this.parent = parent; return this; }
    ClassFile implement(String name) { interfaces.add(type(name)); return this; }
    ClassFile with(String attribute, Object... parts) { attributes.add(attribute(attribute, parts)); return this; }
    ClassFile frame(Object... parts) { frames.add(bytes(parts)); return this; }

    ClassFile handler(int start, int end, int target, byte[] type) {
        handlers.add(bytes(u2(start), u2(end), u2(target), type));
        return this;
    }

    ClassFile field(int flags, String name, String type, byte[]... attributes) {
        fields.add(bytes(u2(flags), text(name), text(type), counted(List.of(attributes))));
        return this;
    }

    ClassFile method(int flags, String name, String type, Object... instructions) {
        byte[] code = bytes(instructions);
        List<byte[]> map = frames.isEmpty() ? List.of() : List.of(attribute("StackMapTable", counted(frames)));
        List<byte[]> body = instructions.length == 0 ? List.of()
                : List.of(attribute("Code", u2(maxStack), u2(maxLocals), u4(code.length), code, counted(handlers), counted(map)));
        methods.add(bytes(u2(flags), text(name), text(type), counted(body)));
        handlers.clear();
        frames.clear();
        return this;
    }

    ClassFile constructor() {
        return method(PUBLIC, "<init>", "()V", ALOAD_0, INVOKESPECIAL, methodRef(parent, "<init>", "()V"), RETURN);
    }

    // A method `String name()` that returns the name of this class.
    ClassFile signedMethod(int flags, String method) {
        return method(flags, method, "()Ljava/lang/String;", LDC_W, string(name), ARETURN);
    }

    byte[] toBytes() {
        byte[] thisIndex = self == null ? type(name) : self, parentIndex = parent == null ? u2(0) : type(parent);
        return bytes(u4(0xcafebabe), u2(minor), u2(major), u2(pool.size() + 1), pool, u2(flags), thisIndex, parentIndex,
                counted(interfaces), counted(fields), counted(methods), counted(attributes));
    }

    // Defines its files when it is asked for them, before it tries its parent.
    static class Loader extends ClassLoader {
        private final Map<String, byte[]> files = new HashMap<>();

        Loader(ClassLoader parent, ClassFile... files) {
            super("test", parent);
            for (ClassFile file : files) this.files.put(file.name.replace('/', '.'), file.toBytes());
        }

        Loader(ClassFile... files) { this(null, files); }

        Class<?> define(String name, byte[] file) {
            if (Boolean.getBoolean("save")) { // For the fuzzer to start from.
                try (var out = new java.io.FileOutputStream("made-" + Arrays.hashCode(file))) {
                    out.write(file);
                } catch (java.io.IOException e) { throw new java.io.UncheckedIOException(e); }
            }
            return defineClass(name, file, 0, file.length);
        }

        Class<?> initialize(String name) throws Exception { return Class.forName(name, true, this); }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : files.containsKey(name) ? define(name, files.get(name)) : super.loadClass(name, resolve);
        }
    }

    interface Attempt { Object run() throws Throwable; }

    // The result, or what was thrown.
    static Object outcome(Attempt attempt) {
        try {
            return attempt.run();
        } catch (java.lang.reflect.InvocationTargetException e) {
            return e.getCause();
        } catch (Throwable e) {
            return e;
        }
    }

    // Prints "accepted", or the class of the error.
    static void judge(String label, Attempt attempt) {
        System.out.println(label + ": " + (outcome(attempt) instanceof Throwable e ? e.getClass().getSimpleName() : "accepted"));
    }

    // Prints the result or the error in full, but for identity hashes.
    static void show(String label, Attempt attempt) {
        System.out.println(label + ": " + String.valueOf(outcome(attempt)).replaceAll("@(0x)?[0-9a-f]{3,}", "@"));
    }
}
