import java.io.File;
import org.graalvm.visualvm.lib.jfluid.heap.HeapFactory;
import org.graalvm.visualvm.lib.jfluid.heap.Instance;

/** Has VisualVM's library name the objects that retain most in a heap dump. */
public class Biggest {
    public static void main(String[] args) throws Exception {
        for (Instance object : HeapFactory.createHeap(new File(args[0])).getBiggestObjectsByRetainedSize(10))
            System.out.println(object.getJavaClass().getName() + " " + object.getRetainedSize());
    }
}
