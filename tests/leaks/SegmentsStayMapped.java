import java.io.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;

/** A log keeps the mapping of every segment that it has rolled. */
public class SegmentsStayMapped {
    static final boolean FIXED = Boolean.getBoolean("fixed");
    static volatile Object scratch;

    static final List<MappedByteBuffer> SEGMENTS = new ArrayList<>();

    static void roll(FileChannel file) throws IOException {
        SEGMENTS.add(file.map(FileChannel.MapMode.READ_WRITE, 0, 4 << 20));
        if (FIXED && SEGMENTS.size() > 1) SEGMENTS.remove(0);
    }

    public static void main(String[] args) throws IOException {
        Path path = Files.createTempFile("segment", null);
        try (FileChannel file = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
            for (int segment = 0; segment < 30; segment++) {
                roll(file);
                for (int i = 0; i < 500; i++) scratch = new byte[2000];
            }
        }
    }
}
