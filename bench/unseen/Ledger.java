import java.math.*;
import java.time.*;
import java.time.format.*;
import java.util.*;

/** Works out loan schedules in BigDecimal, with dates, and formats them. */
public class Ledger {
    public static void main(String[] args) {
        DateTimeFormatter format = DateTimeFormatter.ofPattern("uuuu-MM-dd");
        long hash = 0;
        for (int loan = 0; loan < 250; loan++) {
            BigDecimal balance = BigDecimal.valueOf(100_000 + 137 * loan), rate = new BigDecimal("0.00" + (31 + loan % 40));
            BigDecimal growth = BigDecimal.ONE.add(rate).pow(240, MathContext.DECIMAL128);
            BigDecimal payment = balance.multiply(rate).multiply(growth).divide(growth.subtract(BigDecimal.ONE), 2, RoundingMode.HALF_EVEN);
            LocalDate date = LocalDate.of(2020, 1, 31).plusDays(loan);
            for (int month = 0; month < 240; month++) {
                BigDecimal interest = balance.multiply(rate).setScale(2, RoundingMode.HALF_UP);
                balance = balance.add(interest).subtract(payment);
                String line = String.format(Locale.ROOT, "%s %3d %10s %s", date.plusMonths(month).format(format), month, interest, balance);
                hash = hash * 31 + line.hashCode() + LocalDate.parse(line.substring(0, 10), format).getDayOfWeek().getValue();
            }
        }
        System.out.println(hash);
    }
}
