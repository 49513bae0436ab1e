import java.util.ArrayList;
import java.util.List;

/** Small immutable objects and short methods: a ray tracer with shadows and reflections. */
public class Rays {
    record Vector(double x, double y, double z) {
        Vector plus(Vector v) { return new Vector(x + v.x, y + v.y, z + v.z); }
        Vector minus(Vector v) { return new Vector(x - v.x, y - v.y, z - v.z); }
        Vector times(double k) { return new Vector(x * k, y * k, z * k); }
        double dot(Vector v) { return x * v.x + y * v.y + z * v.z; }
        Vector unit() { return times(1 / Math.sqrt(dot(this))); }
    }

    interface Shape {
        /** How far along the ray the shape is; not positive if the ray misses. */
        double distance(Vector origin, Vector direction);

        Vector normal(Vector point);
    }

    record Sphere(Vector centre, double radius) implements Shape {
        public double distance(Vector origin, Vector direction) {
            Vector toCentre = centre.minus(origin);
            double along = toCentre.dot(direction);
            double inside = radius * radius - toCentre.dot(toCentre) + along * along;
            return inside < 0 ? -1 : along - Math.sqrt(inside);
        }

        public Vector normal(Vector point) { return point.minus(centre).unit(); }
    }

    record Floor(double height) implements Shape {
        public double distance(Vector origin, Vector direction) { return (height - origin.y()) / direction.y(); }

        public Vector normal(Vector point) { return new Vector(0, 1, 0); }
    }

    record Hit(Shape shape, double distance) {}

    static final Vector LIGHT = new Vector(1, 2, -1).unit();
    final List<Shape> shapes = new ArrayList<>();

    Hit nearest(Vector origin, Vector direction) {
        Hit nearest = null;
        for (Shape shape : shapes) {
            double distance = shape.distance(origin, direction);
            if (distance > 1e-6 && (nearest == null || distance < nearest.distance())) nearest = new Hit(shape, distance);
        }
        return nearest;
    }

    double brightness(Vector origin, Vector direction, int bounces) {
        Hit hit = nearest(origin, direction);
        if (hit == null) return 0.2;
        Vector point = origin.plus(direction.times(hit.distance()));
        Vector normal = hit.shape().normal(point);
        double lit = nearest(point, LIGHT) == null ? Math.max(0, normal.dot(LIGHT)) : 0;
        if (bounces == 0) return lit;
        return 0.6 * lit + 0.4 * brightness(point, direction.minus(normal.times(2 * direction.dot(normal))), bounces - 1);
    }

    public static void main(String[] args) {
        Rays scene = new Rays();
        scene.shapes.add(new Floor(-1));
        for (int i = 0; i < 9; i++) scene.shapes.add(new Sphere(new Vector(i % 3 * 2 - 2, 0, 4 + i / 3 * 2), 0.8));
        int size = 600;
        long total = 0;
        for (int row = 0; row < size; row++) {
            for (int column = 0; column < size; column++) {
                Vector direction = new Vector((column + 0.5) / size - 0.5, 0.25 - (row + 0.5) / size, 1).unit();
                total += (int) (255 * scene.brightness(new Vector(0, 1.5, -1), direction, 3));
            }
        }
        System.out.println(total);
    }
}
