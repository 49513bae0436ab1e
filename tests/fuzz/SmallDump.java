import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/** Prints an HPROF file of a few kilobytes, with ids of the given size, that has all that the reader treats apart. */
public class SmallDump {
    // A name, the index of the superclass, and the fields, each with its HPROF type in hexadecimal before its name.
    static final String[] CLASSES = {
        "java/lang/Object -1", "java/lang/Class 0 2classLoader", "java/lang/String 0 2value 8coder",
        "java/lang/String 0 2value aoffset acount", "java/lang/ClassLoader 0 2parent",
        "sun/misc/Launcher$AppClassLoader 4", "java/lang/ref/Reference 0 2referent 2discovered",
        "java/lang/ref/WeakReference 6 7d 6f", "java/nio/DirectByteBuffer 0 2cleaner acapacity",
        "jdk/internal/vm/StackChunk 0 asize", "java/lang/VirtualThread 0 2name bid", "A$$Lambda+0x1 0 5c 9s 4z",
        "java/lang/OutOfMemoryError 0", "[Ljava/lang/Object; 0"};
    static final DataOutputStream OUT = new DataOutputStream(System.out);
    static final ByteArrayOutputStream RECORD = new ByteArrayOutputStream(), HEAP = new ByteArrayOutputStream();
    static int idBytes, lastName;

    static void put(ByteArrayOutputStream to, String sizes, long... values) {
        for (int i = 0; i < values.length; i++)
            for (int left = sizes.charAt(i) == 'i' ? idBytes : sizes.charAt(i) - '0'; left-- > 0;)
                to.write((int) (values[i] >> 8 * left));
    }

    static void end(int tag, ByteArrayOutputStream record) throws IOException {
        OUT.write(tag);
        OUT.writeLong(record.size());
        record.writeTo(OUT);
        record.reset();
    }

    static int name(String text) throws IOException {
        put(RECORD, "i", ++lastName);
        RECORD.write(text.getBytes());
        end(0x01, RECORD);
        return lastName;
    }

    static long classId(int index) { return index < 0 ? 0 : 0x1000 + 16 * index; }
    static long objectId(int index) { return 0x2000 + 24 * index; }

    static void putInstance(int index) throws IOException {
        for (int at = index; at >= 0; at = Integer.parseInt(CLASSES[at].split(" ")[1]))
            for (String field : CLASSES[at].split(" +(?=[2-9ab]\\D\\w*)"))
                if (!CLASSES[at].startsWith(field)) {
                    int type = Character.digit(field.charAt(0), 16);
                    put(RECORD, type == 2 ? "i" : "" + (1 << type % 4), type == 2 ? objectId(20 + index % 8) : 1);
                }
        put(HEAP, "1i4i4", 0x21, objectId(index), 0, classId(index), RECORD.size());
        RECORD.writeTo(HEAP);
        RECORD.reset();
    }

    public static void main(String[] args) throws IOException {
        idBytes = Integer.parseInt(args[0]);
        OUT.writeBytes("JAVA PROFILE 1.0.2\0");
        OUT.writeInt(idBytes);
        OUT.writeLong(0);
        for (int i = 0; i < CLASSES.length; i++) {
            String[] words = CLASSES[i].split(" ");
            put(RECORD, "4i4i", i, classId(i), 0, name(words[0]));
            end(0x02, RECORD);
            put(HEAP, "1i4iiiiii42", 0x20, classId(i), 0, classId(Integer.parseInt(words[1])),
                i > 9 ? objectId(4 + i % 2) : 0, 0, 0, 0, 0, 0, 0);
            put(HEAP, "2i1i2", 1, name(i == 1 ? "<resolved_references>" : "s"), 2, objectId(i), words.length - 2);
            for (int k = 2; k < words.length; k++)
                put(HEAP, "i1", name(words[k].substring(1)), Character.digit(words[k].charAt(0), 16));
            putInstance(i);
        }
        put(RECORD, "iiii44", 1, name("<init>"), 1, 1, 12, 5);
        end(0x04, RECORD);
        put(RECORD, "444ii", 1, 1, 2, 1, 1);
        end(0x05, RECORD);
        for (int type = 4; type <= 11; type++) {
            put(HEAP, "1i441", 0x23, objectId(16 + type), 0, 8 >> type % 4, type);
            put(HEAP, "8", 0x6162636465666768L);
        }
        put(HEAP, "1i44iii", 0x22, objectId(30), 0, 2, classId(13), 0, objectId(2));
        end(0x1c, HEAP);
        put(HEAP, "1i441i441ii1i", 8, objectId(0), 1, 1, 3, objectId(30), 1, 1, 1, objectId(9), 0, 5, classId(0));
        end(0x1c, HEAP);
        end(0x2c, HEAP);
        OUT.flush();
    }
}
