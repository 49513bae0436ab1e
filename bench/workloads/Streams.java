import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Lambdas, streams and records: queries over a list of orders. */
public class Streams {
    enum Region { NORTH, SOUTH, EAST, WEST }

    record Item(String product, int quantity, int cents) {}

    record Order(int customer, Region region, List<Item> items) {
        int total() { return items.stream().mapToInt(item -> item.quantity() * item.cents()).sum(); }
    }

    record Sale(Region region, String product) {}

    public static void main(String[] args) {
        Random random = new Random(4);
        List<Order> orders = IntStream.range(0, 4_000)
            .mapToObj(i -> new Order(random.nextInt(500), Region.values()[random.nextInt(4)],
                IntStream.rangeClosed(0, random.nextInt(5))
                    .mapToObj(j -> new Item("p" + random.nextInt(200), 1 + random.nextInt(9), 50 + random.nextInt(5_000)))
                    .toList()))
            .toList();
        for (int round = 0; round < 40; round++) {
            int floor = round * 100;
            Map<Region, Long> byRegion = orders.stream().filter(order -> order.total() > floor)
                .collect(Collectors.groupingBy(Order::region, TreeMap::new, Collectors.summingLong(Order::total)));
            long kinds = orders.stream()
                .flatMap(order -> order.items().stream().filter(item -> item.cents() > floor)
                    .map(item -> new Sale(order.region(), item.product())))
                .distinct().count();
            String best = orders.stream().collect(Collectors.toMap(Order::customer, Order::total, Integer::sum))
                .entrySet().stream().sorted(Comparator.comparing(entry -> -entry.getValue())).skip(round).limit(3)
                .map(entry -> entry.getKey().toString()).collect(Collectors.joining(","));
            System.out.println(byRegion + " " + kinds + " " + best);
        }
    }
}
