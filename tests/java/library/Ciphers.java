// Ciphers, digests, Base64 and modPow give what HotSpot does, however their input is cut up.
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.spec.AlgorithmParameterSpec;
import java.util.*;
import java.util.zip.CRC32;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

public class Ciphers {
    static final Random random = new Random(1);
    static final CRC32 sum = new CRC32();

    static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    static String finish() {
        String text = Long.toHexString(sum.getValue());
        sum.reset();
        return text;
    }

    static int piece(int left) { return Math.min(left, random.nextInt(random.nextBoolean() ? 40 : 3000)); }

    static byte[] inPieces(Cipher cipher, byte[] input) throws Exception {
        ByteBuffer out = random.nextBoolean() ? ByteBuffer.allocate(input.length + 64) : ByteBuffer.allocateDirect(input.length + 64);
        for (int at = 0, length; at < input.length; at += length)
            cipher.update(ByteBuffer.wrap(input, at, length = piece(input.length - at)), out);
        cipher.doFinal(ByteBuffer.allocate(0), out);
        byte[] output = new byte[out.flip().remaining()];
        out.get(output);
        return output;
    }

    static AlgorithmParameterSpec parameters(String name, int round) {
        byte[] iv = bytes(16);
        if (round == 1) Arrays.fill(iv, 4, 16, (byte) -1); // The counter carries.
        if (name.contains("GCM")) return new GCMParameterSpec(128, iv, 0, round == 2 ? 16 : 12);
        if (name.equals("ChaCha20")) return new ChaCha20ParameterSpec(Arrays.copyOf(iv, 12), round == 1 ? -20 : round);
        return name.contains("ECB") ? null : new IvParameterSpec(iv, 0, name.startsWith("AES") ? 16 : 12);
    }

    static String cipher(String name) throws Exception {
        for (int round = 0; round < 6; round++) {
            boolean aes = name.startsWith("AES");
            SecretKeySpec key = new SecretKeySpec(bytes(aes ? 16 + round % 3 * 8 : 32), aes ? "AES" : "ChaCha20");
            AlgorithmParameterSpec parameters = parameters(name, round);
            Cipher forth = Cipher.getInstance(name), back = Cipher.getInstance(name);
            forth.init(Cipher.ENCRYPT_MODE, key, parameters);
            back.init(Cipher.DECRYPT_MODE, key, parameters);
            byte[] plain = bytes(random.nextInt(20_000)), secret = inPieces(forth, plain);
            sum.update(secret);
            byte[] shared = Arrays.copyOf(secret, secret.length + 32);
            int shift = aes ? round % 2 * 5 : 0, length = back.doFinal(shared, 0, secret.length, shared, shift);
            if (!Arrays.equals(plain, Arrays.copyOfRange(shared, shift, shift + length))) return "lost in round " + round;
        }
        return finish();
    }

    static String digest(String name) throws Exception {
        MessageDigest digest = MessageDigest.getInstance(name);
        for (int round = 0; round < 4; round++) {
            byte[] input = bytes(random.nextInt(20_000));
            for (int at = 0, length; at < input.length; at += length) digest.update(input, at, length = piece(input.length - at));
            sum.update(((MessageDigest) digest.clone()).digest());
        }
        return finish();
    }

    static String base64(Base64.Encoder encoder, Base64.Decoder decoder) {
        for (int length = 0; length < 300; length++) {
            byte[] plain = bytes(length), text = encoder.encode(plain);
            sum.update(text);
            if (!Arrays.equals(decoder.decode(text), plain)) return "lost at " + length;
            if (length > 0) text[random.nextInt(text.length)] = (byte) "=*\u00ff-/".charAt(length % 5);
            try {
                sum.update(decoder.decode(text));
            } catch (IllegalArgumentException | ArrayIndexOutOfBoundsException e) {
                sum.update(1);
            }
        }
        return finish();
    }

    static String powers() {
        for (int bits = 2; bits < 1300; bits += 31) {
            BigInteger top = BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE), any = new BigInteger(bits, random).setBit(0);
            for (BigInteger modulus : List.of(top, any))
                for (BigInteger base : List.of(modulus.subtract(BigInteger.ONE), new BigInteger(2 * bits, random)))
                    sum.update(base.modPow(new BigInteger(40, random), modulus).toByteArray());
        }
        return finish();
    }

    public static void main(String[] args) throws Exception {
        for (String name : List.of("MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512", "SHA-512/256", "SHA3-256"))
            System.out.println(name + " " + digest(name));
        for (String name : List.of("AES/ECB/PKCS5Padding", "AES/CBC/PKCS5Padding", "AES/CTR/NoPadding", "AES/CFB/NoPadding",
                "AES/GCM/NoPadding", "ChaCha20", "ChaCha20-Poly1305"))
            System.out.println(name + " " + cipher(name));
        System.out.println(base64(Base64.getEncoder(), Base64.getDecoder()) + " " + base64(Base64.getUrlEncoder(), Base64.getUrlDecoder())
                + " " + base64(Base64.getMimeEncoder(), Base64.getMimeDecoder()));
        System.out.println(powers());
    }
}
