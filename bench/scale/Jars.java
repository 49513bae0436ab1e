// each: 50 500
// input: jars
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;

/** Loads two classes from each of so many jars on the class path. Given a folder too, it writes those jars. */
public class Jars {
    static final int CLASSES_IN_A_JAR = 100;

    static void write(int count, Path folder) throws Exception {
        String template = Classes.template();
        for (int jar = 0; jar < count; jar++)
            try (var out = new JarOutputStream(Files.newOutputStream(folder.resolve(jar + ".jar")))) {
                for (int i = jar * CLASSES_IN_A_JAR; i < (jar + 1) * CLASSES_IN_A_JAR; i++) {
                    out.putNextEntry(new JarEntry(Classes.name(i) + ".class"));
                    out.write(Classes.file(template, i));
                }
            }
    }

    public static void main(String[] args) throws Exception {
        int count = Integer.parseInt(args[0]), result = 0;
        if (args.length > 1) {
            write(count, Path.of(args[1]));
            return;
        }
        for (int i = 0; i < count * CLASSES_IN_A_JAR; i += CLASSES_IN_A_JAR / 2) result = Classes.call(Class.forName(Classes.name(i)), result);
        System.out.println(result);
    }
}
