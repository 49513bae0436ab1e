# The incubating Vector API runs, on its Java implementation.
cat > Lanes.java <<'JAVA'
import jdk.incubator.vector.*;
public class Lanes {
    public static void main(String[] args) {
        System.out.println(IntVector.broadcast(IntVector.SPECIES_256, 3).mul(2).reduceLanes(VectorOperators.ADD));
    }
}
JAVA
compile --add-modules jdk.incubator.vector Lanes.java
expect_status 0 "$TENURE" --add-modules jdk.incubator.vector Lanes
expect_match out '^48$'
