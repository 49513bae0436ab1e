// A chunk is its header and the metadata, and then for each flush a checkpoint of the new constants and the events.
// Each flush ends by rewriting the header to say that the chunk is finished there. A process that dies leaves a whole
// file unless it dies between those two writes, and even then only the last flush is lost. Constants come before their
// events, so a file that is cut anywhere has the names for all that is left.
#include "jfr/writer.h"

#include "gc/base/list.h"
#include "jfr/encoder.h"
#include "jfr/file.h"
#include "jfr/format.h"
#include "jfr/metadata_encoder.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
  MAX_WAITING_BYTES = 256 * 1024,
  MAX_CHUNK_BYTES = 4 * 1024 * 1024,
  LEAST_SIZE_LIMIT_BYTES = 128 * 1024,
  CHUNKS_IN_SIZE_LIMIT = 4,
};

struct JfrWriter {
  JfrFile file;
  JfrEncoder encoder;
  Buffer metadata;
  uint64_t max_size_bytes, max_chunk_bytes;
  int64_t epoch_offset_nanos; // Added to a timestamp, it gives the time of day.
  uint64_t chunk_count;
  LIST_OF(uint64_t) chunk_sizes; // Of each earlier chunk that is still in the file.

  // The current chunk. Its offsets count from its start; `checkpoint_offset` is 0 until the first flush.
  uint64_t chunk_start, checkpoint_offset;
  int64_t chunk_start_nanos;
};

static int64_t read_clock(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * JFR_NANOS_PER_SECOND + now.tv_nsec;
}

int64_t jfr_now_nanos(void) { return read_clock(CLOCK_MONOTONIC); }

static JfrChunkHeader chunk_header(const JfrWriter *writer, uint64_t size_bytes, int64_t now_nanos) {
  return (JfrChunkHeader){
      .magic = JFR_MAGIC,
      .major_version = htobe16(2),
      .minor_version = htobe16(1),
      .size_bytes = htobe64(size_bytes),
      .last_checkpoint_offset = htobe64(writer->checkpoint_offset),
      .metadata_offset = htobe64(sizeof(JfrChunkHeader)),
      .start_epoch_nanos = htobe64(writer->chunk_start_nanos + writer->epoch_offset_nanos),
      .duration_nanos = htobe64(now_nanos - writer->chunk_start_nanos),
      .start_ticks = htobe64(writer->chunk_start_nanos),
      .ticks_per_second = htobe64(JFR_NANOS_PER_SECOND),
      .flags = JFR_FLAG_VARINTS,
  };
}

enum { CHECKPOINT_FIELDS = 6, CHECKPOINT_HEAD_BYTES = (1 + CHECKPOINT_FIELDS) * JFR_VARINT_MAX_BYTES };

// Encodes the part of a checkpoint that comes before the constants, and returns its size.
static size_t checkpoint_head(const JfrEncoder *encoder, int64_t now_nanos, int64_t to_previous_bytes, uint8_t *head) {
  uint64_t duration = 0, purpose = 0;
  uint64_t fields[] = {JFR_CHECKPOINT_ID, now_nanos, duration, to_previous_bytes, purpose, encoder->constant_count};
  uint8_t body[CHECKPOINT_HEAD_BYTES];
  size_t body_bytes = 0;
  for (size_t i = 0; i < CHECKPOINT_FIELDS; i++)
    body_bytes += jfr_varint_put(body + body_bytes, fields[i]);
  size_t size_bytes = jfr_varint_put(head, jfr_record_size_bytes(body_bytes + encoder->constants.size_bytes));
  memcpy(head + size_bytes, body, body_bytes);
  return size_bytes + body_bytes;
}

static uint64_t waiting_bytes(const JfrWriter *writer) {
  return writer->encoder.constants.size_bytes + writer->encoder.events.size_bytes;
}

static uint64_t chunk_bytes(const JfrWriter *writer) { return writer->file.size_bytes - writer->chunk_start; }

static struct iovec piece(const Buffer *buffer) { return (struct iovec){buffer->bytes, buffer->size_bytes}; }

static bool flush_at(JfrWriter *writer, int64_t now_nanos) {
  JfrEncoder *encoder = &writer->encoder;
  bool first = writer->checkpoint_offset == 0;
  uint64_t offset = first ? sizeof(JfrChunkHeader) + writer->metadata.size_bytes : chunk_bytes(writer);
  uint8_t head[CHECKPOINT_HEAD_BYTES];
  size_t head_bytes = 0;
  if (first || encoder->constant_count > 0) {
    head_bytes = checkpoint_head(encoder, now_nanos, first ? 0 : (int64_t)(writer->checkpoint_offset - offset), head);
    writer->checkpoint_offset = offset;
  }

  JfrChunkHeader header = chunk_header(writer, offset + head_bytes + waiting_bytes(writer), now_nanos);
  struct iovec pieces[] = {
      {&header, sizeof header},   piece(&writer->metadata), {head, head_bytes},
      piece(&encoder->constants), piece(&encoder->events),
  };
  encoder->constants.size_bytes = encoder->events.size_bytes = encoder->constant_count = 0;
  if (first)
    return jfr_file_append(&writer->file, pieces, 5);
  return jfr_file_append(&writer->file, pieces + 2, 3) &&
         jfr_file_overwrite(&writer->file, writer->chunk_start, pieces[0]);
}

