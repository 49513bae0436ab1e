import java.math.BigInteger;
import java.security.*;
import java.util.*;
import java.util.zip.Adler32;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

// each: MD5 SHA-1 SHA-256 SHA-512 SHA3-256 AES-GCM ChaCha20 Base64 Adler32 modPow P-256
/** Puts 200 MB through an algorithm, 64 KB at a time; or does 200 operations with a key. */
public class Bulk {
    interface Step { byte[] run(byte[] input, int round) throws Exception; }

    static Step cipher(String transformation, String keyType) throws Exception {
        Cipher cipher = Cipher.getInstance(transformation);
        SecretKeySpec key = new SecretKeySpec(new byte[32], keyType);
        return (input, round) -> {
            byte[] nonce = String.format("%012d", round).getBytes();
            cipher.init(Cipher.ENCRYPT_MODE, key, keyType.equals("AES") ? new GCMParameterSpec(128, nonce) : new ChaCha20ParameterSpec(nonce, 0));
            return cipher.doFinal(input);
        };
    }

    static Step signAndVerify() throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(256);
        KeyPair keys = generator.generateKeyPair();
        Signature signature = Signature.getInstance("SHA256withECDSA");
        return (input, round) -> {
            signature.initSign(keys.getPrivate());
            signature.update((byte) round);
            byte[] signed = signature.sign();
            signature.initVerify(keys.getPublic());
            signature.update((byte) round);
            return new byte[] {(byte) (signature.verify(signed) ? 1 : 0)};
        };
    }

    static Step stepOf(String name) throws Exception {
        BigInteger modulus = new BigInteger(2048, new Random(2)).setBit(0).setBit(2047);
        Adler32 adler = new Adler32();
        switch (name) {
        case "AES-GCM": return cipher("AES/GCM/NoPadding", "AES");
        case "ChaCha20": return cipher(name, name);
        case "Base64": return (input, round) -> Base64.getDecoder().decode(Base64.getEncoder().encode(input));
        case "Adler32": return (input, round) -> { adler.update(input); return new byte[] {(byte) adler.getValue()}; };
        case "modPow": return (input, round) -> BigInteger.valueOf(round + 2).modPow(modulus.shiftRight(1), modulus).toByteArray();
        case "P-256": return signAndVerify();
        default:
            MessageDigest digest = MessageDigest.getInstance(name);
            return (input, round) -> digest.digest(input);
        }
    }

    public static void main(String[] args) throws Exception {
        Step step = stepOf(args[0]);
        byte[] input = new byte[1 << 16];
        new Random(1).nextBytes(input);
        long sum = 0;
        for (int round = 0, rounds = args[0].equals("modPow") || args[0].equals("P-256") ? 200 : 3200; round < rounds; round++) {
            input[round] ^= 1;
            byte[] output = step.run(input, round);
            sum = 31 * sum + output[output.length - 1];
        }
        System.out.println(sum);
    }
}
