// helper: checks_test.sh runs it
/** Makes the JNI mistake that its argument names, or with "careful" uses the same functions properly. */
public class Careless {
    static native void usePinAfterRelease(int[] array);
    static native int readElementsAfterRelease(int[] array);
    static native void keepChars(String string);
    static native int useKeptChars();
    static native void writePastPin(byte[] array, int beyond);
    static native void writePastKept(byte[] array);
    static native void writeBeforePin(byte[] array);
    static native void releaseTwice(int[] array);
    static native void releaseAnother(int[] array, int[] other, int way);
    static native void keepClass();
    static native void useKeptClass();
    static native void keepArgument(Object argument);
    static native Object returnKeptArgument(Object another);
    static native void passDeleted();
    static native void usePopped();
    static native void useDeletedGlobal(Object object);
    static native void deleteWeakTwice(Object object);
    static native void deleteLocalAsGlobal(Object object);
    static native void shareLocal(Object object);
    static native void shareEnvironment();
    static native void ignoreException();
    static native void useMissingClass();
    static native void callInCriticalRegion(int[] array);
    static native String careful(int[] array, int[] same, String string);
    static native void borrowMany(String string);
    static native void pin(int[] array);
    static native int addToPinned(int amount);
    static native void unpin(int[] array);

    static String join(long number, Object first, double fraction, Object second) {
        return number + " " + first + " " + fraction + " " + second;
    }

    static void beCareful() {
        int[] array = {1, 2, 3};
        System.out.println(careful(array, array, "text") + " " + java.util.Arrays.toString(array));
        borrowMany("text");
        pin(array);
        array[0] = 40;
        System.out.println(addToPinned(2) + " " + array[0]);
        unpin(array);
    }

    /** The JDK's own library tells of the damage from inside a critical region. */
    static void readDamagedImage() throws Exception {
        var out = new java.io.ByteArrayOutputStream();
        javax.imageio.ImageIO.write(new java.awt.image.BufferedImage(64, 64, 1), "jpg", out);
        byte[] bytes = out.toByteArray();
        java.util.Arrays.fill(bytes, 30, 200, (byte) -1);
        try {
            javax.imageio.ImageIO.read(new java.io.ByteArrayInputStream(bytes));
        } catch (javax.imageio.IIOException expected) {
        }
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("careless");
        switch (args[0]) {
            case "pin" -> usePinAfterRelease(new int[10]);
            case "elements" -> readElementsAfterRelease(new int[10]);
            case "chars" -> { keepChars("text"); useKeptChars(); }
            case "kept" -> writePastKept(new byte[10]);
            case "past" -> writePastPin(new byte[Integer.parseInt(args[1])], Integer.parseInt(args[2]));
            case "before" -> writeBeforePin(new byte[10]);
            case "twice" -> releaseTwice(new int[10]);
            case "another" -> releaseAnother(new int[10], new int[10], Integer.parseInt(args[1]));
            case "class" -> { keepClass(); for (int i = 0; i < 3_000; i++) careful(new int[3], new int[3], ""); useKeptClass(); }
            case "argument" -> { keepArgument("first"); returnKeptArgument("second"); }
            case "deleted" -> passDeleted();
            case "popped" -> usePopped();
            case "global" -> useDeletedGlobal("object");
            case "weak" -> deleteWeakTwice("object");
            case "kind" -> deleteLocalAsGlobal("object");
            case "foreign" -> shareLocal("object");
            case "environment" -> shareEnvironment();
            case "pending" -> { ignoreException(); ignoreException(); }
            case "missing" -> useMissingClass();
            case "critical" -> callInCriticalRegion(new int[10]);
            case "unreleased" -> pin(new int[10]);
            case "image" -> readDamagedImage();
            default -> beCareful();
        }
        System.out.println("survived");
    }
}
