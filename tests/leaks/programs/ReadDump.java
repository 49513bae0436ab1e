import java.io.File;
import org.graalvm.visualvm.lib.jfluid.heap.Heap;
import org.graalvm.visualvm.lib.jfluid.heap.HeapFactory;
import org.graalvm.visualvm.lib.jfluid.heap.Instance;
import org.graalvm.visualvm.lib.jfluid.heap.JavaFrameGCRoot;
import org.graalvm.visualvm.lib.jfluid.heap.ObjectArrayInstance;
import org.graalvm.visualvm.lib.jfluid.heap.PrimitiveArrayInstance;

/** Prints what VisualVM's library finds in a heap dump of UntilFull. */
public class ReadDump {
    public static void main(String[] args) throws Exception {
        Heap heap = HeapFactory.createHeap(new File(args[0]));
        Instance batch = heap.getJavaClassByName("UntilFull$Batch").getInstances().get(0);
        Instance rows = (Instance) batch.getValueOfField("rows");
        ObjectArrayInstance array = (ObjectArrayInstance) rows.getValueOfField("elementData");
        Instance row = array.getValues().get(0);
        JavaFrameGCRoot root = (JavaFrameGCRoot) heap.getGCRoots(batch).iterator().next();
        System.out.println("rows " + rows.getValueOfField("size"));
        System.out.println("row " + row.getJavaClass().getName() + " " + ((PrimitiveArrayInstance) row).getLength());
        System.out.println("sizes " + batch.getSize() + " " + rows.getSize() + " " + row.getSize() + " "
            + (array.getSize() - (4L * array.getLength() + 7 & -8)));
        System.out.println("top " + root.getThreadGCRoot().getStackTrace()[0]);
        System.out.println("retained MB " + (array.getRetainedSize() >> 20));
        System.out.println("held by " + root.getThreadGCRoot().getStackTrace()[root.getFrameNumber()]);
        System.out.println("static " + heap.getJavaClassByName("java.lang.Integer").getValueOfStaticField("MAX_VALUE"));
        System.out.println("property " + heap.getSystemProperties().getProperty("java.specification.version"));
    }
}
