# `tenure stress` provokes both kinds of failure, replays them, and tells a fault from a program that varies.
cat > Moody.java << 'END'
import java.lang.ref.WeakReference;
public class Moody {
    static Object sink;
    static boolean isCollectedSoon() {
        WeakReference<Object> weak = new WeakReference<>(new Object());
        for (int i = 0; i < 20_000; i++) sink = new Object();
        return weak.get() == null;
    }
    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "hashes" -> System.out.println(new Object().hashCode() + " " + java.util.Set.of("a", "b", "c", "d", "e"));
            case "clock" -> System.out.println(System.nanoTime());
            case "runner" -> { // Like a test runner, with times in some of its lines.
                long start = System.nanoTime();
                boolean failed = args.length > 1 && isCollectedSoon();
                System.out.println("took " + (System.nanoTime() - start) / 100_000_000 + " s");
                System.out.println("at " + System.nanoTime() + " failed=" + failed + "\nOK");
            }
            case "window" -> { // Two particular collections are needed, and no others.
                boolean first = isCollectedSoon();
                for (int i = 0; i < 60_000; i++) sink = new Object();
                System.out.println(isCollectedSoon() && first);
            }
            case "addresses" -> { // Assumes that a young object never outlives a collection where it is.
                var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
                field.setAccessible(true);
                var unsafe = (sun.misc.Unsafe) field.get(null);
                boolean stayed = false;
                long first = unsafe.arrayBaseOffset(Object[].class);
                for (int round = 0; round < 40; round++) {
                    Object[] holder = { new Object() };
                    int before = unsafe.getInt(holder, first);
                    WeakReference<Object> weak = new WeakReference<>(new Object());
                    for (int i = 0; i < 1_000 && weak.get() != null; i++) sink = new Object();
                    stayed |= weak.get() == null && unsafe.getInt(holder, first) == before;
                }
                System.out.println(stayed);
            }
            case "input" -> System.exit(new String(System.in.readAllBytes()).equals("fed\n") ? 0 : 9);
            case "tired" -> { if (new java.io.File("bedtime").delete()) Thread.sleep(60_000); }
            case "large" -> { for (int i = 0; i < 2_000; i++) sink = new byte[30_000]; }
            default -> { // Behaves in another way if a collection comes soon after the start, as a damaged heap might.
                boolean collected = isCollectedSoon();
                if (args[0].equals("hang") && collected) Thread.sleep(60_000);
                if (args[0].equals("threads")) new Thread().start();
                if (args.length > 1) System.out.println(collected ? "a\nb" : "b\na");
                else System.out.println("collected: " + collected);
            }
        }
    }
}
END
compile "$ROOT/docs/examples/Hello.java" Moody.java
both_kinds='[.records[] | select(.objects > 0 and .total_bytes >= .smallest_bytes)] | length == 2 * $runs'

expect_status 0 "$TENURE" stress --runs 3 --seed 5 --json first.json Hello
expect_match out '^5 .* promotion .* injected'
expect_match out '^7 .* evacuation .* injected'
expect_match out '^No mismatch'
jq -e --argjson runs 3 ".runs == 3 and .mismatches == 0 and .promotion_failures > 0 and .evacuation_failures > 0 and ($both_kinds)" first.json

"$TENURE" stress --runs 1 --seed 7 --json again.json Hello
diff <(jq '.records[4:]' first.json) <(jq .records again.json)
jq -e '.records[0].objects != .records[2].objects' first.json

"$TENURE" stress --runs 1 --json - Moody large | jq -e --argjson runs 1 "$both_kinds"
"$TENURE" stress --runs 2 --json - Moody hashes | jq -e '.mismatches == 0 and .varies_by_itself == []'
echo fed | expect_status 0 "$TENURE" stress --runs 2 Moody input
expect_no_match out 'status|varies'

expect_status 0 "$TENURE" stress --runs 1 Moody clock
expect_match out 'standard output varies by itself'

