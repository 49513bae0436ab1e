# The JDK's jcmd reaches a running program.
. "$ROOT/tests/vm/diagnostics/scenes.sh"
start_waiting

# Given a file, jcmd runs each line, and stops at the first that fails.
jcmd() {
  printf '%s\n' "$@" > commands
  "$JDK/bin/jcmd" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC "$pid" -f commands > out 2>&1
}

jcmd 'JFR.start name=first' GC.run 'JFR.dump filename="one run.jfr"' GC.run 'JFR.stop name=first filename=two.jfr' \
  'JFR.start filename=last.jfr' Thread.print GC.class_histogram 'GC.heap_dump heap.hprof'
reports 'one run.jfr' '.recording.complete and .gc.old_collections >= 1'
reports two.jfr '.recording.complete and .gc.old_collections >= 2'
expect_match out 'at Scenes.main\(Scenes.java'
expect_match out ' 1234 +9872  Scenes\$Plugin$'
[[ $(head -c 12 heap.hprof) == 'JAVA PROFILE' ]]
[[ $(stat -c %a "/tmp/.java_pid$pid" heap.hprof two.jfr last.jfr | sort -u) == 600 ]]

jcmd JFR.start && fail 'a second recording was started'
expect_match out 'keeps one at a time'
jcmd 'JFR.stop filename=missing/a.jfr' && fail 'a missing folder was accepted'
expect_match out 'missing/a.jfr: No such file'
jcmd VM.nonsense && fail 'an unknown command was accepted'
expect_match out 'Unknown diagnostic command VM.nonsense'

kill -TERM "$pid"
expect_status 143 wait "$pid"
[[ $(< waiting.out) == ready && ! -e /tmp/.java_pid$pid ]]
reports last.jfr '.recording.complete and .gc.old_collections >= 1'
