// jars: jackson-databind jackson-core jackson-annotations
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Binds records, generics and polymorphic types to JSON and back with Jackson. */
public class Jackson {
    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes({@JsonSubTypes.Type(value = Card.class, name = "card"), @JsonSubTypes.Type(value = Cash.class, name = "cash")})
    public interface Payment {}

    public record Card(String number, int expires) implements Payment {}

    public record Cash(double amount) implements Payment {}

    public enum State { OPEN, PAID }

    public record Order(long id, State state, List<Payment> payments, Map<String, Integer> items) {}

    public static void main(String[] args) throws Exception {
        List<Order> orders = new ArrayList<>();
        for (int i = 0; i < 1_000; i++) {
            orders.add(new Order(i, State.values()[i % 2], List.of(new Card("4000-" + i, 2030), new Cash(i / 4.0)), Map.of("caf\u00e9 " + i, i)));
        }
        ObjectMapper mapper = new ObjectMapper();
        for (int round = 0; round < 12; round++) {
            byte[] json = mapper.writeValueAsBytes(orders);
            List<Order> read = mapper.readValue(json, new TypeReference<List<Order>>() {});
            System.out.println(json.length + " " + read.equals(orders) + " " + mapper.readTree(json).get(round).at("/payments/1"));
        }
    }
}
