import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

/** The JDK's HTTP server and client, talking over the loopback interface. */
public class Http {
    public static void main(String[] args) throws Exception {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
        ExecutorService workers = Executors.newFixedThreadPool(3);
        server.setExecutor(workers);
        server.createContext("/shout", exchange -> {
            byte[] reply = new String(exchange.getRequestBody().readAllBytes()).toUpperCase().getBytes();
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(reply);
            exchange.close();
        });
        server.start();

        URI root = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
        HttpClient client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
        IntStream.range(0, 12)
            .mapToObj(i -> HttpRequest.newBuilder(root.resolve("/shout")).POST(HttpRequest.BodyPublishers.ofString("hey ".repeat(1 << i))).build())
            .map(request -> client.sendAsync(request, HttpResponse.BodyHandlers.ofString())).toList()
            .forEach(reply -> System.out.println(reply.join().statusCode() + " " + reply.join().body().hashCode()));
        System.out.println(client.send(HttpRequest.newBuilder(root.resolve("/none")).build(), HttpResponse.BodyHandlers.discarding()).statusCode());
        server.stop(0);
        workers.shutdown();
    }
}
