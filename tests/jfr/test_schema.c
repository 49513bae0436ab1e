#include "tests/jfr/test_schema.h"

#include <criterion/criterion.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const JfrType types[2];
static const JfrField link_fields[] = {
    {"name", "Name", JFR_STRING, offsetof(Link, name), NULL},
    {"next", "Next", JFR_CONSTANT, offsetof(Link, next), &types[0]},
};
static const JfrField note_fields[] = {
    {"startTime", "Start Time", JFR_TIMESTAMP, offsetof(Note, start_nanos), NULL},
    {"number", "Number", JFR_LONG, offsetof(Note, number), NULL},
    {"odd", "Odd", JFR_BOOLEAN, offsetof(Note, odd), NULL},
    {"chain", "Chain", JFR_CONSTANT, offsetof(Note, chain), &types[0]},
    {"links", "Links", JFR_ARRAY, offsetof(Note, links), &types[0]},
};
static const JfrType types[2] = {
    {"test.Link", "Link", NULL, link_fields, 2, sizeof(Link)},
    {"test.Note", "Note", "Test", note_fields, 5, sizeof(Note)},
};
const JfrSchema test_schema = {types, 2};

static char path[] = "/tmp/tenure-test-XXXXXX.jfr";

static void remove_file(void) { unlink(path); }

const char *test_path(void) {
  static bool made;
  if (!made) {
    close(mkstemps(path, sizeof ".jfr" - 1));
    atexit(remove_file);
    made = true;
  }
  return path;
}

uint64_t test_file_bytes(void) {
  struct stat status;
  cr_assert_eq(stat(test_path(), &status), 0);
  return status.st_size;
}

typedef struct {
  char text[32];
} Name;

static Name name_of(int64_t number) {
  Name name;
  snprintf(name.text, sizeof name.text, "link %" PRId64, number / 3);
  return name;
}

void add_notes(JfrWriter *writer, int64_t first, int64_t end) {
  bool added = true;
  for (int64_t i = first; i < end; i++) {
    Name name = name_of(i);
    Link chain = {name.text, &(Link){"end", NULL}};
    added &= jfr_writer_add(writer, NOTE_TYPE, &(Note){jfr_now_nanos(), i, i % 2, &chain, {&chain, i % 2}});
  }
  cr_assert(added);
}

void write_notes(int64_t count, uint64_t max_size_bytes) {
  JfrWriter *writer = jfr_writer_open(test_path(), &test_schema, max_size_bytes);
  cr_assert(writer);
  add_notes(writer, 0, count);
  cr_assert(jfr_writer_flush(writer));
  jfr_writer_close(writer);
}

static bool is_chain_of(const Link *link, int64_t number) {
  return link && strcmp(link->name, name_of(number).text) == 0 && link->next && strcmp(link->next->name, "end") == 0;
}

static void check_note(JfrVisitor *self, const JfrType *type, const void *event) {
  Notes *notes = (Notes *)self;
  const Note *note = event;
  if (notes->count == 0)
    notes->first = note->number;
  int64_t number = notes->first + notes->count++;
  if (type != NOTE_TYPE || note->number != number || note->odd != number % 2 || note->links.count != note->odd ||
      !is_chain_of(note->chain, number) || (note->odd && !is_chain_of(note->links.items, number)))
    cr_assert_fail("note %" PRId64 " is wrong", number);
}

Notes read_notes(void) {
  Notes notes = {.visitor.visit = check_note};
  notes.result = jfr_read_file(test_path(), &test_schema, &notes.visitor);
  return notes;
}
