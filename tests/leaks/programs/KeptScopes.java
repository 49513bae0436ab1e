import java.util.HashMap;
import java.util.Map;
import org.mozilla.javascript.Context;
import org.mozilla.javascript.Script;
import org.mozilla.javascript.Scriptable;

/** Runs a Rhino script for each request. With the argument `leak`, it keeps every request's scope. */
public class KeptScopes {
    static final Map<Integer, Scriptable> SCOPES = new HashMap<>();
    static Scriptable shared;

    static Scriptable serve(Context context, Script script) {
        Scriptable scope = context.newObject(shared);
        scope.setPrototype(shared);
        scope.setParentScope(null);
        script.exec(context, scope);
        return scope;
    }

    public static void main(String[] args) {
        Context context = Context.enter();
        context.setOptimizationLevel(-1);
        shared = context.initStandardObjects();
        Script script = context.compileString(
            "var rows = []; for (var i = 0; i < 20; i++) rows.push({id: i, name: 'row ' + i}); JSON.stringify(rows);",
            "page", 1, null);
        for (int request = 0; request < 1_500; request++) SCOPES.put(args.length > 0 ? request : 0, serve(context, script));
    }
}
