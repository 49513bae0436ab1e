// The program's own thread closes each batch of files. It is no cleaner of the JDK's, whatever its name.
import java.io.*;
import java.util.*;

public class ClosedByHousekeeper {
    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 20; round++) {
            List<InputStream> idle = new ArrayList<>();
            for (int i = 0; i < 100; i++) idle.add(new FileInputStream("/dev/zero"));
            Thread housekeeper = new Thread(() -> {
                try {
                    for (InputStream in : idle) in.close();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }, "IdleCleaner");
            housekeeper.start();
            housekeeper.join();
        }
    }
}
