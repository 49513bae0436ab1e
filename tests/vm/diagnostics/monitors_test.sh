# The JDK's monitors see a Tenure process: jps, jcmd -l, jstat, and a JMX client.
. "$ROOT/tests/vm/diagnostics/scenes.sh"
tool() { "$JDK/bin/$1" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC "${@:2}" > out; }

start_waiting -Xmn4m -Xmx64m
file=/tmp/hsperfdata_$(id -un)/$pid
await test -s "$file"
[[ $(stat -c %a "$file") == 600 ]]
tool jps -lmv
expect_match out "^$pid Scenes wait .*-Xmn4m"
tool jcmd -l
expect_match out "^$pid Scenes wait"
tool jcmd "$pid" GC.run
has_collected() { tool jstat -gcutil "$pid" && grep -Eq ' 2 +[0-9]+\.[0-9]+ ' out; }
await has_collected
tool jstat -gc "$pid"
awk 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
  { exit !($at["FGC"] == 2 && $at["S0C"] + $at["EC"] == 4096 && $at["OU"] > 100 && $at["OU"] <= $at["OC"]) }' out || fail "$(< out)"
kill -TERM "$pid"
expect_status 143 wait "$pid"
[[ ! -e $file ]]

# A file that a killed process has left goes when the next one makes its own.
: > "$file"
start_waiting
await test ! -e "$file"
kill -TERM "$pid"

cat > Client.java << 'END'
import javax.management.*;
import javax.management.remote.*;

public class Client {
    public static void main(String[] args) throws Exception {
        var commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
        Object status = java.lang.management.ManagementFactory.getPlatformMBeanServer().invoke(commands, "managementagentStatus", null, null);
        var url = new JMXServiceURL(status.toString().replaceAll("(?s).*Type: remote.*?(service:jmx:\\S+).*", "$1"));
        try (JMXConnector link = JMXConnectorFactory.connect(url)) {
            MBeanServerConnection beans = link.getMBeanServerConnection();
            System.out.println(beans.getAttribute(new ObjectName("java.lang:type=Runtime"), "VmName"));
            System.out.println(beans.invoke(commands, "vmVersion", null, null));
        }
    }
}
END
compile Client.java
# The JDK's agent also listens for local clients, on every interface. So each socket is bound to loopback instead.
cat > loopback.c << 'END'
#include <netinet/in.h>
#include <sys/syscall.h>
#include <unistd.h>

int bind(int socket, const struct sockaddr *address, socklen_t length) {
  if (address->sa_family == AF_INET)
    ((struct sockaddr_in *)address)->sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  return syscall(SYS_bind, socket, address, length);
}
END
${CC%% -*} -shared -fPIC -o loopback.so loopback.c
jmx=-Dcom.sun.management.jmxremote
expect_status 0 env LD_PRELOAD="$PWD/loopback.so" ASAN_OPTIONS=verify_asan_link_order=0 "$TENURE" -Djava.net.preferIPv4Stack=true \
  $jmx.host=127.0.0.1 $jmx.port=0 $jmx.authenticate=false $jmx.ssl=false -Djava.rmi.server.hostname=127.0.0.1 Client
expect_match out '^Tenure'
expect_match out '^JDK [0-9]+'
