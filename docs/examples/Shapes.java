/** One call site that meets four classes, the rare ones first. */
public class Shapes {
    interface Shape { double area(); }
    record Circle(double radius) implements Shape { public double area() { return Math.PI * radius * radius; } }
    record Square(double side) implements Shape { public double area() { return side * side; } }
    record Line() implements Shape { public double area() { return 0; } }
    record Dot() implements Shape { public double area() { return 0; } }

    static Shape make(int n) {
        return n < 1 ? new Dot() : n < 5 ? new Line() : n < 20 ? new Square(n) : new Circle(n);
    }

    public static void main(String[] args) {
        double total = 0;
        for (int i = 0; i < 1_000_000; i++) total += make(i % 100).area();
        System.out.println((long) total);
    }
}
