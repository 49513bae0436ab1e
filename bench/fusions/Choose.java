import java.nio.file.*;
import java.util.*;

/**
 * Usage: Choose COUNT TRACE... Prints fusions.def: the COUNT sequences that save the most dispatches in the traces,
 * which trace.h writes. Every trace weighs the same, and a sequence's worth grows only with the square root of what it
 * saves in each, so that what many programs use wins over what one program uses a lot.
 */
public class Choose {
    static final int LONGEST = 4, PICKS_PER_ROUND = 8;

    record Run(int trace, double share, List<String> names) { }

    static final Set<List<String>> chosen = new HashSet<>();

    static boolean fits(List<String> names, int from, int to) {
        return to - from == 1 || chosen.contains(names.subList(from, to));
    }

    /** Adds to `savings` what each further sequence would save in this run, and returns the run's dispatches. */
    static int weigh(Run run, int traces, Map<List<String>, double[]> savings) {
        int n = run.names.size();
        int[] before = new int[n + 1], after = new int[n + 1];
        for (int i = 1; i <= n; i++) {
            before[i] = after[n - i] = n;
            for (int length = 1; length <= Math.min(i, LONGEST); length++) {
                if (fits(run.names, i - length, i)) before[i] = Math.min(before[i], before[i - length] + 1);
                if (fits(run.names, n - i, n - i + length)) after[n - i] = Math.min(after[n - i], after[n - i + length] + 1);
            }
        }
        for (int from = 0; from < n; from++) {
            for (int to = from + 2; to <= Math.min(n, from + LONGEST); to++) {
                int saved = after[0] - (before[from] + 1 + after[to]);
                if (saved > 0) savings.computeIfAbsent(run.names.subList(from, to), k -> new double[traces])[run.trace] += saved * run.share;
            }
        }
        return after[0];
    }

    static List<Run> read(int trace, Path file) throws Exception {
        Map<List<String>, Long> counts = new HashMap<>();
        for (String line : Files.readAllLines(file)) {
            List<String> words = List.of(line.split(" "));
            counts.merge(List.copyOf(words.subList(1, words.size())), Long.parseLong(words.get(0)), Long::sum);
        }
        double total = counts.entrySet().stream().mapToDouble(e -> (double) e.getValue() * e.getKey().size()).sum();
        return counts.entrySet().stream().map(e -> new Run(trace, e.getValue() / total, e.getKey())).filter(run -> run.share > 2e-6).toList();
    }

    public static void main(String[] args) throws Exception {
        int wanted = Integer.parseInt(args[0]), traces = args.length - 1;
        List<Run> runs = new ArrayList<>();
        for (int i = 0; i < traces; i++) runs.addAll(read(i, Path.of(args[i + 1])));
        double dispatches = 0;
        while (chosen.size() < wanted) {
            Map<List<String>, double[]> savings = new HashMap<>();
            dispatches = runs.stream().mapToDouble(run -> run.share * weigh(run, traces, savings)).sum() / traces;
            Map<List<String>, Double> worth = new HashMap<>();
            savings.forEach((names, each) -> worth.put(names, Arrays.stream(each).map(Math::sqrt).sum()));
            // Sequences that share no instruction hardly change each other's worth, so a round can pick several.
            Set<String> used = new HashSet<>();
            List<List<String>> best = worth.keySet().stream().sorted(Comparator.comparing(worth::get).reversed()).limit(4 * PICKS_PER_ROUND).toList();
            if (best.isEmpty()) break;
            best.stream().filter(names -> Collections.disjoint(used, names) && used.addAll(names)).limit(PICKS_PER_ROUND).forEach(chosen::add);
        }
        System.err.printf("%.3f dispatches for each instruction%n", dispatches);
        System.out.println("// The sequences of instructions that have a handler of their own. `make fusions` chooses them from measured runs.");
        chosen.stream().map(names -> "FUSE" + names.size() + "(" + String.join(", ", names) + ")").sorted().forEach(System.out::println);
    }
}
