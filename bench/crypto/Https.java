import com.sun.net.httpserver.*;
import java.io.*;
import java.net.*;
import java.security.*;
import java.security.cert.X509Certificate;
import java.util.Random;
import java.util.zip.CRC32;
import javax.net.ssl.*;
import sun.security.tools.keytool.CertAndKeyGen;
import sun.security.x509.X500Name;

// options: --add-exports=java.base/sun.security.tools.keytool=ALL-UNNAMED --add-exports=java.base/sun.security.x509=ALL-UNNAMED
/** Sends 100 MB from an HttpsServer to a client in the same process, over the loopback interface. */
public class Https {
    static SSLContext selfSigned() throws Exception {
        CertAndKeyGen generator = new CertAndKeyGen("EC", "SHA256withECDSA");
        generator.generate(256);
        KeyStore store = KeyStore.getInstance("JKS");
        char[] password = "unused".toCharArray();
        store.load(null, null);
        store.setKeyEntry("own", generator.getPrivateKey(), password,
                new X509Certificate[] {generator.getSelfCertificate(new X500Name("CN=localhost"), 3600)});
        KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
        keys.init(store, password);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("SunX509");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    public static void main(String[] args) throws Exception {
        SSLContext context = selfSigned();
        byte[] megabyte = new byte[1 << 20];
        new Random(1).nextBytes(megabyte);
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(context));
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(200, 100L << 20);
            try (OutputStream out = exchange.getResponseBody()) {
                for (int i = 0; i < 100; i++) out.write(megabyte);
            }
        });
        server.start();
        var connection = (HttpsURLConnection) URI.create("https://localhost:" + server.getAddress().getPort()).toURL().openConnection(Proxy.NO_PROXY);
        connection.setSSLSocketFactory(context.getSocketFactory());
        CRC32 sum = new CRC32();
        byte[] buffer = new byte[1 << 16];
        try (InputStream in = connection.getInputStream()) {
            for (int count; (count = in.read(buffer)) > 0;) sum.update(buffer, 0, count);
        }
        System.out.println(sum.getValue());
        System.exit(0);
    }
}
