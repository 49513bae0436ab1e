#!/bin/sh
# What `make demo` shows. `tenure` must be on the PATH and this folder's classes on the CLASSPATH.
set -e

# show TITLE COMMAND...
show() {
  printf '\n== %s\n' "$1"
  shift
  printf '$ %s\n' "$*"
  "$@"
}

show 'A program runs' tenure Hello
show 'A promotion fails, and nothing is lost' tenure -Xms64m -Xmx64m -Xmn32m -Xlog:gc Burst
show 'A leak is named' tenure leaks Shop
