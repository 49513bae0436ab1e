import java.io.*;
import java.net.*;
import java.util.*;

/** No leak: connections on the loopback address come and go, each with a thread, and ten are open at a time. */
public class EchoConnections {
    static void echo(Socket socket) {
        try (socket) {
            socket.getInputStream().transferTo(socket.getOutputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void main(String[] args) throws IOException {
        Deque<Socket> open = new ArrayDeque<>();
        try (ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            for (int i = 0; i < 800; i++) {
                Socket client = new Socket(server.getInetAddress(), server.getLocalPort()), peer = server.accept();
                Thread thread = new Thread(() -> echo(peer));
                thread.setDaemon(true);
                thread.start();
                client.getOutputStream().write(i);
                client.getInputStream().read();
                open.add(client);
                if (open.size() > 10) open.remove().close();
            }
        }
    }
}
