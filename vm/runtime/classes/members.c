// Each class has two open-addressed tables, keyed by a hash of name and descriptor. A slot holds 1 + the member's index
// in its low half and the top of the hash in its high half, so a probe that misses reads nothing else.
#include "vm/runtime/classes/members.h"

#include "vm/classfile/descriptor.h"

typedef struct {
  Symbol name, descriptor;
  uint32_t key;
} Signature;

typedef Signature SignatureAt(const Class *class, uint32_t index);

enum { INDEX_MASK = 0xffff };

uint32_t members_key(Symbol name, Symbol descriptor) { return symbol_hash(name) * 31 + symbol_hash(descriptor); }

static Signature signature_of(Symbol name, Symbol descriptor) {
  return (Signature){name, descriptor, members_key(name, descriptor)};
}

static Signature method_signature(const Method *method) {
  return (Signature){method_name(method), method_descriptor(method), method->key};
}

static Signature method_at(const Class *class, uint32_t index) { return method_signature(&class->methods[index]); }

static Signature field_at(const Class *class, uint32_t index) {
  return signature_of(field_name(&class->fields[index]), field_descriptor(&class->fields[index]));
}

// The slot of the member, or the empty one where it belongs.
static inline uint32_t *probe(const Class *class, MemberTable table, SignatureAt *member_at, Signature wanted) {
  for (uint32_t i = wanted.key;; i++) {
    uint32_t *slot = &table.slots[i & table.mask];
    if (*slot == 0)
      return slot;
    if ((*slot ^ wanted.key) <= INDEX_MASK) {
      Signature found = member_at(class, (*slot & INDEX_MASK) - 1);
      if (symbol_equals(found.name, wanted.name) && symbol_equals(found.descriptor, wanted.descriptor))
        return slot;
    }
  }
}

static inline bool fill_table(const Class *class, MemberTable *table, uint32_t count, SignatureAt *member_at,
                              const char *kind, Refusal *refusal) {
  while (table->mask < count + count / 2)
    table->mask = 2 * table->mask + 1;
  table->slots = ARENA_NEW(class->arena, uint32_t, table->mask + 1);
  for (uint32_t i = 0; i < count; i++) {
    Signature member = member_at(class, i);
    uint32_t *slot = probe(class, *table, member_at, member);
    if (*slot)
      return refuse(refusal, JDK_CLASS_FORMAT_ERROR,
                    "Duplicate %s name \"%.*s\" with signature \"%.*s\" in class file %.*s", kind,
                    SYMBOL_ARGS(member.name), SYMBOL_ARGS(member.descriptor), SYMBOL_ARGS(class->name));
    *slot = (member.key & ~(uint32_t)INDEX_MASK) | (i + 1);
  }
  return true;
}

bool members_index(Class *class, Refusal *refusal) {
  return fill_table(class, &class->field_table, class->field_count, field_at, "field", refusal) &&
         fill_table(class, &class->method_table, class->method_count, method_at, "method", refusal);
}

// ---- Fields

Symbol field_name(const Field *field) {
  return field->injected ? symbol_of(jdk_field_row(field->file_offset)->name)
                         : class_symbol_at(field->holder, field->file_offset + 2);
}

Symbol field_descriptor(const Field *field) {
  return field->injected ? symbol_of(jdk_field_row(field->file_offset)->descriptor)
                         : class_symbol_at(field->holder, field->file_offset + 4);
}

static Field *declared_field(const Class *class, Signature wanted) {
  uint32_t slot = class->field_count ? *probe(class, class->field_table, field_at, wanted) : 0;
  return slot ? &class->fields[(slot & INDEX_MASK) - 1] : NULL;
}

Field *class_declared_field(const Class *class, Symbol name, Symbol descriptor) {
  return declared_field(class, signature_of(name, descriptor));
}

static bool interface_has_field(const Class *interface, Signature wanted) {
  for (uint32_t i = 0; i <= interface->itable_mask; i++)
    if (interface->itable[i].interface && declared_field(interface->itable[i].interface, wanted))
      return true;
  return declared_field(interface, wanted);
}

// The specification's recursion can meet an interface by exponentially many paths, so this looks before it descends.
// It takes only a field whose flags, under `mask`, are `flags`. Those of interfaces are all static.
static Field *find_field(const Class *class, Signature wanted, uint16_t mask, uint16_t flags) {
  while (class) {
    Field *field = declared_field(class, wanted);
    if (field && (field->flags & mask) == flags)
      return field;
    uint32_t i = (ACC_STATIC & mask) == flags ? 0 : class->interface_count;
    while (i < class->interface_count && !interface_has_field(class->interfaces[i], wanted))
      i++;
    class = i < class->interface_count ? class->interfaces[i] : class->super;
  }
  return NULL;
}

