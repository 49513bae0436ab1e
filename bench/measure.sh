# shellcheck disable=SC2154 # bench/run sets the variables.
# How each suite is measured. `measure_SUITE ROW` runs the words of `vm` and `program`, leaves the output that all VMs
# must agree on in $scratch/out, and prints lines of TABLE|ROW|VALUE.

# Runs the command and prints the milliseconds that it took.
timed() {
  local start=${EPOCHREALTIME/./}
  "$@" > "$scratch/out" 2> "$scratch/err" || { cat "$scratch/err" >&2 && exit 1; }
  echo "$((${EPOCHREALTIME/./} - start))e-3"
}

# with_peak ROW COMMAND...: its time and its peak memory.
with_peak() {
  local row=$1 millis
  shift
  millis=$(timed /usr/bin/time -f %M -o "$scratch/kilobytes" "$@")
  echo "milliseconds, whole process|$row|$millis"
  awk -v row="$row" '{ print "peak resident megabytes|" row "|" $1 / 1024 }' "$scratch/kilobytes"
}

measure_programs() { with_peak "$1" "${vm[@]}" "${program[@]}"; }
measure_workloads() { measure_programs "$1" | grep -v ^peak; }
measure_kernels() { measure_workloads "${1#* }"; }
measure_unseen() { measure_workloads "$1"; }
measure_crypto() { measure_workloads "$1"; }

# repeated_by CLASS [ARGUMENT]: has a class of bench/warm run the program, whose class path and name are its last two words.
repeated_by() { program=("${program[@]:0:${#program[@]}-2}" "${program[-2]}:$CLASSES/bench/warm" "$@" "${program[-1]}"); }

measure_tenfold() (
  repeated_by Tenfold
  measure_programs "$1"
)

measure_warm() (
  repeated_by Warm "${WARM:-20}"
  timed "${vm[@]}" "${program[@]}" > /dev/null
  echo "milliseconds for a round, warm|$1|$(< "$scratch/out")"
  : > "$scratch/out"
)
measure_warm-small() { WARM=${WARM:-3} measure_warm "$1"; }

# Timed by hyperfine, since a fork of this shell or the start of `time` would be a large part of the figure.
measure_startup() {
  hyperfine --shell none --runs 1 --export-csv "$scratch/times" "$(printf '%q ' "${vm[@]}" "${program[@]}")" > /dev/null
  awk -F, -v row="$1" 'END { print "milliseconds, whole process|" row "|" $NF * 1000 }' "$scratch/times"
  measure_programs "$1" | grep ^peak
}

measure_pauses() {
  timed "${vm[@]}" "${program[@]}" > /dev/null
  awk -v row="$1" '/Pause.*ms$/ { pause = $NF + 0; sum += pause; if (pause > longest) longest = pause } END {
    print "sum in milliseconds|" row "|" sum; print "longest in milliseconds|" row "|" longest }' "$scratch/out"
  sed -i '/^\[/d' "$scratch/out"
}

# The same programs, with each collector left to size its young generation.
measure_unsized() {
  mapfile -t program < <(printf '%s\n' "${program[@]}" | grep -v '^-Xmn')
  measure_pauses "$1"
}

measure_policy() { measure_programs "$1"; }

measure_micro() {
  timed "${vm[@]}" "${program[@]}" > /dev/null
  sed 's/^/nanoseconds each|/' "$scratch/out"
  : > "$scratch/out"
}

# A program may print figures of its own, as TABLE|VALUE. Each runs twice: on a virtual machine, the first process to
# touch so much memory waits seconds for the host to supply it.
measure_scale() {
  measure_programs "$1" > /dev/null
  measure_programs "$1"
  sed -n "s/|/|$1|/p" "$scratch/out"
  sed -i '/|/d' "$scratch/out"
}

measure_commands() {
  measure_programs "$1"
  : > "$scratch/out"
}

measure_jcmd() {
  local request millis
  coproc SERVER { exec "${vm[@]}" "${program[@]}"; }
  local pid=$SERVER_PID input=${SERVER[1]}
  read -r -u "${SERVER[0]}"
  for request in JFR.start Thread.print GC.run GC.class_histogram "GC.heap_dump $scratch/heap.hprof" \
    "JFR.dump filename=$scratch/now.jfr path-to-gc-roots=true"; do
    millis=$(timed "$JDK/bin/jcmd" "$pid" "$request")
    echo "milliseconds, $1|${request%% *}|$millis"
  done
  exec {input}>&-
  wait "$pid"
  rm "$scratch"/{heap.hprof,now.jfr} # It fails if either was not written.
  : > "$scratch/out"
}

# Tenure records the program once, and each reader then reads that file.
measure_recordings() {
  local file=$scratch/$1.jfr reader=("${vm[@]}")
  [[ -f $file ]] || build/bin/tenure -Xmn256k "-XX:StartFlightRecording=filename=$file" "${program[@]}"
  [[ ${vm[0]} == */jfr ]] || reader+=(report)
  with_peak "$(du -m "$file" | cut -f1) MB" "${reader[@]}" "$file"
  : > "$scratch/out"
}

# JDK 25 dumps the program's heap once, and each reader then reads that file from the page cache. VisualVM's library
# does not finish on a long linked list, and must not find the index that it wrote the time before.
measure_dumps() {
  local file=$scratch/${1#* }.hprof reader=("${vm[@]}")
  [[ -f $file ]] || "${PEER_JDK:-$JDK}/bin/java" "${program[@]}" "$file"
  [[ ${vm[0]} != */tenure ]] || reader+=(leaks)
  [[ ${vm[0]} == */java && $1 == *linked ]] || with_peak "${1#* }" "${reader[@]}" "$file"
  rm -rf "$file".*cache
  : > "$scratch/out"
}
