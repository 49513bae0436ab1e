/** A framework looks for a helper class for every form it is given, and the loader keeps a lock for each name. */
public class MissingClassNames {
    static final boolean FIXED = Boolean.getBoolean("fixed");
    static volatile Object scratch;

    public static void main(String[] args) {
        for (int i = 0; i < 15_000; i++) {
            try {
                Class.forName("com.example.forms.generated.Form" + (FIXED ? 0 : i) + "BeanInfo");
            } catch (ClassNotFoundException e) {
                scratch = new byte[1000];
            }
        }
    }
}