Field *class_find_field(const Class *class, Symbol name, Symbol descriptor) {
  return find_field(class, signature_of(name, descriptor), 0, 0);
}

Field *class_find_field_of_kind(const Class *class, Symbol name, Symbol descriptor, bool is_static) {
  return find_field(class, signature_of(name, descriptor), ACC_STATIC, is_static ? ACC_STATIC : 0);
}

// ---- Methods

static Method *declared_method(const Class *class, Signature wanted) {
  uint32_t slot = class->method_count ? *probe(class, class->method_table, method_at, wanted) : 0;
  return slot ? &class->methods[(slot & INDEX_MASK) - 1] : NULL;
}

Method *class_declared_method(const Class *class, Symbol name, Symbol descriptor) {
  return declared_method(class, signature_of(name, descriptor));
}

Method *members_matching_method(const Class *class, const Method *like) {
  return declared_method(class, method_signature(like));
}

static int compare_load_order(const void *a, const void *b) {
  uint32_t first = (*(Method *const *)a)->holder->load_order, second = (*(Method *const *)b)->holder->load_order;
  return (first > second) - (first < second);
}

// Keeps a list of the candidates that no other one so far is more specific than.
SpecificMethods members_maximally_specific(const Class *class, Symbol name, Symbol descriptor) {
  Signature wanted = signature_of(name, descriptor);
  AUTO_FREE Method **best = memory_resize(NULL, class->itable_mask + 1, sizeof *best);
  uint32_t count = 0;
  for (uint32_t i = 0; i <= class->itable_mask; i++) {
    Method *method = class->itable[i].interface ? declared_method(class->itable[i].interface, wanted) : NULL;
    if (!method || method->flags & (ACC_PRIVATE | ACC_STATIC))
      continue;
    uint32_t kept = 0;
    bool overridden = false;
    for (uint32_t j = 0; j < count; j++) {
      overridden |= class_find_interface(best[j]->holder, method->holder) != NULL;
      if (!class_find_interface(method->holder, best[j]->holder))
        best[kept++] = best[j];
    }
    count = kept;
    if (!overridden)
      best[count++] = method;
  }
  qsort(best, count, sizeof *best, compare_load_order);
  SpecificMethods found = {.any = count ? best[0] : NULL};
  for (uint32_t i = 0; i < count && !found.rival; i++)
    if (!(best[i]->flags & ACC_ABSTRACT))
      *(found.concrete ? &found.rival : &found.concrete) = best[i];
  return found;
}

static Method *find_signature_polymorphic(const Class *class, Symbol name) {
  if (class->privileged && class_is_in(class, JDK_INVOKE_PACKAGE))
    for (Method *method = class->methods; method < class->methods + class->method_count; method++)
      if (method->traits & METHOD_SIGNATURE_POLYMORPHIC && symbol_equals(method_name(method), name))
        return method;
  return NULL;
}

Method *class_find_method(const Class *class, Symbol name, Symbol descriptor) {
  Signature wanted = signature_of(name, descriptor);
  const Class *each = class;
  do {
    Method *method = declared_method(each, wanted);
    if (!method)
      method = find_signature_polymorphic(each, name);
    // An interface sees only the public instance methods of Object.
    if (method &&
        (each == class || !class_is_interface(class) || (method->flags & (ACC_PUBLIC | ACC_STATIC)) == ACC_PUBLIC))
      return method;
  } while ((each = each->super));
  SpecificMethods inherited = members_maximally_specific(class, name, descriptor);
  return inherited.concrete ? inherited.concrete : inherited.any;
}

char *members_method_text(const Class *class, Symbol name, Symbol descriptor) {
  AUTO_FREE char *result = descriptor_to_source(descriptor_shape(descriptor).result);
  AUTO_FREE char *parameters = descriptor_to_source(descriptor);
  return memory_format("%s %s%s%.*s(%s)", result, class ? class->binary_name : "", class ? "." : "", SYMBOL_ARGS(name),
                       parameters);
}

char *method_to_text(const Method *method) {
  return members_method_text(method->holder, method_name(method), method_descriptor(method));
}
