import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;

/** Leaves a.SUFFIX, then b after some leaks and c after none: heap dumps, or with "jfr" copies of its recording. */
public class Phases {
    record Session(String user, byte[] state) {}

    static final Map<Integer, long[]> TABLE = new HashMap<>();
    static final Map<String, Session> BY_USER = new HashMap<>();
    static final Map<Integer, Session> BY_TIME = new TreeMap<>();
    static final List<ByteBuffer> BUFFERS = new ArrayList<>();
    static volatile Object scratch;

    static void serve(int requests, boolean leaks) {
        for (int i = 0; i < requests; i++) {
            scratch = new byte[4000];
            if (!leaks) continue;
            Session session = new Session("secret-" + BY_TIME.size(), new byte[1000]);
            BY_USER.put(session.user(), session);
            BY_TIME.put(BY_TIME.size(), session);
            if (i % 100 != 0) continue;
            BUFFERS.add(ByteBuffer.allocateDirect(50_000));
            Thread thread = new Thread(LockSupport::park, "poller-" + i);
            thread.setDaemon(true);
            thread.start();
        }
    }

    static void leave(String name) throws Exception {
        if (name.endsWith("hprof")) {
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(name, true);
            return;
        }
        String jcmd = System.getProperty("java.home") + "/bin/jcmd";
        new ProcessBuilder(jcmd, "" + ProcessHandle.current().pid(), "JFR.dump", "filename=" + name).start().waitFor();
    }

    public static void main(String[] args) throws Exception {
        serve(5_000, false);
        for (int i = 0; i < 5_000; i++) TABLE.put(i, new long[100]);
        serve(1_000, true);
        leave("a." + args[0]);
        serve(6_000, true);
        leave("b." + args[0]);
        serve(6_000, false);
        leave("c." + args[0]);
    }
}
