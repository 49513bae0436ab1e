// The structs and the schema that events.def defines. The recorder writes these structs and the views get them back.
#pragma once

#include "jfr/pool.h"
#include "jfr/schema.h"

#define STRUCT(Name, ...) typedef struct Recorded##Name Recorded##Name;
#define EVENT(Name, ...) typedef struct Name##Event Name##Event;
#include "profiler/events.def"

#define KIND(name, CType, ...) typedef CType JfrValue_##name;
#include "jfr/kinds.def"

#define FIELD(kind, member, ...) JfrValue_##kind member;
#define CONSTANT(Name, member, ...) const Recorded##Name *member;
#define INLINE(Name, member, ...) Recorded##Name member;
#define ARRAY(Name, member, ...) JFR_ARRAY_OF(Recorded##Name) member;
#define STRUCT(Name, jfr_name, label, ...) \
  struct Recorded##Name { \
    __VA_ARGS__ \
  };
#define EVENT(Name, jfr_name, label, category, ...) \
  struct Name##Event { \
    int64_t start_nanos; \
    __VA_ARGS__ \
  };
#include "profiler/events.def"
#undef FIELD
#undef CONSTANT
#undef INLINE
#undef ARRAY

// A row of the table: ROW_GarbageCollection, ROW_StackTrace.
typedef enum {
#define STRUCT(Name, ...) ROW_##Name,
#define EVENT(Name, ...) ROW_##Name,
#include "profiler/events.def"
  ROW_COUNT
} EventRow;

// Has the type of each row at its index.
const JfrSchema *events_schema(void);

// A lasting copy of a RecordedName: `EVENTS_KEEP(&pool, StackTrace, trace)`.
#define EVENTS_KEEP(pool, Name, value) \
  ((const Recorded##Name *)jfr_pool_keep(pool, &events_schema()->types[ROW_##Name], (const Recorded##Name *){value}))

// The reason in a jdk.Shutdown event if the VM never came to load the program.
#define SHUTDOWN_FAILED_START "Initialization failed"
