import java.util.LinkedList;
import java.util.List;

/** Only a local variable of main holds the history, so it is gone by the time the VM exits. */
public class LocalInMain {
    static final class Editor {
        final List<char[]> undo = new LinkedList<>();

        void type() { undo.add(new char[500]); }

        int render() { return new char[4000].length; }
    }

    public static void main(String[] args) {
        Editor editor = new Editor();
        for (int key = 0; key < 10_000; key++) {
            editor.type();
            editor.render();
        }
    }
}
