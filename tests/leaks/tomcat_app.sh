# Debian's Tomcat, as its own Bootstrap starts it, is judged rightly when healthy and with each fault of Shop.java.
home=/usr/share/tomcat10
compile -cp /usr/share/java/tomcat10-servlet-api.jar "$ROOT"/tests/leaks/tomcat/*.java

# Makes the folder of a server that listens on a free port of the loopback address.
lay_out() {
  local app=$1/webapps/shop/WEB-INF
  mkdir -p "$1"/{conf,temp} "$app/classes"
  cp Shop.class "$app/classes"
  cat > "$app/web.xml" << END
<web-app><servlet><servlet-name>shop</servlet-name><servlet-class>Shop</servlet-class></servlet>
<servlet-mapping><servlet-name>shop</servlet-name><url-pattern>/</url-pattern></servlet-mapping></web-app>
END
  # Tomcat would renew its threads after a redeployment if it had its listener for that.
  echo '<Context><WatchedResource>WEB-INF/web.xml</WatchedResource></Context>' > "$1/conf/context.xml"
  cat > "$1/conf/server.xml" << END
<Server port="-1"><Service name="Catalina"><Connector address="127.0.0.1" port="0"/>
<Engine name="Catalina" defaultHost="localhost" backgroundProcessorDelay="1"><Host name="localhost" appBase="webapps"/></Engine>
</Service></Server>
END
  printf '%s\n' "common.loader=\"$home/lib/*.jar\"" 'tomcat.util.scan.StandardJarScanFilter.jarsToSkip=*.jar' \
    'tomcat.util.buf.StringCache.byte.enabled=true' > "$1/conf/catalina.properties"
}

# serve FAULT REQUESTS REDEPLOYMENTS: leaves the report in a folder of that name.
serve() {
  local base=$PWD/$1-$2-$3 port=
  lay_out "$base"
  touch "$base/log"
  "$TENURE" leaks --json "$base/report.json" -Xmx256m "-Dfault=$1" "-Dcatalina.base=$base" "-Dcatalina.home=$home" \
    --add-opens=java.base/java.lang=ALL-UNNAMED -cp "$home/bin/bootstrap.jar:$home/bin/tomcat-juli.jar" \
    org.apache.catalina.startup.Bootstrap start > "$base/report" 2> "$base/log" &
  local server=$!
  trap 'kill "$server" 2> /dev/null || true' EXIT
  until grep -q 'Server startup' "$base/log"; do
    kill -0 "$server"
    sleep 0.05
  done
  port=$(sed -n 's/.*Starting ProtocolHandler.*-\([0-9]*\)"\].*/\1/p' "$base/log")
  "$JDK/bin/java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC Customers "$port" "$2" "$3" "$base/webapps/shop/WEB-INF/web.xml" "$base/log"
  kill "$server"
  wait "$server" || true
  trap - EXIT
}

# judge FAULT REQUESTS REDEPLOYMENTS CONDITION
judge() {
  (serve "$1" "$2" "$3")
  jq -e "$4" "$1-$2-$3/report.json" > /dev/null || fail "$1, $2 requests, $3 redeployments: $(cat "$1-$2-$3/report")"
}

sessions='.verdict == "leak" and (.leaks[0].chain | index("org.apache.catalina.session.ManagerBase.sessions"))'
loaders='.verdict == "leak" and (.leaks[0] | .kind == "loaders" and .count == 8 and .loaders_in_use == 1)'
for requests in 2000 30000; do
  judge none "$requests" 0 '.verdict == "clean"'
  (($(wc -l < "none-$requests-0/report") <= 12))
  expect_no_match "none-$requests-0/report" suspect
  judge sessions "$requests" 0 "$sessions and .leaks[0].count >= $requests"
done
judge none 2000 8 '.verdict == "clean"' &
healthy=$!
judge thread 30000 8 "$loaders and any(.leaks[0].chains[].chain[0]; contains(\"price poller\"))" &
stray=$!
judge local 2000 8 "$loaders and any(.leaks[0].chains[].chain[]; . == \"java.lang.Thread.threadLocals\")"
wait "$healthy"
wait "$stray"
