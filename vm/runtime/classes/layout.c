// Fields are packed from where the superclass's end, which need not be a multiple of 8. At each offset goes the widest
// field left that is aligned there, so narrow fields fill what would be padding before wide ones.
#include "vm/runtime/classes/layout.h"

#include <stdio.h>

Class *class_table[GC_MAX_TYPES];

static Field *fields_end(const Class *class) {
  return class->fields + class->field_count + class->injected_field_count;
}

static void inject_fields(Class *class) {
  uint32_t count = 0;
  for (JdkField id = 0; id < JDK_FIELDS_LISTED; id++)
    count += jdk_field_row(id)->class == class->well_known && jdk_field_row(id)->injected;
  if (count == 0)
    return;
  Field *fields = ARENA_NEW(class->arena, Field, class->field_count + count);
  class->fields = memcpy(fields, class->fields, class->field_count * sizeof *fields);
  for (JdkField id = 0; id < JDK_FIELDS_LISTED; id++) {
    const JdkMemberRow *row = jdk_field_row(id);
    if (row->class == class->well_known && row->injected)
      fields[class->field_count + class->injected_field_count++] = (Field){.holder = class,
                                                                           .file_offset = id,
                                                                           .flags = ACC_PRIVATE,
                                                                           .type = type_of_descriptor(*row->descriptor),
                                                                           .injected = true};
  }
}

// `kind` is ACC_STATIC or 0.
static Field *next_field(const Class *class, Field *from, uint16_t kind, uint32_t size_shift) {
  for (; from < fields_end(class); from++)
    if ((from->flags & ACC_STATIC) == kind && type_size_shift(from->type) == size_shift)
      return from;
  return NULL;
}

// Returns the offset at which the fields end.
static uint32_t place_fields(Class *class, uint16_t kind, uint32_t offset) {
  Field *waiting[4]; // The next of each width.
  for (uint32_t shift = 0; shift < 4; shift++)
    waiting[shift] = next_field(class, class->fields, kind, shift);
  while (waiting[0] || waiting[1] || waiting[2] || waiting[3]) {
    int shift = __builtin_ctz(offset | 8);
    while (shift >= 0 && !waiting[shift])
      shift--;
    if (shift < 0) {
      offset++;
      continue;
    }
    waiting[shift]->offset_bytes = offset;
    waiting[shift] = next_field(class, waiting[shift] + 1, kind, shift);
    offset += 1U << shift;
  }
  return offset;
}

static GcTypeId define_type(const GcType *type, Class *class_of_instances) {
  GcTypeId id = gc_type_define(type);
  if (id)
    class_table[id] = class_of_instances;
  return id;
}

// Defines a type like `base`, with the class's fields of one kind added.
static GcTypeId define_extension(const Class *class, uint16_t kind, GcType base, uint32_t end_bytes,
                                 Class *class_of_instances) {
  AUTO_FREE uint32_t *offsets =
      memory_resize(NULL, base.reference_count + (fields_end(class) - class->fields) + 1, sizeof *offsets);
  for (uint32_t i = 0; i < base.reference_count; i++)
    offsets[i] = base.reference_offsets[i];
  for (const Field *field = class->fields; field < fields_end(class); field++)
    if ((field->flags & ACC_STATIC) == kind && field->type == TYPE_REFERENCE)
      offsets[base.reference_count++] = field->offset_bytes;
  base.reference_offsets = offsets;
  base.size_bytes = end_bytes;
  base.permanent = class->permanent;
  return define_type(&base, class_of_instances);
}

// The four kinds of reference; their subclasses inherit the kind.
static void set_reference_kind(GcType *type, JdkClass listed) {
  switch (listed) {
  case JDK_SOFT_REFERENCE: type->kind = GC_KIND_SOFT; break;
  case JDK_WEAK_REFERENCE: type->kind = GC_KIND_WEAK; break;
  case JDK_FINAL_REFERENCE: type->kind = GC_KIND_FINAL; break;
  case JDK_PHANTOM_REFERENCE: type->kind = GC_KIND_PHANTOM; break;
  default: return;
  }
  type->referent_offset = jdk_field_offset(JDK_REFERENCE_REFERENT);
  type->pending_offset = jdk_field_offset(JDK_REFERENCE_DISCOVERED);
  type->inactive_offset = jdk_field_offset(JDK_REFERENCE_NEXT);
}

bool layout_instances(Class *class) {
  if (class->well_known != JDK_CLASSES_LISTED)
    inject_fields(class);
  class->fields_end_bytes = place_fields(class, 0, class->super ? class->super->fields_end_bytes : GC_FIELDS_OFFSET);
  class->instance_size_bytes = gc_align(class->fields_end_bytes);
  GcType base = class->super ? *gc_type(class->super->id) : (GcType){.kind = GC_KIND_INSTANCE};
  set_reference_kind(&base, class->well_known);
  class->id = define_extension(class, 0, base, class->fields_end_bytes, class);
  return class->id != 0;
}

bool layout_mirror(Class *class) {
  Class *class_class = jdk_loaded_class(JDK_CLASS);
  uint32_t start = class_class->instance_size_bytes, end = place_fields(class, ACC_STATIC, start);
  class->mirror_id =
      end == start ? class_class->id : define_extension(class, ACC_STATIC, *gc_type(class_class->id), end, class_class);
  return class->mirror_id != 0;
}

bool layout_without_fields(Class *class) {
  GcType type = {.kind = GC_KIND_INSTANCE, .size_bytes = GC_FIELDS_OFFSET, .permanent = class->permanent};
  if (class_is_array(class)) {
    type.kind = class->element_type == TYPE_REFERENCE ? GC_KIND_REFERENCE_ARRAY : GC_KIND_DATA_ARRAY;
    type.element_shift = type_size_shift(class->element_type);
  }
  class->mirror_id = jdk_loaded_class(JDK_CLASS)->id;
  class->id = define_type(&type, class);
  return class->id != 0;
}

// ---- Names

void layout_name_type(GcHooks *, GcTypeId id, GcName *name) {
  if (class_table[id])
    snprintf(name->text, sizeof name->text, "%s", class_table[id]->binary_name);
}

static const Field *field_at(const Class *class, uint16_t kind, uint32_t offset) {
  for (; class; class = kind == ACC_STATIC ? NULL : class->super)
    for (const Field *field = class->fields; field < fields_end(class); field++)
      if ((field->flags & ACC_STATIC) == kind && field->offset_bytes == offset)
        return field;
  return NULL;
}

void layout_name_field(GcHooks *, GcTypeId id, uint32_t offset, GcName *name) {
  const Field *field = field_at(class_table[id], 0, offset);
  if (!field && gc_type_owner(id) != GC_NULL) // The type of a mirror with statics is owned by that mirror.
    field = field_at(class_from_mirror(gc_type_owner(id)), ACC_STATIC, offset);
  if (field)
    snprintf(name->text, sizeof name->text, "%s.%.*s", field->holder->binary_name, SYMBOL_ARGS(field_name(field)));
}
