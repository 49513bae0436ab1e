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
sleep 0.1
tool jstat -gc "$pid"
awk 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
  { exit !($at["FGC"] == 2 && $at["S0C"] + $at["EC"] == 4096 && $at["OU"] > 100 && $at["OU"] <= $at["OC"]) }' out || fail "$(< out)"
tool jstat -gcutil "$pid"
expect_match out ' 2 +0\.[0-9]+ '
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
        var url = new JMXServiceURL("service:jmx:rmi:///jndi/rmi://127.0.0.1:9010/jmxrmi");
        try (JMXConnector link = JMXConnectorFactory.connect(url)) {
            MBeanServerConnection beans = link.getMBeanServerConnection();
            System.out.println(beans.getAttribute(new ObjectName("java.lang:type=Runtime"), "VmName"));
            System.out.println(beans.invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"), "vmVersion", null, null));
        }
    }
}
END
compile Client.java
# The JDK's agent also listens for local clients, on every interface. So it gets a network that has only loopback, and
# is not tried where the kernel gives users none.
unshare -rn true 2> /dev/null || exit 0
jmx=-Dcom.sun.management.jmxremote
expect_status 0 unshare -rn sh -c '/bin/ip link set lo up && exec "$@"' - "$TENURE" $jmx.host=127.0.0.1 $jmx.port=9010 \
  $jmx.authenticate=false $jmx.ssl=false -Djava.rmi.server.hostname=127.0.0.1 Client
expect_match out '^Tenure'
expect_match out '^JDK [0-9]+'
