# The manual's recipes: a project with JaCoCo and mocks, tested under the leak gate by Maven, by JUnit's console launcher
# and, if `gradle` is on the PATH, by Gradle; and Tomcat under its own script. Nothing uses a network beyond loopback.
cp -r "$ROOT/tests/apps/shop/." .
"$JDK/bin/jar" xf /usr/share/java/org.jacoco.agent.jar jacocoagent.jar
jars() { printf '/usr/share/java/%s.jar:' "$@"; }

coverage() {
  "$TENURE" -cp "$(jars org.jacoco.core)$BUILD/classes/$RELEASE/tests/apps" Coverage coverage.exec
  rm -rf coverage.exec
}

# gate BUILD...: the healthy project passes with the coverage that it has on `java`, and the leaking one fails.
gate() {
  expect_status 0 "$TENURE" leaks --fail-on-leak --html leaks.html -- "$@"
  expect_no_match out 'Corrupted'
  coverage | diff expected -
  LEAK=yes expect_status 1 "$TENURE" leaks --fail-on-leak -- "$@"
  expect_match out 'Till\.RECEIPTS'
  rm coverage.exec
}

cp -rs /usr/share/maven-repo repository
maven=(mvn --offline --batch-mode -Dmaven.repo.local=repository)
expect_status 0 "${maven[@]}" test
coverage > expected
expect_match expected '^shop/Till .*true.*false'
rm -r target
gate "${maven[@]}" test
expect_match out '^== org.apache.maven.surefire.booter.ForkedBooter ==$'
EARLY_LEAK=yes expect_status 2 "$TENURE" leaks --fail-on-leak -- "${maven[@]}" test
expect_match out 'Till\.RECEIPTS'
rm coverage.exec

gate "$JDK/bin/java" -javaagent:jacocoagent.jar=destfile=coverage.exec,includes=shop.Till -Dnet.bytebuddy.experimental=true \
  -cp "$(jars junit-platform-{console,launcher,engine,commons,reporting} junit-vintage-engine junit4 hamcrest opentest4j picocli \
    mockito-core byte-buddy byte-buddy-agent objenesis asm asm-commons)target/classes:target/test-classes" \
  org.junit.platform.console.ConsoleLauncher --select-class shop.TillTest

if command -v gradle > /dev/null; then
  GRADLE_USER_HOME=$PWD/gradle gate gradle --offline --no-daemon cleanTest test
fi

mkdir -p tomcat/{conf,logs,temp,webapps}
cat > tomcat/conf/server.xml << 'END'
<Server port="-1"><Service name="Catalina"><Engine name="Catalina" defaultHost="localhost"><Host name="localhost"/></Engine>
<Connector address="127.0.0.1" port="0"/></Service></Server>
END
set -m
CATALINA_BASE=$PWD/tomcat "$TENURE" leaks -- /usr/share/tomcat10/bin/catalina.sh run > out 2> err &
trap 'kill $! 2> /dev/null || true' EXIT
for _ in {1..300}; do grep -q 'Server startup' err || sleep 0.1; done
kill -TERM $!
wait $! || (($? == 143))
expect_match out 'org.apache.catalina.startup.Bootstrap'
