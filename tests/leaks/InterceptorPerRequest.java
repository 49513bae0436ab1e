import java.util.function.*;

/** A shared client gets one more interceptor wrapped round it for each request. */
public class InterceptorPerRequest {
    static final boolean FIXED = Boolean.getBoolean("fixed");
    static volatile Object scratch;

    static Function<String, String> client = request -> request;

    static void authorize(int user) {
        String token = "Bearer " + "t".repeat(300) + user;
        Function<String, String> inner = FIXED ? request -> request : client;
        client = user % 2 == 0 ? inner.andThen(request -> request + token) : inner.compose(request -> token + request);
    }

    public static void main(String[] args) {
        for (int user = 0; user < 10_000; user++) {
            authorize(user);
            scratch = new byte[4000];
        }
    }
}
