// Each chunk is walked three times by its records' sizes: for the metadata, for the checkpoints, and for the events.
// The header's offsets would save two short walks, but they point past the end of a truncated file.
//
// The file is mapped, and its pages are given back as the walk goes on, so that they do not count as ours.
#include "jfr/reader.h"

#include "jfr/decoder.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_RESIDENT_BYTES = 8 * 1024 * 1024 };

typedef struct {
  const uint8_t *start, *end;
  bool mapped;
  size_t walked_bytes; // Since pages were last given back.
  const JfrSchema *schema;
  JfrVisitor *visitor;
  JfrMetadata metadata; // A chunk that has lost its own is read by that of the one before.
  JfrReadResult result;
} Reader;

typedef struct {
  uint64_t type_id;
  JfrCursor body;
} Record;

// Only the first problem is told, since the others tend to follow from it.
static void note_problem(Reader *reader, const char *problem, const uint8_t *where) {
  if (reader->result.status != JFR_READ_COMPLETE)
    return;
  reader->result.status = JFR_READ_PARTIAL;
  snprintf(reader->result.problem, sizeof reader->result.problem, "%s at byte %td", problem, where - reader->start);
}

static JfrReadResult refusal(const char *problem) {
  JfrReadResult result = {.status = JFR_READ_REFUSED};
  snprintf(result.problem, sizeof result.problem, "%s", problem);
  return result;
}

static bool next_record(Reader *reader, JfrCursor *records, Record *record) {
  const uint8_t *start = records->at;
  if (start == records->end)
    return false;
  uint64_t size_bytes = jfr_cursor_varint(records);
  record->type_id = jfr_cursor_varint(records);
  if (records->failed || size_bytes < (size_t)(records->at - start) || size_bytes > (size_t)(records->end - start)) {
    note_problem(reader, "a record has an impossible size", start);
    return false;
  }
  record->body = (JfrCursor){records->at, start + size_bytes, false};
  records->at = start + size_bytes;

  reader->walked_bytes += size_bytes;
  if (reader->mapped && reader->walked_bytes > MAX_RESIDENT_BYTES) {
    madvise((void *)reader->start, reader->end - reader->start, MADV_DONTNEED);
    reader->walked_bytes = 0;
  }
  return true;
}

// A chunk may have several, each a superset of the one before.
static void read_metadata(Reader *reader, JfrCursor records) {
  JfrCursor latest = {0};
  for (Record record; next_record(reader, &records, &record);)
    if (record.type_id == JFR_METADATA_ID)
      latest = record.body;
  JfrMetadata metadata = {0};
  if (latest.at && jfr_metadata_parse(&metadata, latest, reader->schema)) {
    jfr_metadata_free(&reader->metadata);
    reader->metadata = metadata;
  } else {
    note_problem(reader, "the metadata is missing or damaged in the chunk that ends", records.end);
  }
}

const JfrType *jfr_visitor_type(const JfrVisitor *visitor, uint64_t id) {
  const JfrFileType *type = table_get(&visitor->metadata->by_id, id);
  return type ? type->target : NULL;
}

static void read_constants(Reader *reader, JfrDecoder *decoder, JfrCursor records) {
  for (Record record; next_record(reader, &records, &record);)
    if (record.type_id == JFR_CHECKPOINT_ID && !jfr_decoder_add_checkpoint(decoder, record.body))
      note_problem(reader, "constants are damaged", record.body.at);
}

static void read_events(Reader *reader, JfrDecoder *decoder, JfrCursor records) {
  for (Record record; next_record(reader, &records, &record);) {
    const JfrFileType *type = table_get(&reader->metadata.by_id, record.type_id);
    if (record.type_id <= JFR_CHECKPOINT_ID || !type)
      continue;
    reader->result.event_count++;
    if (!type->target || !type->target->category)
      continue;
    const void *event = jfr_decoder_event(decoder, type, record.body);
    reader->visitor->era = reader->result.chunk_count << 32 | decoder->generation;
    if (event)
      reader->visitor->visit(reader->visitor, type->target, event);
    else
      note_problem(reader, "an event is damaged", record.body.at);
  }
}

