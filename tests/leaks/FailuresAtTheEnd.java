// After a large load, only the last tenth of the requests meet failures, which are kept: little beside the table.
// It has the same "fixed" form.
public class FailuresAtTheEnd {
    public static void main(String[] args) { FailuresAfterLoad.run(90_000, 3); }
}
