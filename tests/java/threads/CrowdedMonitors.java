// skip: tsan (it takes minutes there, with 600 threads)
/** More monitors than the VM has queues, each passed between two threads while collections move them. */
public class CrowdedMonitors {
    static final int PAIRS = 300, TURNS = 20;

    int turn;

    synchronized void play(int parity) {
        try {
            for (int i = 0; i < TURNS; i++) {
                while (turn % 2 != parity) wait(i % 3); // Timeouts race with notifications.
                turn += new int[100].length / 100;
                notify();
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws Exception {
        CrowdedMonitors[] games = new CrowdedMonitors[PAIRS];
        Thread[] players = new Thread[2 * PAIRS];
        for (int i = 0; i < players.length; i++) {
            int parity = i / PAIRS;
            CrowdedMonitors game = parity == 0 ? games[i] = new CrowdedMonitors() : games[i - PAIRS];
            players[i] = new Thread(() -> game.play(parity));
            players[i].start();
            if (i % 200 == 0) System.gc();
        }
        for (Thread player : players) player.join();
        int turns = 0;
        for (CrowdedMonitors game : games) turns += game.turn;
        System.out.println(turns); // prints: 12000
    }
}
