// Prints which of JaCoCo's probes were hit.
// helper: builds_app.sh gives it a file
// jars: org.jacoco.core
import java.io.File;
import java.util.Arrays;
import org.jacoco.core.tools.ExecFileLoader;

public class Coverage {
    public static void main(String[] args) throws Exception {
        ExecFileLoader loader = new ExecFileLoader();
        loader.load(new File(args[0]));
        loader.getExecutionDataStore().accept(data -> System.out.println(data.getName() + " " + Arrays.toString(data.getProbes())));
    }
}
