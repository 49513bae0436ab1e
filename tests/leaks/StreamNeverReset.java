import java.io.*;

/** An ObjectOutputStream remembers every object that it has written until it is reset. */
public class StreamNeverReset {
    static final boolean FIXED = Boolean.getBoolean("fixed");
    static volatile Object scratch;

    static final class Message implements Serializable {
        final int[] payload = new int[200];
    }

    static final class Link {
        final ObjectOutputStream out = new ObjectOutputStream(OutputStream.nullOutputStream());

        Link() throws IOException {}

        void send() throws IOException {
            out.writeObject(new Message());
            if (FIXED) out.reset();
            scratch = new byte[3000];
        }
    }

    static Link link;

    public static void main(String[] args) throws IOException {
        link = new Link();
        for (int i = 0; i < 12_000; i++) link.send();
    }
}
