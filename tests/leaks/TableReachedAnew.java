import java.util.*;

/** No leak: a table's rows are replaced at random, and at the very end a list becomes the shortest way to it. */
public class TableReachedAnew {
    record Table(byte[][] rows) {}
    record Schema(Table table) {}
    record Database(Schema schema) {}
    record Connection(Database database) {}

    static final Connection CONNECTION = new Connection(new Database(new Schema(new Table(new byte[4000][]))));
    static final List<Table> CHANGED = new ArrayList<>();
    static volatile byte[] scratch;

    static void update(int row) {
        scratch = new byte[8000];
        CONNECTION.database.schema.table.rows[row] = new byte[1000];
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        for (int i = 0; i < 16_000; i++) update(i < 4000 ? i : random.nextInt(4000));
        CHANGED.add(CONNECTION.database.schema.table);
    }
}
