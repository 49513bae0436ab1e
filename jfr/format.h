// The facts of the JFR file format, version 2, that the writer and the reader share.
//
// A file is a row of chunks, each complete in itself: a header, then records. A record is its size, a type id and its
// fields. It is an event, a checkpoint (constants that events refer to by key) or the metadata (every type's fields).
// Outside the header a number is a varint: seven bits a byte, lowest first, and all eight bits of a ninth byte.
#pragma once

#include <stdint.h>

#define JFR_MAGIC "FLR"

// Big-endian. Offsets count from the start of the chunk.
typedef struct __attribute__((packed)) {
  char magic[4];
  uint16_t major_version, minor_version;
  uint64_t size_bytes;
  uint64_t last_checkpoint_offset, metadata_offset;
  uint64_t start_epoch_nanos, duration_nanos;
  uint64_t start_ticks, ticks_per_second;
  uint8_t state; // 0 in a finished chunk.
  uint8_t unused[2];
  uint8_t flags;
} JfrChunkHeader;

enum { JFR_FLAG_VARINTS = 1 };
enum { JFR_METADATA_ID = 0, JFR_CHECKPOINT_ID = 1 };
enum { JFR_VARINT_MAX_BYTES = 9 };
enum { JFR_NANOS_PER_SECOND = 1000000000 };

// The first byte of a string. The last three go on with a length.
typedef enum {
  JFR_STRING_NULL,
  JFR_STRING_EMPTY,
  JFR_STRING_CONSTANT,
  JFR_STRING_UTF8,
  JFR_STRING_UTF16, // A varint for each code unit.
  JFR_STRING_LATIN1,
} JfrStringEncoding;
