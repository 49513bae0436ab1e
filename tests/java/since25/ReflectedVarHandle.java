// since: 25
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.InvocationTargetException;

public class ReflectedVarHandle {
    public static void main(String[] args) throws Exception {
        try {
            VarHandle.class.getMethod("get", Object[].class)
                .invoke(MethodHandles.arrayElementVarHandle(int[].class), (Object) new Object[0]);
        } catch (InvocationTargetException e) {
            System.out.println(e.getCause().getClass().getSimpleName()); // prints: UnsupportedOperationException
        }
    }
}
