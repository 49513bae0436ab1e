// each: swing bursts sawtooth peak

/** Programs that change what they do as soon as the policy has learned it. */
public class Phases {
    record Link(Link next, long[] payload) {}

    static Object sink;

    static Link build(int megabytes) {
        Link list = null;
        for (int i = 0; i < megabytes << 13; i++) list = new Link(list, new long[11]);
        return list;
    }

    static void churn(int megabytes) {
        for (int i = 0; i < megabytes << 13; i++) sink = new long[14];
    }

    public static void main(String[] args) {
        Link[] kept = new Link[40];
        for (int round = 0; round < kept.length; round++)
            switch (args[0]) {
                case "swing" -> { // All survives, then nothing does.
                    kept[round % 4] = build(12);
                    churn(36);
                }
                case "bursts" -> { // The same, while the heap grows.
                    kept[round] = build(4);
                    churn(44);
                }
                case "sawtooth" -> build(round % 2 == 0 ? 60 : 5);
                default -> { // One peak, and then only garbage.
                    if (round == 0) build(150);
                    churn(44);
                }
            }
        System.out.println(kept.length);
    }
}
