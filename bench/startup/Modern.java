import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** A short program in today's Java: a record, lambdas, streams, concatenation and String.format. */
public class Modern {
    record Planet(String name, double radius, int moons) {}

    public static void main(String[] args) {
        List<Planet> planets = List.of(new Planet("Earth", 6371, 1), new Planet("Mars", 3389.5, 2), new Planet("Venus", 6051.8, 0));
        String names = planets.stream().filter(planet -> planet.moons() > 0).sorted(Comparator.comparing(Planet::radius))
            .map(planet -> planet.name() + " (" + planet.moons() + ")").collect(Collectors.joining(", "));
        System.out.println("With moons: " + names);
        System.out.println(planets.get(0));
        System.out.println(String.format("Mean radius %.1f km", planets.stream().mapToDouble(Planet::radius).average().orElse(0)));
    }
}
