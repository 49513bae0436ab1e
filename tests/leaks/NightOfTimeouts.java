import java.io.*;
import java.nio.channels.*;
import java.util.*;

/** Sockets are left open only while one backend is down, in the middle of the run. */
public class NightOfTimeouts {
    static final boolean FIXED = Boolean.getBoolean("fixed");
    static volatile Object scratch;

    static final List<DatagramChannel> STUCK = new ArrayList<>();

    static void call(boolean down) throws IOException {
        DatagramChannel channel = DatagramChannel.open();
        scratch = new byte[20_000];
        if (down && !FIXED) STUCK.add(channel); else channel.close();
    }

    public static void main(String[] args) throws IOException {
        for (int i = 0; i < 3_000; i++) call(i >= 1_200 && i < 1_500);
    }
}
