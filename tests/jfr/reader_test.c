#include "tests/jfr/test_schema.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <unistd.h>

Test(reader, gives_what_a_file_has_wherever_it_is_cut) {
  write_notes(40, 0);
  int64_t before = 40;
  for (off_t size_bytes = (off_t)test_file_bytes() - 1; size_bytes >= 0; size_bytes--) {
    cr_assert_eq(truncate(test_path(), size_bytes), 0);
    Notes notes = read_notes();
    cr_assert_neq(notes.result.status, JFR_READ_COMPLETE);
    cr_assert(notes.count == before || notes.count == before - 1, "a byte less lost more than one event");
    before = notes.count;
  }
  cr_assert_eq(before, 0);
}

Test(reader, says_why_it_refuses_a_file) {
  cr_assert_str_eq(read_notes().result.problem, "the file is empty");
  FILE *file = fopen(test_path(), "w");
  fputs("public class Hello {}\n", file);
  fclose(file);
  cr_assert_eq(read_notes().result.status, JFR_READ_REFUSED);
  cr_assert_str_eq(read_notes().result.problem, "not a flight recording");
  cr_assert_str_eq(jfr_read_file("/", &test_schema, NULL).problem, "not a regular file");
}

typedef struct {
  JfrVisitor visitor;
  JfrPool pool;
  const void *last;
} Keeper;

static void keep(JfrVisitor *self, const JfrType *type, const void *event) {
  Keeper *keeper = (Keeper *)self;
  keeper->last = jfr_pool_keep(&keeper->pool, type, event);
}

static Keeper keeper = {.visitor.visit = keep};

Test(reader, matches_fields_by_name_and_leaves_the_rest_zero) {
  typedef struct {
    const char *odd; // The file has a boolean of this name.
    uint32_t number;
    uint64_t absent;
  } Other;
  static const JfrField fields[] = {
      {"odd", "", JFR_STRING, offsetof(Other, odd), NULL},
      {"absent", "", JFR_BYTES, offsetof(Other, absent), NULL},
      {"number", "", JFR_UINT, offsetof(Other, number), NULL},
  };
  static const JfrType type = {"test.Note", "", "", fields, 3, sizeof(Other)};
  write_notes(8, 0);

  cr_assert_eq(jfr_read_file(test_path(), &(JfrSchema){&type, 1}, &keeper.visitor).status, JFR_READ_COMPLETE);

  const Other *last = keeper.last;
  cr_assert(last->number == 7 && !last->odd && last->absent == 0);
}

static const Note *last_note_read(JfrWriter *writer) {
  cr_assert(jfr_writer_flush(writer));
  jfr_writer_close(writer);
  cr_assert_eq(jfr_read_file(test_path(), &test_schema, &keeper.visitor).status, JFR_READ_COMPLETE);
  return keeper.last;
}

Test(reader, gets_back_numbers_of_every_width) {
  for (unsigned bits = 0; bits < 64; bits++) {
    int64_t number = (int64_t)(UINT64_MAX >> bits);
    JfrWriter *writer = jfr_writer_open(test_path(), &test_schema, 0);
    cr_assert(jfr_writer_add(writer, NOTE_TYPE, &(Note){.number = number}));
    cr_assert_eq(last_note_read(writer)->number, number);
  }
}

Test(reader, bounds_a_chain_that_each_event_makes_longer) {
  enum { LENGTH = 1500 };
  static Link links[LENGTH];
  JfrWriter *writer = jfr_writer_open(test_path(), &test_schema, 0);
  for (int i = 0; i < LENGTH; i++) {
    links[i] = (Link){"link", i > 0 ? &links[i - 1] : NULL};
    if (i % 100 == 99)
      cr_assert(jfr_writer_add(writer, NOTE_TYPE, &(Note){.chain = &links[i]}));
  }

  int length = 0;
  for (const Link *link = last_note_read(writer)->chain; link; link = link->next)
    length++;
  cr_assert(length >= 100 && length <= 1024, "%d links", length);
}
