// jars: junit4 hamcrest
import static org.junit.Assert.assertEquals;
import static org.junit.Assume.assumeTrue;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestName;
import org.junit.runner.JUnitCore;
import org.junit.runner.Result;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** Runs parameterised JUnit 4 tests, of which some fail, throw or are skipped. */
@RunWith(Parameterized.class)
public class JUnit {
    @Parameterized.Parameters(name = "n={0}")
    public static List<Integer> numbers() { return IntStream.range(0, 1_500).boxed().toList(); }

    @Parameterized.Parameter public int number;
    @Rule public TestName name = new TestName();
    String text;

    @Before
    public void format() { text = Integer.toString(number, 7); }

    @Test
    public void parsesBack() { assertEquals(number, Integer.parseInt(text, 7)); }

    @Test(expected = NumberFormatException.class)
    public void refusesNames() { Integer.parseInt(name.getMethodName()); }

    @Test
    public void failsNowAndThen() {
        assumeTrue(number % 2 == 0);
        assertEquals(1, Integer.signum(number % 500));
    }

    public static void main(String[] args) {
        Result result = JUnitCore.runClasses(JUnit.class);
        System.out.println(result.getRunCount() + " run, " + result.getAssumptionFailureCount() + " skipped");
        result.getFailures().forEach(failure -> System.out.println(failure + " " + failure.getException().getStackTrace()[4]));
    }
}
