# -Xcheck:jni and `tenure stress` name each planted mistake and its native method, and change nothing for proper code.
compile "$ROOT/tests/java/jni/Careless.java"
$CC -shared -fPIC -I"$JDK/include" -I"$JDK/include/linux" -o libcareless.so "$ROOT/tests/java/jni/careless.c"
program=(-Djava.library.path=. --enable-native-access=ALL-UNNAMED Careless)

# expect_fatal 'ARGUMENTS' PATTERN
expect_fatal() {
  local arguments
  read -ra arguments <<< "$1"
  expect_status 1 "$TENURE" -Xcheck:jni -XX:-CreateCoredumpOnCrash "${program[@]}" "${arguments[@]}"
  expect_match err "^Fatal error: JNI mistake in .*$2"
  expect_no_match out survived
}

expect_fatal pin 'void Careless.usePinAfterRelease\(int\[]\): it used the pointer from GetPrimitiveArrayCritical after its release$'
expect_match err 'at Careless.main\(Careless.java:[0-9]+\)'
CARELESS_LOAD=1 expect_fatal careful 'NativeLibraries.load.*from GetPrimitiveArrayCritical after its release'
expect_fatal elements 'readElementsAfterRelease.*from GetIntArrayElements after its release'
expect_fatal chars 'useKeptChars.*from GetStringUTFChars after its release'
expect_fatal 'past 10 0' 'writePastPin.*ReleasePrimitiveArrayCritical got memory that has been written past its end'
expect_fatal 'past 16 0' 'writePastPin.*past the end of the 16 bytes from GetPrimitiveArrayCritical, at byte 16'
expect_fatal 'past 5000000 99' 'writePastPin.*past the end of the 5000000 bytes .* at byte 5000099'
expect_fatal 'past 16 60000' 'writePastPin.*past the end of the 16 bytes .* at byte 60016'
expect_fatal kept 'writePastKept.*from GetByteArrayElements, which is not yet released, has been written past its end'
expect_fatal before 'writeBeforePin.*written before its start'
expect_fatal twice 'releaseTwice.*ReleaseIntArrayElements got a pointer that was released before'
expect_fatal 'another 0' 'releaseAnother.*ReleaseIntArrayElements got the pointer of another array'
expect_fatal 'another 1' 'releaseAnother.*ReleaseIntArrayElements got a pointer other than the one that was lent'
expect_fatal 'another 2' 'releaseAnother.*ReleaseIntArrayElements got a pointer from GetPrimitiveArrayCritical'
expect_fatal 'another 3' 'releaseAnother.*ReleasePrimitiveArrayCritical got a pointer other than the one that was lent'
expect_fatal class 'useKeptClass.*GetMethodID got a stale local reference'
expect_fatal argument "returnKeptArgument.*return statement got a stale .* method's arguments, and its native call has returned"
expect_fatal deleted 'passDeleted.*CallStaticObjectMethod got a stale .* from NewStringUTF, and it was deleted'
expect_fatal popped 'usePopped.*GetArrayLength got a stale .* from NewIntArray, and its frame was popped'
expect_fatal global 'useDeletedGlobal.*GetObjectClass got a global reference that was deleted'
expect_fatal weak 'deleteWeakTwice.*DeleteWeakGlobalRef got a global reference that was deleted'
expect_fatal kind 'deleteLocalAsGlobal.*DeleteGlobalRef got a local reference'
expect_fatal foreign "GetObjectClass got a local reference of another thread, which is in void Careless.shareLocal"
expect_fatal environment 'GetObjectClass got the JNIEnv of another thread.*Careless.shareEnvironment'

# What Tenure survives is a warning, given once.
expect_status 0 "$TENURE" -Xcheck:jni "${program[@]}" pending
[[ $(grep -c '^Warning: JNI mistake in void Careless.ignoreException(): it called NewStringUTF with an exception pending$' err) == 1 ]]
expect_status 0 "$TENURE" -XX:+CheckJNICalls "${program[@]}" critical
expect_match err '^Warning: .*callInCriticalRegion.*it called NewIntArray inside a critical region$'
expect_status 0 "$TENURE" "${program[@]}" critical
expect_no_match err .
expect_status 0 "$TENURE" -Xcheck:jni -XX:+FatalJNIWarnings -Djava.awt.headless=true "${program[@]}" image

for checks in -XX:-CheckJNICalls '-Xcheck:jni -XX:+ScavengeALot -XX:ScavengeALotInterval=20'; do
  read -ra options <<< "$checks"
  expect_status 0 "$TENURE" "${options[@]}" "${program[@]}" careful
  diff out <(printf '%s\n' '7 text 0.5 null [10, 11, 12]' '42 42' survived)
  expect_no_match err .
done

ulimit -c 0
for mistake in pin pending global missing; do # The last two crash even an undisturbed run.
  expect_status 1 "$TENURE" stress --runs 1 --json report.json "${program[@]}" $mistake
  expect_match out 'went wrong: .*JNI mistake in void Careless.(usePinAfterRelease|ignoreException|useDeletedGlobal|useMissingClass)'
  jq -e '.bad_runs[0].shrunk | .collections == 0 and .failures == 0' report.json
done
expect_status 0 "$TENURE" stress --runs 1 -XX:-CheckJNICalls "${program[@]}" pending
expect_status 0 "$TENURE" stress --runs 1 "${program[@]}" careful
expect_status 0 "$TENURE" stress --runs 1 "${program[@]}" unreleased
expect_match out '^Undisturbed, the program has 1 pin never released, in void Careless.pin'
