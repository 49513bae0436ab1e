// A profile is one allocation: the header, the rows of each site, and a tally for each byte of bytecode. All profiles
// are in one list, so that unloading can clear their rows and the diagnostics can visit them.
#include "vm/interpreter/type_profile.h"

#include "gc/base/lock.h"
#include "gc/base/memory.h"
#include "vm/base/log.h"
#include "vm/base/options.h"
#include "vm/runtime/classes/class.h"

#include <ctype.h>
#include <inttypes.h>

enum { MAX_WIDTH = 64 };

static Lock lock = LOCK_OF_RANK(PROFILES);
static MethodProfile *profiles;

static uint32_t width(void) { return options.type_profile_width < MAX_WIDTH ? options.type_profile_width : MAX_WIDTH; }

static ReceiverRows *site_at(MethodProfile *profile, size_t index) {
  return (ReceiverRows *)(profile->sites + index * receiver_rows_size_bytes(width()));
}

// Counts the sites, and labels their rows if there are any yet. The optimiser has no use for those of aastore.
static uint32_t list_sites(MethodProfile *profile) {
  const Method *method = profile->method;
  uint32_t count = 0;
  for (uint32_t bci = 0; bci < method->bytecode_length; bci += bytecode_length(method->bytecode, bci)) {
    Opcode opcode = method->bytecode[bci];
    if (!type_profile_is_site(opcode) || (!profile->exact && opcode == OP_AASTORE))
      continue;
    if (profile->sites)
      *site_at(profile, count) = (ReceiverRows){.bci = (uint16_t)bci, .width = (uint16_t)width()};
    count++;
  }
  return count;
}

static bool is_counted_exactly(const Method *method) {
  const char *wanted = options.exact_library_types;
  bool is_wanted =
      !method->holder->trusted || (wanted && strncmp(method->holder->binary_name, wanted, strlen(wanted)) == 0);
  return options.print_method_data || (options.exact_type_profiles && is_wanted && !method->holder->hidden);
}

static MethodProfile *make_profile(Method *method) {
  MethodProfile header = {method, profiles, &profiles, .exact = is_counted_exactly(method)};
  size_t rows_bytes = list_sites(&header) * receiver_rows_size_bytes(width());
  MethodProfile *profile =
      memory_allocate(1, sizeof header + rows_bytes + (method->bytecode_length + 1U) * sizeof(uint16_t));
  *profile = header;
  profile->sites = (uint8_t *)(profile + 1);
  profile->site_count = list_sites(profile);
  profile->tallies = (uint16_t *)(profile->sites + rows_bytes);
  if (profiles)
    profiles->link = &profile->next;
  return profiles = profile;
}

MethodProfile *type_profile_of(Method *method, bool is_warm) {
  if (!is_warm && !is_counted_exactly(method))
    return NULL;
  if (!__atomic_load_n(&method->profile, __ATOMIC_ACQUIRE)) {
    lock_take(&lock);
    if (!method->profile)
      __atomic_store_n(&method->profile, make_profile(method), __ATOMIC_RELEASE);
    lock_release(&lock);
  }
  return method->profile;
}

static int compare_bci(const void *bci, const void *rows) {
  return *(const int *)bci - ((const ReceiverRows *)rows)->bci;
}

ReceiverRows *type_profile_rows(MethodProfile *profile, uint32_t bci) {
  return bsearch(&(int){(int)bci}, profile->sites, profile->site_count, receiver_rows_size_bytes(width()), compare_bci);
}

void type_profile_purge_all(void) {
  for (MethodProfile *profile = profiles; profile; profile = profile->next)
    for (uint32_t i = 0; i < profile->site_count; i++)
      receiver_rows_purge(site_at(profile, i));
}

void type_profile_free(MethodProfile *profile) {
  for (uint32_t i = 0; i < profile->site_count; i++)
    receiver_rows_release(site_at(profile, i));
  *profile->link = profile->next;
  if (profile->next)
    profile->next->link = profile->link;
  profile->method->profile = NULL;
  free(profile);
}

void type_profile_visit_method(const Method *method, TypeSiteVisitor *visitor) {
  MethodProfile *profile = method->profile;
  for (uint32_t i = 0; profile && profile->exact && i < profile->site_count; i++) {
    const ReceiverRows *rows = site_at(profile, i);
    TypeSite site = {method, rows->bci, method->bytecode[rows->bci], receiver_rows_summarize(rows)};
    if (site.summary.count)
      visitor->visit(visitor, &site);
    free(site.summary.receivers);
  }
}

void type_profile_visit_all(TypeSiteVisitor *visitor) {
  for (const MethodProfile *profile = profiles; profile; profile = profile->next)
    type_profile_visit_method(profile->method, visitor);
}

typedef struct {
  TypeSiteVisitor visitor;
  FILE *out;
} Printer;

static void print_site(TypeSiteVisitor *visitor, const TypeSite *site) {
  FILE *out = ((Printer *)visitor)->out;
  uint32_t entries = site->summary.receiver_count < width() ? site->summary.receiver_count : width();
  AUTO_FREE char *method =
      memory_format("%s.%.*s", site->method->holder->binary_name, SYMBOL_ARGS(method_name(site->method)));
  fprintf(out, "%s bci %u ", log_make_printable(method), site->bci);
  for (const char *letter = opcode_table[site->opcode].name; *letter; letter++)
    fputc(tolower(*letter), out);
  fprintf(out, "\n  ReceiverTypeData count(%" PRIu64 ") entries(%u)\n", site->summary.count, entries);
  for (const ReceiverCount *row = site->summary.receivers; entries--; row++) {
    AUTO_FREE char *class = memory_format("%s", row->class->binary_name);
    fprintf(out, "    %s(%" PRIu64 ")\n", log_make_printable(class), row->count);
  }
}

void type_profile_print_all(FILE *out) {
  type_profile_visit_all(&(Printer){{print_site}, out}.visitor);
  fflush(out);
}
