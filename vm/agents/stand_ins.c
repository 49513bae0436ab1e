// A leaf stands in for a method of the JDK and for what that calls, and a common call site for the JDK's bootstrap
// method and the code that it would make. None may go on doing so for a method that an agent has changed.
//
// Agents add constants at the end of a pool and leave most methods alone, so those are told by their bytes.
#include "vm/agents/environment.h"
#include "vm/interpreter/code_cache.h"
#include "vm/runtime/classes/constant_pool.h"
#include "vm/runtime/classes/members.h"
#include "vm/runtime/threads/thread.h"
#include "vm/runtime/upcalls.h"

enum { LEAF_DEPTH = 4 }; // No leaf does the work of a longer chain of calls.

static _Atomic bool library_has_changed;

bool leaf_declining(const Slot *, Slot *) { return false; }

static bool pool_extends(const ClassFile *before, const ClassFile *after) {
  enum { POOL_OFFSET = 10, BYTES_BEFORE_INTERFACES = 8 };
  uint32_t end = before->interfaces_offset - BYTES_BEFORE_INTERFACES;
  return end <= after->bytes.length &&
         memcmp(before->bytes.start + POOL_OFFSET, after->bytes.start + POOL_OFFSET, end - POOL_OFFSET) == 0;
}

static size_t body_bytes(const Method *method) {
  return method->bytecode_length + 2U + 8 * method_handler_count(method);
}

static bool same_body(const Method *a, const Method *b) {
  return body_bytes(a) == body_bytes(b) && memcmp(a->bytecode, b->bytecode, body_bytes(a)) == 0;
}

void stand_ins_mark_changes(const Class *before, Class *draft) {
  bool comparable = before && pool_extends(before->file, draft->file);
  for (Method *method = draft->methods; method < draft->methods + draft->method_count; method++) {
    const Method *old = before ? members_matching_method(before, method) : NULL;
    bool is_same = old && (old->bytecode && method->bytecode ? comparable && same_body(old, method)
                                                             : old->bytecode == method->bytecode);
    method->traits |= is_same ? old->traits & METHOD_CHANGED : METHOD_CHANGED;
  }
}

// A leaf declines where the bytecode would throw, so exceptions do not count.
static bool reaches_change(const Method *method, uint32_t depth) {
  if (method->traits & METHOD_CHANGED)
    return true;
  for (uint32_t bci = 0; depth > 0 && bci < method->bytecode_length; bci += bytecode_length(method->bytecode, bci)) {
    if (method->bytecode[bci] < OP_INVOKEVIRTUAL || method->bytecode[bci] > OP_INVOKEINTERFACE)
      continue;
    MemberRef member = constant_pool_member(method->file, read_u2(method->bytecode + bci + 1));
    const Class *class = loader_find_loaded(&boot_loader, constant_pool_symbol(method->file, member.class_index));
    const Method *callee = class && !class_is_subtype(class, jdk_loaded_class(JDK_THROWABLE))
                               ? class_find_method(class, member.name, member.descriptor)
                               : NULL;
    if (callee && reaches_change(callee, depth - 1))
      return true;
  }
  return false;
}

// A native's leaf may be its only body.
bool agents_forbid_leaf(const Method *method) {
  return library_has_changed && method->bytecode && reaches_change(method, LEAF_DEPTH);
}

static bool serves_common_sites(const Class *class) {
  static const JdkClass helpers[] = {JDK_STRING, JDK_CONCAT_HELPER, JDK_OBJECTS, JDK_OBJECT_METHODS};
  bool found = class_is_in(class, JDK_INVOKE_PACKAGE) || (class->super && class->super->well_known == JDK_NUMBER);
  for (size_t i = 0; i < sizeof helpers / sizeof *helpers; i++)
    found |= class->well_known == helpers[i];
  return found;
}

static bool is_any(const Code *code) { return code != NULL; }
static bool is_compiled(const Code *code) { return code->compiled; }

// The sites are linked again when they next run, by the JDK.
static void dismiss_common_sites(Thread *t) {
  threads_stop(t);
  options.link_common_sites = false;
  for (const Class *class = loader_first_class(); class; class = class->next)
    call_sites_forget_common(class->file);
  threads_resume(t);
  code_cache_withdraw(t, is_any);
  code_cache_relink_sites(t);
}

void stand_ins_dismiss(Thread *t, const Class *class) {
  bool has_changed = false;
  for (uint32_t i = 0; class->loader == &boot_loader && i < class->method_count; i++)
    has_changed |= (class->methods[i].traits & METHOD_CHANGED) != 0;
  if (!has_changed)
    return;
  library_has_changed = true;
  bool has_lost_leaf = false;
  for (Class *each = loader_first_class(); each; each = each->next)
    for (Method *method = each->methods; each->loader == &boot_loader && method < each->methods + each->method_count;
         method++)
      if (method->leaf && method->leaf != leaf_declining && agents_forbid_leaf(method)) {
        method->leaf = leaf_declining;
        method->traits |= METHOD_CHANGED;
        has_lost_leaf = true;
      }
  if (has_lost_leaf) // Machine code has its address, or its body.
    code_cache_withdraw(t, is_compiled);
  if (options.link_common_sites && serves_common_sites(class))
    dismiss_common_sites(t);
}
