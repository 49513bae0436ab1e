// The numbers of HPROF, the format of heap dumps. A file is a header and big-endian records, each a tag, a time and a
// length. The records that hold the heap consist of subrecords, which have only a tag.
#pragma once

#define HPROF_MAGIC "JAVA PROFILE 1.0"

typedef enum {
  HPROF_NAME = 0x01,
  HPROF_LOAD_CLASS = 0x02,
  HPROF_FRAME = 0x04,
  HPROF_TRACE = 0x05,
  HPROF_WHOLE_HEAP = 0x0c,
  HPROF_LAST_OF_PROFILER = 0x0e, // The tags up to here that have no name are those of an old profiling agent.
  HPROF_SEGMENT = 0x1c,
  HPROF_END = 0x2c,
} HprofRecord;

typedef enum {
  HPROF_ROOT_JNI_GLOBAL = 0x01,
  HPROF_ROOT_JNI_LOCAL = 0x02,
  HPROF_ROOT_JAVA_FRAME = 0x03,
  HPROF_ROOT_NATIVE_STACK = 0x04,
  HPROF_ROOT_STICKY_CLASS = 0x05,
  HPROF_ROOT_THREAD_BLOCK = 0x06,
  HPROF_ROOT_MONITOR_USED = 0x07,
  HPROF_ROOT_THREAD_OBJECT = 0x08,
  HPROF_CLASS = 0x20,
  HPROF_INSTANCE = 0x21,
  HPROF_OBJECT_ARRAY = 0x22,
  HPROF_PRIMITIVE_ARRAY = 0x23,
  HPROF_ROOT_UNKNOWN = 0xff,
  // Android's.
  HPROF_ROOT_INTERNED_STRING = 0x89,
  HPROF_ROOT_FINALIZING = 0x8a,
  HPROF_ROOT_DEBUGGER = 0x8b,
  HPROF_ROOT_REFERENCE_CLEANUP = 0x8c,
  HPROF_ROOT_VM_INTERNAL = 0x8d,
  HPROF_ROOT_JNI_MONITOR = 0x8e,
  HPROF_UNREACHABLE = 0x90,
  HPROF_ARRAY_WITHOUT_DATA = 0xc3,
  HPROF_HEAP_INFO = 0xfe,
} HprofSubrecord;

// The primitive types have the numbers of the `newarray` instruction.
typedef enum {
  HPROF_OBJECT = 2,
  HPROF_BOOLEAN = 4,
  HPROF_CHAR,
  HPROF_FLOAT,
  HPROF_DOUBLE,
  HPROF_BYTE,
  HPROF_SHORT,
  HPROF_INT,
  HPROF_LONG,
} HprofType;

enum { HPROF_LINE_NATIVE = -3 };
