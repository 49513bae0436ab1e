import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The class library at large: formatting, regular expressions, dates, decimals, sorted maps and exceptions. */
public class Logs {
    static final Pattern LINE = Pattern.compile("(\\S+) \\[(INFO|WARN)\\] user=(\\w+) paid (\\S+) for .*");

    public static void main(String[] args) {
        Random random = new Random(8);
        Map<String, BigDecimal> byMonth = new TreeMap<>();
        int damaged = 0;
        for (int batch = 0; batch < 40; batch++) {
            List<String> lines = new ArrayList<>();
            for (int i = 0; i < 1_000; i++) {
                String amount = random.nextInt(25) == 0 ? "n/a" : random.nextInt(500) + "." + random.nextInt(10);
                lines.add(String.format("%s [%s] user=u%04d paid %s for order %x", LocalDate.ofEpochDay(19_000 + random.nextInt(365)),
                    i % 7 == 0 ? "WARN" : "INFO", random.nextInt(300), amount, random.nextInt()));
            }
            for (String line : lines) {
                Matcher matcher = LINE.matcher(line);
                if (!matcher.matches()) throw new IllegalStateException(line);
                try {
                    LocalDate date = LocalDate.parse(matcher.group(1));
                    byMonth.merge(date.getMonth() + "/" + matcher.group(2), new BigDecimal(matcher.group(4)), BigDecimal::add);
                } catch (NumberFormatException e) {
                    damaged++;
                }
            }
        }
        System.out.println(byMonth + " " + damaged);
    }
}
