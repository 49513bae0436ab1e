# `tenure stress --duration` stresses a program that does not end, under a load from outside, and then ends it.
cat > Echo.java << 'END'
import java.io.*;
import java.net.*;
import java.util.*;
public class Echo {
    public static void main(String[] args) throws Exception {
        if (args[0].equals("stubborn")) Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try { Thread.sleep(30_000); } catch (InterruptedException e) { }
        }));
        ServerSocket server = new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"));
        server.setSoTimeout(30_000);
        System.out.println("port " + server.getLocalPort());
        try (Socket client = server.accept()) {
            BufferedReader in = new BufferedReader(new InputStreamReader(client.getInputStream()));
            Deque<String> recent = new ArrayDeque<>();
            for (String line; (line = in.readLine()) != null; ) {
                if (line.equals("fail")) System.exit(3);
                for (int i = 0; i < 500; i++) recent.add(line + i);
                while (recent.size() > 2_000) recent.remove();
                client.getOutputStream().write((recent.getLast() + "\n").getBytes());
            }
        }
        Thread.sleep(30_000);
    }
}
END
compile Echo.java "$ROOT/docs/examples/Hello.java"

# serve OPTION...: starts the server, and connects file 3 to it.
serve() {
  : > served
  "$TENURE" stress --json report.json "$@" Echo plain > served &
  until grep -q '^port ' served; do kill -0 $! && sleep 0.05; done
  exec 3<> "/dev/tcp/127.0.0.1/$(sed -n 's/^port //p' served)"
}

serve --duration 4s -Xlog:gc
at_start=$(grep -c 'Pause.*Stress' served)
for request in {1..40}; do
  echo "r$request-" >&3
  read -r reply <&3
  [[ $reply == "r$request-499" ]]
  sleep 0.01
done
expect_status 0 wait $!
(($(grep -c 'Pause.*Stress' served) > at_start + 3))
expect_match served '^The output was not compared, but the heap was sound'
jq -e '.runs == 1 and .mismatches == 0 and .promotion_failures > 0 and .evacuation_failures > 0 and .compared == []' report.json

serve --duration 1m
echo fail >&3
expect_status 1 wait $!
expect_match served 'went wrong: exit status 3, not 0'

serve --duration 1m
kill -TERM $!
expect_status 2 wait $!
jq -e '.runs == 1 and .mismatches == 0 and .collections > 0' report.json

expect_status 1 "$TENURE" stress --duration 2 --timeout 1 Echo stubborn
expect_match out 'no end after 1 s of SIGTERM'
expect_match out 'its collections are not counted'

# A script dies of the signal and does not pass it on.
for way in plain stubborn; do
  script="'$JDK/bin/java' Echo $way & echo \$! > pid; wait"
  "$TENURE" stress --duration 2 --timeout 2 --json $way.json -- sh -c "$script" || true
  timeout 5 sh -c "while [ -e /proc/$(< pid)/exe ]; do sleep 0.05; done"
done
jq -e '.mismatches == 0 and .collections > 0' plain.json
jq -e '.bad_runs[0].problem == "no end after 2 s of SIGTERM"' stubborn.json

expect_status 0 "$TENURE" stress --duration 1m Hello
expect_match out 'ended by itself'
expect_status 2 "$TENURE" stress --duration 1m Missing
expect_status 2 "$TENURE" stress --duration 1ms Hello
expect_match err 'needs a time such as'