static void read_chunk(Reader *reader, const JfrChunkHeader *header, JfrCursor records) {
  JfrReadResult *result = &reader->result;
  if (result->chunk_count++ == 0)
    result->start_epoch_nanos = (int64_t)be64toh(header->start_epoch_nanos);
  JfrDecoder decoder = {
      .metadata = &reader->metadata,
      .start_ticks = be64toh(header->start_ticks),
      .ticks_per_second = be64toh(header->ticks_per_second),
      .start_nanos = jfr_clamp_nanos((__int128)be64toh(header->start_epoch_nanos) - result->start_epoch_nanos),
  };
  int64_t end_nanos = decoder.start_nanos + jfr_clamp_nanos(be64toh(header->duration_nanos));
  result->duration_nanos = MAX(result->duration_nanos, end_nanos);

  read_metadata(reader, records);
  reader->visitor->metadata = &reader->metadata;
  read_constants(reader, &decoder, records);
  read_events(reader, &decoder, records);
  jfr_decoder_free(&decoder);
}

// Returns why there is no chunk at `at`, or NULL.
static const char *check_header(const Reader *reader, const uint8_t *at) {
  size_t left_bytes = reader->end - at;
  if (left_bytes < sizeof JFR_MAGIC || memcmp(at, JFR_MAGIC, sizeof JFR_MAGIC) != 0)
    return "not a flight recording";
  if (left_bytes < sizeof(JfrChunkHeader))
    return "truncated inside a chunk's header";
  const JfrChunkHeader *header = (const JfrChunkHeader *)at;
  if (be16toh(header->major_version) != 1 && be16toh(header->major_version) != 2)
    return "a version of the JFR format other than 1 or 2";
  if (be64toh(header->size_bytes) < sizeof *header || header->ticks_per_second == 0)
    return "a chunk's header is damaged";
  return NULL;
}

static JfrReadResult read_chunks(Reader *reader) {
  const char *problem = check_header(reader, reader->start);
  if (problem)
    return refusal(problem);
  const uint8_t *at = reader->start;
  while (at < reader->end && !(problem = check_header(reader, at))) {
    const JfrChunkHeader *header = (const JfrChunkHeader *)at;
    bool truncated = be64toh(header->size_bytes) > (size_t)(reader->end - at);
    const uint8_t *end = truncated ? reader->end : at + be64toh(header->size_bytes);
    if (truncated || header->state != 0)
      note_problem(reader, truncated ? "truncated" : "unfinished", end);
    read_chunk(reader, header, (JfrCursor){at + sizeof *header, end, false});
    at = end;
  }
  if (problem)
    note_problem(reader, "truncated or damaged", at);
  jfr_metadata_free(&reader->metadata);
  return reader->result;
}

JfrReadResult jfr_read_bytes(const uint8_t *bytes, size_t size_bytes, const JfrSchema *schema, JfrVisitor *visitor) {
  return read_chunks(&(Reader){.start = bytes, .end = bytes + size_bytes, .schema = schema, .visitor = visitor});
}

static JfrReadResult read_descriptor(int descriptor, const JfrSchema *schema, JfrVisitor *visitor) {
  struct stat status;
  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
    return refusal("not a regular file");
  if (status.st_size == 0)
    return refusal("the file is empty");
  uint8_t *bytes = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (bytes == MAP_FAILED)
    return refusal(strerror(errno));
  JfrReadResult result = read_chunks(
      &(Reader){.start = bytes, .end = bytes + status.st_size, .mapped = true, .schema = schema, .visitor = visitor});
  munmap(bytes, status.st_size);
  return result;
}

JfrReadResult jfr_read_file(const char *path, const JfrSchema *schema, JfrVisitor *visitor) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); // Opening a pipe must not wait for a writer.
  if (descriptor < 0)
    return refusal(strerror(errno));
  JfrReadResult result = read_descriptor(descriptor, schema, visitor);
  close(descriptor);
  return result;
}
