import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Queries an H2 table of fixed size. With the argument `leak`, it keeps every statement "to close it later". */
public class UnclosedStatements {
    static final class Repository {
        final List<PreparedStatement> toClose = new ArrayList<>();

        void query(Connection connection, int id, boolean leak) throws SQLException {
            PreparedStatement statement = connection.prepareStatement("select name from item where id >= " + id + " limit 20");
            ResultSet rows = statement.executeQuery();
            while (rows.next()) rows.getString(1);
            if (leak) toClose.add(statement); else statement.close();
        }
    }

    static final Repository REPOSITORY = new Repository();
    static Connection connection;

    public static void main(String[] args) throws SQLException {
        connection = DriverManager.getConnection("jdbc:h2:mem:");
        connection.createStatement().execute(
            "create table item(id int primary key, name varchar) as select x, 'item ' || x from system_range(1, 5000)");
        for (int id = 0; id < 4_000; id++) REPOSITORY.query(connection, id, args.length > 0);
    }
}
