/** A home-made list is reachable from both ends: the old half from one field and the new half from another. */
public class DoublyLinked {
    static final class Frame {
        Frame older, newer;
        int[] pixels;
    }

    static final class Film {
        Frame first, last;

        void shoot() {
            Frame frame = new Frame();
            frame.pixels = new int[200];
            frame.older = last;
            if (last == null) first = frame; else last.newer = frame;
            last = frame;
        }
    }

    static final Film FILM = new Film();

    public static void main(String[] args) {
        long work = 0;
        for (int i = 0; i < 10_000; i++) {
            FILM.shoot();
            work += new byte[8000].length;
        }
    }
}
