// since: 21
public class AccessFlags {
    private interface Nested {}

    public static void main(String[] args) {
        System.out.println(AccessFlags.class.accessFlags()); // prints: [PUBLIC, SUPER]
        System.out.println(Nested.class.accessFlags()); // prints: [PRIVATE, STATIC, INTERFACE, ABSTRACT]
        System.out.println(int.class.accessFlags()); // prints: [PUBLIC, FINAL, ABSTRACT]
    }
}
