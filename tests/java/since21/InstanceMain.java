// since: 21
// options: --enable-preview
public class InstanceMain {
    final String greeting = "from an instance";

    void main() {
        System.out.println(greeting); // prints: from an instance
    }
}
