// The C side of Foreign.java.
#include <pthread.h>
#include <stdint.h>

#define EXPORT __attribute__((visibility("default")))

typedef struct {
  double x;
  int32_t tag;
  float y;
} Point;

typedef struct {
  int64_t parts[5];
} Big;

EXPORT int16_t negate(int8_t value) { return (int16_t)-value; }
EXPORT Point double_point(Point point) { return (Point){2 * point.x, 2 * point.tag, 2 * point.y}; }
EXPORT Big reverse(Big big) { return (Big){{big.parts[4], big.parts[3], big.parts[2], big.parts[1], big.parts[0]}}; }

typedef struct {
  int8_t (*callback)(Point point);
  int32_t sum;
} Job;

static void *call_twice(void *argument) {
  Job *job = argument;
  for (int i = 0; i < 2; i++)
    job->sum += job->callback((Point){.x = 0.5});
  return NULL;
}

EXPORT int32_t call_twice_on_thread(int8_t (*callback)(Point point)) {
  Job job = {callback, 0};
  pthread_t thread;
  pthread_create(&thread, NULL, call_twice, &job);
  pthread_join(thread, NULL);
  return job.sum;
}
