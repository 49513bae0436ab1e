# HotSpot's flags that set a limit or change what a program sees are honoured, or else refused.
compile "$ROOT"/tests/java/process/{Host,Subject}.java
ulimit -c 0

# changes WITHOUT WITH OPTION SCENE: what Host prints without the option, and with it.
changes() {
  expect_status 0 "$TENURE" Host "$4"
  expect_match out "^$1$"
  expect_status 0 "$TENURE" "$3" Host "$4"
  expect_match out "^$2$"
}
changes 1024 7 -XX:MaxJavaStackTraceDepth=7 trace
changes 1024 2000 -XX:MaxJavaStackTraceDepth=2000 trace
changes 1024 3002 -XX:MaxJavaStackTraceDepth=0 trace
changes 1024 0 -XX:-StackTraceInThrowable trace
changes callerOfLambda get -XX:+ShowHiddenFrames lambda
changes false true -XX:AutoBoxCacheMax=5000 boxes
changes true false -XX:-ClassUnloading unloads
changes true false -Xnoclassgc unloads
changes false true -XX:SoftRefLRUPolicyMSPerMB=0 soft
expect_status 1 "$TENURE" Host define-twice
expect_status 0 "$TENURE" -XX:+AllowParallelDefineClass Host define-twice
expect_match out '^true$'

expect_status 1 "$TENURE" -XX:CompressedClassSpaceSize=1m Host leak-classes
expect_match err 'OutOfMemoryError: Compressed class space$'
expect_status 3 "$TENURE" -XX:MaxMetaspaceSize=1m -XX:+ExitOnOutOfMemoryError '-XX:OnOutOfMemoryError=echo full' \
  -XX:+HeapDumpOnOutOfMemoryError -XX:HeapDumpPath=classes.hprof Host leak-classes
[[ -s classes.hprof ]]
expect_match out '^full$'
expect_match out '^Terminating due to java.lang.OutOfMemoryError: Metaspace$'

expect_status 0 "$TENURE" -XX:+PrintCompilation Host trace
expect_match out '^translation '
expect_status 0 "$TENURE" -XX:+PrintCompilation -Xmaxjitcodesize1k Host trace
expect_no_match out '^translation '

for option in -XX:hashCode=2 -XX:+UseContainerCpuShares -XX:+ShowMessageBoxOnError; do
  expect_status 1 "$TENURE" -XX:+UnlockExperimentalVMOptions "$option" Host heap
  expect_match err '^Tenure has no '
done
expect_status 0 "$TENURE" -XX:hashCode=5 -XX:-UseContainerCpuShares -XX:-ShowMessageBoxOnError -XX:-AggressiveHeap Host heap
expect_status 1 "$TENURE" -XX:-FlightRecorder -XX:StartFlightRecording Host heap
expect_match err '^Flight Recorder is disabled'
expect_status 0 "$TENURE" -XX:FlightRecorderOptions=stackdepth=256 -XX:StartFlightRecording Host heap
expect_match err '^Ignoring .* stackdepth'

full() { expect_status 3 "$TENURE" -Xmx8m -XX:+ExitOnOutOfMemoryError "$@" Subject fill; }
full -XX:+DisplayVMOutputToStderr
expect_match err '^Terminating'
expect_no_match out .
full -XX:-DisplayVMOutput -XX:+LogVMOutput -XX:LogFile=vm.log
expect_match vm.log '^Terminating'
expect_no_match out .
expect_status 1 "$TENURE" -XX:+DisplayVMOutputToStdout -Xnonsense Subject fill
expect_match out '^Unrecognized option'

crash() { expect_status "$1" "$TENURE" -Xmx8m -XX:+CrashOnOutOfMemoryError "${@:2}" Subject fill; }
crash 1 -XX:-CreateCoredumpOnCrash -XX:ErrorFile=error%p.log
expect_match error[0-9]*.log 'at Subject.fillHeap'
crash 134 -XX:+SuppressFatalErrorMessage
expect_no_match err 'Fatal error'
