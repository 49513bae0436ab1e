import java.util.Random;

/** Floating point on fields: bodies moving under each other's gravity. */
public class Orbits {
    static final class Body {
        double x, y, z, vx, vy, vz, mass;
    }

    static void step(Body[] bodies, double dt) {
        for (int i = 0; i < bodies.length; i++) {
            Body a = bodies[i];
            for (int j = i + 1; j < bodies.length; j++) {
                Body b = bodies[j];
                double dx = a.x - b.x, dy = a.y - b.y, dz = a.z - b.z;
                double squared = dx * dx + dy * dy + dz * dz + 0.01;
                double pull = dt / (squared * Math.sqrt(squared));
                a.vx -= dx * b.mass * pull;
                a.vy -= dy * b.mass * pull;
                a.vz -= dz * b.mass * pull;
                b.vx += dx * a.mass * pull;
                b.vy += dy * a.mass * pull;
                b.vz += dz * a.mass * pull;
            }
        }
        for (Body body : bodies) {
            body.x += dt * body.vx;
            body.y += dt * body.vy;
            body.z += dt * body.vz;
        }
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        Body[] bodies = new Body[24];
        for (int i = 0; i < bodies.length; i++) {
            Body body = bodies[i] = new Body();
            body.x = random.nextDouble() * 10;
            body.y = random.nextDouble() * 10;
            body.z = random.nextDouble() * 10;
            body.mass = 0.5 + random.nextDouble();
        }
        for (int i = 0; i < 100_000; i++) step(bodies, 0.001);
        double energy = 0;
        for (Body b : bodies) energy += b.mass * (b.vx * b.vx + b.vy * b.vy + b.vz * b.vz) / 2;
        System.out.println(Math.round(energy * 1e6));
    }
}
