// The `tenure` command.
#include "vm/cli/launch.h"

int main(int argc, char **argv) {
  (void)argc;
  return launch_java(argv);
}
