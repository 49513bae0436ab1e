// jars: js
import org.mozilla.javascript.Context;

/** Runs a script in Rhino, first compiled to classes and then in Rhino's own interpreter. */
public class Rhino {
    static final String SCRIPT = """
        function Account(id) { this.id = id; this.history = []; }
        Account.prototype.pay = function (amount) { this.history.push(amount); };
        Account.prototype.total = function () { return this.history.reduce(function (a, b) { return a + b; }, 0); };
        function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

        var seed = 1, accounts = {}, failures = 0;
        function random(n) { return (seed = seed * 16807 % 2147483647) % n; }
        for (var i = 0; i < 8000; i++) {
          var id = 'a' + random(300);
          (accounts[id] || (accounts[id] = new Account(id))).pay(random(1000));
          try { if (i % 100 == 0) null.x; } catch (e) { failures++; }
        }
        var ranked = Object.keys(accounts).map(function (id) { return {id: id, total: accounts[id].total()}; })
          .sort(function (a, b) { return b.total - a.total || (a.id < b.id ? -1 : 1); });
        var text = JSON.stringify(ranked).replace(/"id":"a(\\d+)"/g, '"id":$1');
        var list = new java.util.ArrayList();
        JSON.parse(text).slice(0, 3).forEach(function (row) { list.add(row.id + '=' + row.total); });
        [list, failures, text.length, fib(21)].join(' ');
        """;

    public static void main(String[] args) {
        for (int level : new int[] {9, -1, 9, -1}) {
            try (Context context = Context.enter()) {
                context.setOptimizationLevel(level);
                System.out.println(context.evaluateString(context.initStandardObjects(), SCRIPT, "script.js", 1, null));
            }
        }
    }
}
