// One site meets two classes of one simple name and null, in a method that has an overload.
public class Twins {
  static boolean isSet(Object date) {
    return (java.util.Date) date != null;
  }

  static boolean isSet(String text) {
    return text.length() > 0;
  }

  public static void main(String[] arguments) {
    Object[] dates = {new java.util.Date(0), new java.sql.Date(0), null, null};
    for (int i = 0; i < 1000; i++) isSet(isSet(dates[i % 4]) ? "yes" : "");
  }
}
