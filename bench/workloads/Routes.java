import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.Set;

/** Collections and iterators: shortest paths and reachability in a random road map. */
public class Routes {
    record Road(int to, int length) {}

    record Visit(int town, int distance) implements Comparable<Visit> {
        public int compareTo(Visit other) { return Integer.compare(distance, other.distance); }
    }

    static long totalDistance(List<List<Road>> map, int start) {
        int[] best = new int[map.size()];
        Arrays.fill(best, Integer.MAX_VALUE);
        PriorityQueue<Visit> frontier = new PriorityQueue<>(List.of(new Visit(start, best[start] = 0)));
        long total = 0;
        while (!frontier.isEmpty()) {
            Visit visit = frontier.poll();
            if (visit.distance() > best[visit.town()]) continue;
            total += visit.distance();
            for (Road road : map.get(visit.town())) {
                int distance = visit.distance() + road.length();
                if (distance < best[road.to()]) frontier.add(new Visit(road.to(), best[road.to()] = distance));
            }
        }
        return total;
    }

    static int reachable(List<List<Road>> map, int start, int longestRoad) {
        Set<Integer> seen = new HashSet<>(List.of(start));
        Queue<Integer> queue = new ArrayDeque<>(seen);
        while (!queue.isEmpty()) {
            for (Road road : map.get(queue.remove())) {
                if (road.length() <= longestRoad && seen.add(road.to())) queue.add(road.to());
            }
        }
        return seen.size();
    }

    public static void main(String[] args) {
        Random random = new Random(5);
        int towns = 20_000;
        List<List<Road>> map = new ArrayList<>();
        for (int town = 0; town < towns; town++) {
            List<Road> roads = new ArrayList<>();
            for (int i = 0; i < 5; i++) roads.add(new Road(random.nextInt(towns), 1 + random.nextInt(100)));
            map.add(roads);
        }
        for (int start = 0; start < 25; start++) {
            System.out.println(totalDistance(map, start) + " " + reachable(map, start, 70));
        }
    }
}