# Only the times are set aside, and a fault on the same line as one is found.
expect_status 0 "$TENURE" stress --runs 2 --json runner.json Moody runner
expect_match out 'standard output varies by itself in [12] lines?. The rest was compared: 2[69] of [0-9]+ bytes'
jq -e '.compared[0] | .stream == "standard output" and .compared_bytes >= 26 and .compared_bytes < .bytes' runner.json
expect_status 1 "$TENURE" stress --runs 1 --seed 1 -Xmn32m Moody runner failing
expect_match out 'this run: +at [0-9]+ failed=true'

expect_status 1 "$TENURE" stress --runs 1 --seed 1 --json bad.json -Xmn32m Moody "it's weak"
expect_match out 'this run: +collected: true'
expect_match out 'Seed 1 went wrong: standard output differs at line 1'
jq -e '.mismatches == 1' bad.json
[[ $(bash -c "$(jq -r '.bad_runs[0].replay' bad.json)") == 'collected: true' ]]

# JSON cannot hold a command that is not UTF-8, but it has the key.
expect_status 1 "$TENURE" stress --runs 1 --seed 1 --json bytes.json -Xmn32m Moody "it's weak" $'\xff'
jq -e '.bad_runs[0] | [., .shrunk] | all(has("replay") and .replay == null)' bytes.json

# A bad run is shrunk to the steps that matter, with the stack at the first.
expect_status 1 "$TENURE" stress --runs 1 --seed 2 --json window.json -Xmn32m Moody window
expect_match out '^It still goes wrong with 2 forced collections and 0 injected failures:$'
jq -e '.bad_runs[0].shrunk | .fewest and (.stack | (.[0] | test("Moody.isCollectedSoon")) and (.[1] | test("Moody.java:20")))' window.json
JAVA_TOOL_OPTIONS=-Xlog:gc bash -c "$(jq -r '.bad_runs[0].shrunk.replay' window.json)" > replayed
[[ $(grep -c Pause replayed) == 2 && $(tail -n 1 replayed) == true ]]
expect_status 1 "$TENURE" stress --runs 1 --seed 2 --json stayed.json -Xmn32m -XX:-FullGCALot Moody addresses
# Which object a failure hits goes by the order of copying, and a collection before it may be needed to set that.
expect_match out '^It still goes wrong with [12] forced collections? and 1 injected failure:$'
JAVA_TOOL_OPTIONS=-Xlog:gc bash -c "$(jq -r '.bad_runs[0].shrunk.replay' stayed.json)" > replayed
[[ $(grep -c 'failed (injected): 1 objects' replayed) == 1 && $(tail -n 1 replayed) == true ]]
expect_status 1 "$TENURE" -XX:StressCollections=1-,2 Hello
expect_match out 'StressCollections needs numbers and ranges'

# Another order of the same lines is a fault only in a program with no threads of its own. Other lines always are.
expect_status 1 "$TENURE" stress --runs 1 --seed 1 -Xmn32m Moody alone swapped
expect_status 0 "$TENURE" stress --runs 1 --seed 1 -Xmn32m Moody threads swapped
expect_match out 'order of lines changed, as its threads may cause'
expect_status 1 "$TENURE" stress --runs 1 --seed 1 -Xmn32m Moody threads

expect_status 1 "$TENURE" stress --runs 1 --seed 1 --timeout 2 -Xmn32m Moody hang
expect_match out 'no end after 2 s'
# Shrinking has three timeouts in all, and each trial that hangs takes a second of them.
expect_status 1 "$TENURE" stress --runs 1 --seed 1 --timeout 7 -Xmn32m Moody hang
expect_match out '^It still goes wrong with 1 forced collection and 0 injected failures:$'

expect_status 2 "$TENURE" stress Missing
expect_match err 'Could not find or load main class Missing'
JAVA_TOOL_OPTIONS=-ea expect_status 2 "$TENURE" stress Missing
expect_status 0 "$TENURE" stress --runs 1 Hello <&-
expect_no_match out varies

# Asked to stop, it sums up the runs that it finished.
"$TENURE" stress --runs 100000 --json stopped.json Moody tired > running &
until grep -q promotion running; do sleep 0.05; done
touch bedtime
while [[ -e bedtime ]]; do sleep 0.05; done
kill -TERM $!
expect_status 2 wait $!
jq -e '.runs > 0 and .mismatches == 0 and .varies_by_itself == []' stopped.json
