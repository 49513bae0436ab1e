// Expands events.def into a description of each struct. Every row becomes a function of its own, because only there
// can a field's row know which struct it is in.
#include "profiler/events.h"

#include <pthread.h>

static JfrType types[ROW_COUNT];

#define FIELD(kind, member, name, label) {name, label, JFR_##kind, offsetof(Self, member), NULL},
#define CONSTANT(Name, member, name, label) {name, label, JFR_CONSTANT, offsetof(Self, member), &types[ROW_##Name]},
#define INLINE(Name, member, name, label) {name, label, JFR_INLINE, offsetof(Self, member), &types[ROW_##Name]},
#define ARRAY(Name, member, name, label) {name, label, JFR_ARRAY, offsetof(Self, member), &types[ROW_##Name]},
#define DESCRIBE(Name, Struct, name, label, category, ...) \
  static JfrType describe_##Name(void) { \
    typedef Struct Self; \
    static const JfrField fields[] = {__VA_ARGS__}; \
    return (JfrType){name, label, category, fields, sizeof fields / sizeof *fields, sizeof(Self)}; \
  }
#define STRUCT(Name, name, label, ...) DESCRIBE(Name, Recorded##Name, name, label, NULL, __VA_ARGS__)
#define EVENT(Name, name, label, category, ...) \
  DESCRIBE(Name, Name##Event, name, label, category, \
           FIELD(TIMESTAMP, start_nanos, "startTime", "Start Time") __VA_ARGS__)
#include "profiler/events.def"

static void describe_all(void) {
#define STRUCT(Name, ...) types[ROW_##Name] = describe_##Name();
#define EVENT(Name, ...) STRUCT(Name)
#include "profiler/events.def"
}

const JfrSchema *events_schema(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  static const JfrSchema schema = {types, ROW_COUNT};
  pthread_once(&once, describe_all);
  return &schema;
}
