// The interpreter hands over each site with its rows added up. The bytecode there tells what the site calls or tests.
#include "vm/diagnostics/type_events.h"

#include "profiler/text.h"
#include "vm/base/options.h"
#include "vm/diagnostics/describe.h"
#include "vm/interpreter/type_profile.h"
#include "vm/runtime/classes/constant_pool.h"
#include "vm/runtime/threads/thread.h"

#include <ctype.h>

typedef struct {
  TypeSiteVisitor visitor;
  int64_t start_nanos;
  bool unloaded;
} Snapshot;

static Text class_constant_name(const ClassFile *file, uint32_t index) {
  return text_class_name(text_format("%.*s", SYMBOL_ARGS(constant_pool_symbol(file, index))).chars);
}

static Text target_of(const TypeSite *site) {
  if (site->opcode == OP_AASTORE)
    return (Text){""};
  const ClassFile *file = site->method->file;
  uint16_t index = read_u2(site->method->bytecode + site->bci + 1);
  if (site->opcode == OP_CHECKCAST || site->opcode == OP_INSTANCEOF)
    return class_constant_name(file, index);
  MemberRef member = constant_pool_member(file, index);
  return text_format("%s.%.*s", class_constant_name(file, member.class_index).chars, SYMBOL_ARGS(member.name));
}

static Text mnemonic_of(Opcode opcode) {
  Text name = text_format("%s", opcode_table[opcode].name);
  for (char *letter = name.chars; *letter; letter++)
    *letter = (char)tolower(*letter);
  return name;
}

static void record_site(TypeSiteVisitor *self, const TypeSite *site) {
  const Snapshot *snapshot = (const Snapshot *)self;
  const ReceiverSummary *summary = &site->summary;
  static uint64_t id; // The world is stopped.
  id++;
  ClassDescription class;
  for (uint32_t i = 0; i < summary->receiver_count; i++)
    RECORD(ReceiverRow, .start_nanos = snapshot->start_nanos, .profile_id = id,
           .type = describe_type(summary->receivers[i].class->id, &class), .count = summary->receivers[i].count);
  FrameDescription frame;
  RECORD(TypeProfile, .start_nanos = snapshot->start_nanos, .site = describe_frame(site->method, site->bci, &frame),
         .opcode = mnemonic_of(site->opcode).chars, .target = target_of(site).chars, .count = summary->count, .id = id,
         .other = summary->other_count, .other_classes = summary->unloaded_classes, .unloaded = snapshot->unloaded);
}

static bool is_wanted(void) { return options.exact_type_profiles && recorder_is_running(); }

void type_events_record_all(Thread *t) {
  if (!is_wanted())
    return;
  threads_stop(t);
  type_profile_visit_all(&(Snapshot){{record_site}, recorder_now_nanos(), false}.visitor);
  threads_resume(t);
}

void type_events_record_unloading(const Class *class) {
  for (uint32_t i = 0; is_wanted() && i < class->method_count; i++)
    type_profile_visit_method(&class->methods[i], &(Snapshot){{record_site}, recorder_now_nanos(), true}.visitor);
}
