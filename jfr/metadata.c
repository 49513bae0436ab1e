// Walks the tree of elements once (metadata_encoder.c draws it), making a type for each `class` and a field for each
// `field` under one. A field may name a type that comes later, so they are linked, and matched with the schema, after.
#include "jfr/metadata.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_TREE_DEPTH = 16 };

typedef struct {
  JfrMetadata *metadata;
  JfrCursor cursor;
  const char **strings;
  size_t string_count;
} Parser;

// The attributes that matter here. An absent one is empty.
typedef struct {
  const char *tag, *name, *id, *type_id, *simple_type, *constant_pool, *dimension, *value;
} Element;

static bool equal(const char *a, const char *b) { return strcmp(a, b) == 0; }

static const char *read_string(Parser *parser) {
  uint64_t index = jfr_cursor_varint(&parser->cursor);
  if (index < parser->string_count)
    return parser->strings[index] ?: "";
  jfr_cursor_fail(&parser->cursor);
  return "";
}

static Element read_element(Parser *parser) {
  Element element = {read_string(parser), "", "", "", "", "", "", ""};
  const struct {
    const char *name, **value;
  } wanted[] = {
      {"name", &element.name},
      {"id", &element.id},
      {"class", &element.type_id},
      {"simpleType", &element.simple_type},
      {"constantPool", &element.constant_pool},
      {"dimension", &element.dimension},
      {"value", &element.value},
  };
  for (size_t count = jfr_cursor_count(&parser->cursor); count > 0; count--) {
    const char *name = read_string(parser), *value = read_string(parser);
    for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++)
      if (equal(name, wanted[i].name))
        *wanted[i].value = value;
  }
  return element;
}

static uint64_t to_number(const char *text) { return strtoull(text, NULL, 10); }

static JfrForm form_of(const Element *element) {
  static const struct {
    const char *name;
    JfrForm form;
  } primitives[] = {
      {"boolean", JFR_FORM_BYTE}, {"byte", JFR_FORM_BYTE},     {"char", JFR_FORM_VARINT},
      {"short", JFR_FORM_VARINT}, {"int", JFR_FORM_VARINT},    {"long", JFR_FORM_VARINT},
      {"float", JFR_FORM_FLOAT},  {"double", JFR_FORM_DOUBLE}, {"java.lang.String", JFR_FORM_STRING},
  };
  for (size_t i = 0; i < sizeof primitives / sizeof *primitives; i++)
    if (equal(element->name, primitives[i].name))
      return primitives[i].form;
  return *element->simple_type ? JFR_FORM_WRAPPER : JFR_FORM_STRUCT;
}

static JfrFileType *add_type(JfrMetadata *metadata, const Element *element, size_t max_field_count) {
  JfrFileType *type = bump_allocate(&metadata->arena, sizeof *type);
  *type = (JfrFileType){.name = element->name, .form = form_of(element), .next = metadata->types};
  type->fields = bump_allocate(&metadata->arena, max_field_count * sizeof *type->fields);
  metadata->types = type;
  if (type->form == JFR_FORM_STRING)
    metadata->string_type = type;
  table_put(&metadata->by_id, to_number(element->id), type);
  return type;
}

static JfrFileField *add_field(JfrFileType *type, const Element *element) {
  JfrFileField *field = &type->fields[type->field_count++];
  *field = (JfrFileField){
      .name = element->name,
      .type_id = to_number(element->type_id),
      .is_constant = *element->constant_pool != '\0',
      .is_array = to_number(element->dimension) > 0,
  };
  return field;
}

// These are the values of jdk.jfr.Timespan besides TICKS.
static void note_unit(JfrFileField *field, const char *annotation_value) {
  static const char *const units[] = {"NANOSECONDS", "MICROSECONDS", "MILLISECONDS", "SECONDS"};
  int64_t nanos = 1;
  for (size_t i = 0; i < sizeof units / sizeof *units; i++, nanos *= 1000)
    if (equal(annotation_value, units[i]))
      field->unit_nanos = nanos;
}

