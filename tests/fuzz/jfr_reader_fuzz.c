// Reads the input as a recording, and takes it through every view.
#include "jfr/reader.h"
#include "profiler/events.h"
#include "profiler/views/view.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void ignore(JfrVisitor *self, const JfrType *type, const void *event) { (void)self, (void)type, (void)event; }

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes) {
  // The sanitizer sees reads past the end of these bytes, as it would not in a mapped file.
  if (jfr_read_bytes(bytes, size_bytes, events_schema(), &(JfrVisitor){.visit = ignore}).event_count == 0)
    return 0;

  static FILE *nowhere;
  if (!nowhere)
    nowhere = fopen("/dev/null", "w");
  int file = memfd_create("recording", 0);
  if (!nowhere || write(file, bytes, size_bytes) != (ssize_t)size_bytes)
    abort();
  char path[32];
  snprintf(path, sizeof path, "/proc/self/fd/%d", file);
  FILE *out = stdout, *errors = stderr;
  stdout = stderr = nowhere;
  ViewResult result = view_show(&(ViewOptions){
      .kind = VIEW_REPORT, .paths = (char *[]){path, NULL}, .leaks = &(LeakOptions){0}, .json_path = "/dev/null"});
  stdout = out;
  stderr = errors;
  if (result == VIEW_FAILED)
    abort();
  close(file);
  return 0;
}
