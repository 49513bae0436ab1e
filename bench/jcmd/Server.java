// each: 5 500
import java.util.HashMap;
import java.util.Map;

/** Holds so many megabytes, says so, and waits for the end of its input. */
public class Server {
    static final Map<Integer, byte[]> SESSIONS = new HashMap<>();

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < Integer.parseInt(args[0]) * 8000; i++) SESSIONS.put(i, new byte[64]);
        System.out.println("ready");
        System.in.read();
    }
}
