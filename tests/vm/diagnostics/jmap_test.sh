# jmap's and jcmd's options for histograms and heap dumps are honoured, and neither tool harms a VM under -Xrs.
compile "$ROOT/tests/vm/diagnostics/Littering.java"
pid=
trap 'kill -KILL $pid 2> /dev/null || true' EXIT

# Job control keeps the shell from having the program ignore SIGQUIT.
start() {
  : > waiting.out
  set -m
  "$TENURE" -Xmn64m "$@" Littering > waiting.out &
  pid=$!
  set +m
  until grep -q ready waiting.out; do
    kill -0 $pid
    sleep 0.05
  done
}
stop() {
  kill -TERM $pid
  expect_status 143 wait $pid
  rm -f "/tmp/.java_pid$pid"
}
tool() { "$JDK/bin/$1" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC "${@:2}" > out 2>&1; }

start -Xrs
tool jmap -histo:file=histogram $pid
expect_match histogram ' 100 +1600  Littering\$Litter$'
tool jmap '-dump:gz=1,file=a"ll.gz' $pid
tool jmap -dump:live,file=live $pid
echo earlier | tee replaced > kept
printf 'GC.heap_dump %s\n' '-all -overwrite replaced' 'live.gz -gz=9 -all=false' of-%p kept > commands
tool jcmd $pid -f commands && fail 'a file was overwritten'
expect_match out 'Unable to create kept: File exists'
[[ $(stat -c %a replaced) == 600 && -s of-$pid ]]
tool jcmd $pid GC.heap_dump -gz=10 never && fail 'a bad level was accepted'
expect_match out 'out of range'
tool jmap -histo:live $pid
expect_match out java.lang.String
expect_no_match out 'Littering\$Litter'
stop

"$TENURE" Littering 'a"ll.gz' live replaced live.gz > counts
diff - counts << 'END'
a"ll.gz 100
live 0
replaced 100
live.gz 0
END

start -Xrs -XX:+DisableAttachMechanism
tool jcmd $pid GC.run && fail 'jcmd was answered'
expect_match out 'disabled|does not support the attach mechanism' # jcmd itself may see that, in the counters.
stop

start -XX:+StartAttachListener
[[ -S /tmp/.java_pid$pid ]]
stop

expect_status 1 "$TENURE" -Xmx4m -XX:+HeapDumpOnOutOfMemoryError -XX:HeapDumpGzipLevel=1 Littering
expect_status 0 "$TENURE" Littering java_pid*.hprof.gz
