import java.awt.image.BufferedImage;
import java.beans.Introspector;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.StringReader;
import java.io.StringWriter;
import java.math.BigInteger;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.Signature;
import java.text.Collator;
import java.text.NumberFormat;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.logging.Logger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import javax.imageio.ImageIO;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.stream.StreamResult;
import javax.xml.transform.stream.StreamSource;

/** A tour of the JDK's modules: cryptography, serialization, XML, locales, files, images, logging and pools. */
public class Library {
    record Parcel(List<String> contents, Supplier<String> label) implements Serializable {}

    static void cryptography() throws Exception {
        byte[] text = "attack at dawn".repeat(100).getBytes();
        for (String digest : List.of("MD5", "SHA-1", "SHA-256", "SHA-512", "SHA3-256")) {
            System.out.println(HexFormat.of().formatHex(MessageDigest.getInstance(digest).digest(text)));
        }
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(new byte[16], "AES"), new GCMParameterSpec(128, new byte[12]));
        System.out.println(Arrays.hashCode(cipher.doFinal(text)));
        KeyPair keys = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
        Signature signature = Signature.getInstance("Ed25519");
        signature.initSign(keys.getPrivate());
        signature.update(text);
        byte[] signed = signature.sign();
        signature.initVerify(keys.getPublic());
        signature.update(text);
        System.out.println(signature.verify(signed) + " " + BigInteger.ONE.shiftLeft(300).nextProbablePrime().pow(40).sqrt().hashCode());
    }

    static void serialization() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(new Parcel(Arrays.asList("a", null), (Supplier<String> & Serializable) () -> "fragile"));
        }
        Parcel parcel = (Parcel) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        System.out.println(parcel.contents + " " + parcel.label.get() + " " + Introspector.getBeanInfo(Thread.class).getPropertyDescriptors().length);
    }

    static void text() throws Exception {
        StringWriter out = new StringWriter();
        TransformerFactory.newDefaultInstance().newTransformer(new StreamSource(new StringReader("""
            <x:stylesheet version="1.0" xmlns:x="http://www.w3.org/1999/XSL/Transform">
              <x:template match="/"><sum><x:value-of select="sum(//n)"/></sum></x:template>
            </x:stylesheet>"""))).transform(new StreamSource(new StringReader("<a><n>1</n><n>41</n></a>")), new StreamResult(out));
        System.out.println(out);
        ZonedDateTime time = ZonedDateTime.of(2020, 3, 29, 0, 30, 0, 0, ZoneId.of("Europe/Paris")).plusHours(2);
        System.out.println(DateTimeFormatter.ofPattern("EEEE d MMMM HH:mm z", Locale.GERMANY).format(time)
            + " " + NumberFormat.getCurrencyInstance(Locale.JAPAN).format(1234567)
            + " " + Stream.of("zoo", "\u00c9cole", "eau").sorted(Collator.getInstance(Locale.FRANCE)).toList()
            + " " + "\u65e5\u672c\u8a9e".getBytes(Charset.forName("Shift_JIS")).length);
    }

    static void files() throws Exception {
        Path folder = Files.createTempDirectory("library"), zip = folder.resolve("pictures.zip");
        BufferedImage picture = new BufferedImage(40, 40, BufferedImage.TYPE_INT_RGB);
        for (int i = 0; i < 40; i++) picture.setRGB(i, i, i * 0x030405);
        try (FileSystem archive = FileSystems.newFileSystem(zip, Map.of("create", "true"))) {
            try (var out = Files.newOutputStream(archive.getPath("line.png"))) {
                ImageIO.write(picture, "png", out);
            }
            System.out.println(ImageIO.read(Files.newInputStream(archive.getPath("line.png"))).getRGB(9, 9));
        }
        try (FileChannel channel = FileChannel.open(zip, StandardOpenOption.DELETE_ON_CLOSE)) {
            System.out.println(channel.map(FileChannel.MapMode.READ_ONLY, 0, 4).getInt());
        }
        Files.delete(folder);
    }

    static void concurrency() {
        Logger logger = Logger.getAnonymousLogger();
        logger.setFilter(entry -> {
            System.out.println(entry.getSourceMethodName() + ": " + entry.getMessage());
            return false;
        });
        logger.info(CompletableFuture.supplyAsync(() -> LongStream.range(0, 300_000).parallel().boxed().sorted().reduce(0L, Long::sum))
            .thenCombine(new CompletableFuture<>().completeOnTimeout("late", 10, TimeUnit.MILLISECONDS), (sum, word) -> sum + " " + word).join());
    }

    public static void main(String[] args) throws Exception {
        cryptography();
        serialization();
        text();
        files();
        concurrency();
    }
}
