import java.lang.reflect.Method;

/** Usage: Tenfold CLASS. Runs a program's main ten times in this one process. */
public class Tenfold {
    public static void main(String[] args) throws Exception {
        Method main = Class.forName(args[0]).getMethod("main", String[].class);
        for (int round = 0; round < 10; round++) main.invoke(null, (Object) new String[0]);
    }
}