// `type` and `field` are what the parent element declares, if anything.
static void parse_element(Parser *parser, unsigned depth, JfrFileType *type, JfrFileField *field) {
  if (depth > MAX_TREE_DEPTH)
    jfr_cursor_fail(&parser->cursor);
  Element element = read_element(parser);
  size_t child_count = jfr_cursor_count(&parser->cursor);
  if (field)
    note_unit(field, element.value);
  field = type && equal(element.tag, "field") ? add_field(type, &element) : NULL;
  type = depth == 2 && equal(element.tag, "class") ? add_type(parser->metadata, &element, child_count) : NULL;
  for (; child_count > 0 && !parser->cursor.failed; child_count--)
    parse_element(parser, depth + 1, type, field);
}

static void match_type(JfrFileType *type, const JfrSchema *schema) {
  if (type->form == JFR_FORM_WRAPPER && type->field_count != 1)
    type->form = JFR_FORM_STRUCT;
  for (uint32_t i = 0; i < schema->type_count && type->form == JFR_FORM_STRUCT; i++)
    if (equal(type->name, schema->types[i].name))
      type->target = &schema->types[i];
}

static bool is_string(const JfrFileType *type) {
  if (type->form == JFR_FORM_WRAPPER && !type->fields[0].is_array)
    type = type->fields[0].type;
  return type->form == JFR_FORM_STRING;
}

static bool fits(const JfrFileField *field, const JfrField *target) {
  if (field->is_array != (target->kind == JFR_ARRAY))
    return false;
  if (target->type)
    return field->type->target == target->type && field->is_constant == (target->kind == JFR_CONSTANT);
  if (target->kind == JFR_STRING)
    return is_string(field->type);
  return !field->is_constant && (field->type->form == JFR_FORM_VARINT || field->type->form == JFR_FORM_BYTE);
}

static void match_fields(JfrFileType *type) {
  for (JfrFileField *field = type->fields; field < type->fields + type->field_count; field++)
    for (uint32_t i = 0; i < type->target->field_count; i++)
      if (equal(field->name, type->target->fields[i].name) && fits(field, &type->target->fields[i]))
        field->target = &type->target->fields[i];
}

static bool link_types(JfrMetadata *metadata, const JfrSchema *schema) {
  for (JfrFileType *type = metadata->types; type; type = type->next) {
    match_type(type, schema);
    for (JfrFileField *field = type->fields; field < type->fields + type->field_count; field++) {
      field->type = table_get(&metadata->by_id, field->type_id);
      if (!field->type)
        return false;
    }
  }
  for (JfrFileType *type = metadata->types; type; type = type->next)
    if (type->target)
      match_fields(type);
  return true;
}

bool jfr_metadata_parse(JfrMetadata *metadata, JfrCursor record, const JfrSchema *schema) {
  Parser parser = {.metadata = metadata, .cursor = record};
  for (int i = 0; i < 3; i++) // The start time, the duration and the version.
    jfr_cursor_varint(&parser.cursor);
  parser.string_count = jfr_cursor_count(&parser.cursor);
  parser.strings = bump_allocate(&metadata->arena, parser.string_count * sizeof *parser.strings);
  for (size_t i = 0; i < parser.string_count; i++)
    parser.strings[i] = jfr_cursor_string(&parser.cursor, jfr_cursor_byte(&parser.cursor), &metadata->arena);
  parse_element(&parser, 0, NULL, NULL);
  if (!parser.cursor.failed && link_types(metadata, schema))
    return true;
  jfr_metadata_free(metadata);
  return false;
}

void jfr_metadata_free(JfrMetadata *metadata) {
  table_clear(&metadata->by_id);
  bump_free(&metadata->arena);
  *metadata = (JfrMetadata){0};
}
