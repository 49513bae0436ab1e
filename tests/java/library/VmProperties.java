// Options cannot change what the VM says that it is.
// options: -Djava.vm.specification.version=8
public class VmProperties {
    public static void main(String[] args) {
        System.out.println(System.getProperty("java.vm.specification.version").equals("" + Runtime.version().feature())); // prints: true
    }
}
