// The VM reads the frames of doPrivileged, also once an agent has replaced their class.
// until: 21
// jars: asm
// options: -Djdk.attach.allowAttachSelf=true
import java.security.*;

@SuppressWarnings("removal")
public class PrivilegedAfterwards {
    public static void main(String[] args) throws Exception {
        var given = new AccessControlContext(new ProtectionDomain[] {new ProtectionDomain(null, new Permissions())});
        PrivilegedAction<AccessControlContext> action = AccessController::getContext;
        AccessControlContext first = AccessController.doPrivileged(action, given);
        Agent.get().retransformClasses(AccessController.class);
        int wrong = 0;
        for (int i = 0; i < 50_000; i++)
            if (!first.equals(AccessController.doPrivileged(action, given))) wrong++;
        System.out.println(wrong); // prints: 0
    }
}