bool jfr_writer_flush(JfrWriter *writer) { return flush_at(writer, jfr_now_nanos()); }

// Makes room for one more chunk. It drops a quarter of the limit at least, because the rest has to be copied.
static bool drop_old_chunks(JfrWriter *writer) {
  if (writer->file.size_bytes + writer->max_chunk_bytes <= writer->max_size_bytes)
    return true;
  uint64_t *sizes = writer->chunk_sizes.items, dropped_bytes = 0;
  uint32_t dropped = 0;
  uint64_t wanted_bytes = writer->max_size_bytes - writer->max_size_bytes / CHUNKS_IN_SIZE_LIMIT;
  while (dropped + 1 < writer->chunk_sizes.count && writer->file.size_bytes - dropped_bytes > wanted_bytes)
    dropped_bytes += sizes[dropped++];
  writer->chunk_sizes.count -= dropped;
  memmove(sizes, sizes + dropped, writer->chunk_sizes.count * sizeof *sizes);
  return jfr_file_drop_start(&writer->file, dropped_bytes);
}

static bool begin_chunk(JfrWriter *writer, int64_t now_nanos) {
  jfr_encoder_begin_chunk(&writer->encoder);
  writer->chunk_count++;
  writer->chunk_start = writer->file.size_bytes;
  writer->checkpoint_offset = 0;
  writer->chunk_start_nanos = now_nanos;
  return flush_at(writer, now_nanos);
}

static bool next_chunk(JfrWriter *writer) {
  int64_t now_nanos = jfr_now_nanos();
  if (!flush_at(writer, now_nanos))
    return false;
  LIST_ADD(&writer->chunk_sizes, chunk_bytes(writer));
  return drop_old_chunks(writer) && begin_chunk(writer, now_nanos);
}

bool jfr_writer_add(JfrWriter *writer, const JfrType *type, const void *event) {
  jfr_encoder_add_event(&writer->encoder, type, event);
  // A chunk ends with the event that crosses the line, so the line is drawn a little early.
  if (chunk_bytes(writer) + waiting_bytes(writer) >= writer->max_chunk_bytes / 8 * 7)
    return next_chunk(writer);
  return waiting_bytes(writer) < MAX_WAITING_BYTES || jfr_writer_flush(writer);
}

JfrWriter *jfr_writer_open(const char *path, const JfrSchema *schema, uint64_t max_size_bytes) {
  JfrFile file;
  if (!jfr_file_create(&file, path))
    return NULL;
  if (max_size_bytes < LEAST_SIZE_LIMIT_BYTES)
    max_size_bytes = max_size_bytes == 0 ? UINT64_MAX : LEAST_SIZE_LIMIT_BYTES;
  uint64_t share_bytes = max_size_bytes / CHUNKS_IN_SIZE_LIMIT;
  int64_t now_nanos = jfr_now_nanos();
  JfrWriter *writer = memory_allocate(1, sizeof *writer);
  *writer = (JfrWriter){
      .file = file,
      .encoder.schema = schema,
      .max_size_bytes = max_size_bytes,
      .max_chunk_bytes = share_bytes < MAX_CHUNK_BYTES ? share_bytes : MAX_CHUNK_BYTES,
      .epoch_offset_nanos = read_clock(CLOCK_REALTIME) - now_nanos,
  };
  struct tm local = {0};
  localtime_r(&(time_t){time(NULL)}, &local);
  jfr_metadata_encode(schema, local.tm_gmtoff, &writer->metadata);
  if (begin_chunk(writer, now_nanos))
    return writer;
  jfr_writer_close(writer);
  return NULL;
}

bool jfr_writer_copy(const JfrWriter *writer, const char *path) { return jfr_file_copy(&writer->file, path); }

uint64_t jfr_writer_chunk_count(const JfrWriter *writer) { return writer->chunk_count; }

void jfr_writer_close(JfrWriter *writer) {
  jfr_file_close(&writer->file);
  jfr_encoder_free(&writer->encoder);
  buffer_free(&writer->metadata);
  free(writer->chunk_sizes.items);
  free(writer);
}
