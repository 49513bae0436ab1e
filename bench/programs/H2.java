// jars: h2
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;

/** Fills, joins, updates and rolls back tables of an H2 database in memory. */
public class H2 {
    public static void main(String[] args) throws SQLException {
        exercise("jdbc:h2:mem:shop");
    }

    /** Plain SQL, so that it serves for any database. */
    static void exercise(String url) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url); Statement sql = connection.createStatement()) {
            connection.setAutoCommit(false);
            sql.execute("create table customers (id int primary key, name varchar(40), town int)");
            sql.execute("create table orders (id int primary key, customer int references customers(id), cents bigint)");
            sql.execute("create index by_customer on orders(customer)");
            Random random = new Random(1);
            try (PreparedStatement customer = connection.prepareStatement("insert into customers values (?, ?, ?)");
                 PreparedStatement order = connection.prepareStatement("insert into orders values (?, ?, ?)")) {
                for (int id = 0; id < 500; id++) insert(customer, id, "Customer " + id, random.nextInt(20));
                for (int id = 0; id < 6_000; id++) insert(order, id, random.nextInt(500), random.nextInt(10_000));
            }
            connection.commit();
            for (int round = 0; round < 4; round++) {
                sql.executeUpdate("update orders set cents = cents + 7 where customer % 10 = " + round);
                if (round % 2 == 0) connection.commit();
                else connection.rollback();
                try (ResultSet rows = sql.executeQuery("select town, count(*), sum(cents), max(name) from orders join customers"
                        + " on customer = customers.id where name like '%" + round + "%' group by town order by 3 desc limit 3")) {
                    while (rows.next()) System.out.println(rows.getInt(1) + " " + rows.getInt(2) + " " + rows.getLong(3) + " " + rows.getString(4));
                }
            }
            try {
                sql.execute("insert into customers values (1, 'Again', 0)");
            } catch (SQLException e) {
                System.out.println("duplicate refused");
            }
        }
    }

    static void insert(PreparedStatement statement, Object... values) throws SQLException {
        for (int i = 0; i < values.length; i++) statement.setObject(i + 1, values[i]);
        statement.executeUpdate();
    }
}
