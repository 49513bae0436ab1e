// The reader maps its file, so a stream first passes through the dump reader's input, which leaves a plain copy.
#include "profiler/views/recording_file.h"

#include "jfr/format.h"
#include "profiler/dumps/input.h"
#include "profiler/events.h"
#include "profiler/text.h"

static bool has_magic(Input *input) {
  return input_peek(input, sizeof JFR_MAGIC) && memcmp(input->at, JFR_MAGIC, sizeof JFR_MAGIC) == 0;
}

bool recording_file_probe(const char *path) {
  Input input = input_open(path, false);
  bool is_recording = has_magic(&input);
  input_put_back(&input, path);
  return is_recording;
}

JfrReadResult recording_file_read(const char *path, JfrVisitor *visitor) {
  Input input = input_open(path, false);
  if (input.stream) {
    input_skip(&input, has_magic(&input) ? UINT64_MAX : (uint64_t)(input.end - input.at));
    input_flush(&input);
  }
  JfrReadResult result = {.status = JFR_READ_REFUSED};
  if (!input.failed)
    result = jfr_read_file(text_format("/proc/self/fd/%d", input.file).chars, events_schema(), visitor);
  if (input.problem) {
    result.status = result.status == JFR_READ_COMPLETE ? JFR_READ_PARTIAL : result.status;
    snprintf(result.problem, sizeof result.problem, "%s", input.problem);
  }
  input_close(&input);
  return result;
}
