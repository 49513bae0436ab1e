// jars: sqlite-jdbc
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.sqlite.Function;

/** The JNI library sqlite-jdbc: strings and blobs both ways, a function called back, and an error thrown from C. */
public class Sqlite {
    public static void main(String[] args) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:"); Statement sql = connection.createStatement()) {
            Function.create(connection, "backward", new Function() {
                @Override
                protected void xFunc() throws SQLException {
                    result(new StringBuilder(value_text(0)).reverse().toString());
                }
            });
            sql.execute("create table notes (id integer primary key, title text, body blob)");
            try (PreparedStatement insert = connection.prepareStatement("insert into notes values (?, ?, ?)")) {
                for (int id = 0; id < 5_000; id++) {
                    insert.setInt(1, id);
                    insert.setString(2, "n\u00f6te \ud83d\ude00 " + id);
                    insert.setBytes(3, new byte[id % 700 + 1]);
                    insert.executeUpdate();
                }
            }
            try (ResultSet rows = sql.executeQuery("select backward(title), body from notes order by 1 desc limit 3")) {
                while (rows.next()) System.out.println(rows.getString(1) + " " + rows.getBytes(2).length);
            }
            try {
                sql.execute("insert into notes values (1, '', null)");
            } catch (SQLException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
