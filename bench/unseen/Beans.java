import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;

/** Copies and describes objects by reflection, through a proxy and through method handles kept in a map. */
public class Beans {
    public interface Named { String getName(); int getAge(); }

    public static class Person implements Named {
        private String name = "nobody";
        private int age;
        private double score;
        private long[] history = new long[3];
        public String getName() { return name; }
        public int getAge() { return age; }
        public double getScore() { return score; }
        public void setAge(int age) { this.age = age; }
    }

    static <T> T copy(T from, Constructor<T> constructor, Field[] fields) throws Exception {
        T to = constructor.newInstance();
        for (Field field : fields) field.set(to, field.get(from));
        return to;
    }

    public static void main(String[] args) throws Throwable {
        Field[] fields = Person.class.getDeclaredFields();
        AccessibleObject.setAccessible(fields, true);
        Constructor<Person> constructor = Person.class.getConstructor();
        Map<String, MethodHandle> getters = new HashMap<>();
        for (String name : List.of("getName", "getAge", "getScore")) getters.put(name, MethodHandles.lookup().unreflect(Person.class.getMethod(name)));
        Person[] current = {new Person()};
        Named proxy = (Named) Proxy.newProxyInstance(Beans.class.getClassLoader(), new Class<?>[] {Named.class},
                (self, method, arguments) -> method.invoke(current[0], arguments));
        long sum = 0;
        for (int i = 0; i < 400_000; i++) {
            current[0] = copy(current[0], constructor, fields);
            Person.class.getMethod("setAge", int.class).invoke(current[0], i % 90);
            sum += proxy.getAge() + proxy.getName().length();
            for (MethodHandle getter : getters.values()) sum += ((Object) getter.invoke(current[0])).hashCode() & 7;
            sum += Array.getLength(Array.newInstance(Person.class, i & 3));
        }
        System.out.println(sum);
    }
}
