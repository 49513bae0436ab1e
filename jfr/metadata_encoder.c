// The metadata is a tree like an XML document's, after a table of the strings that it uses:
//
//   root
//     metadata
//       class id name superType
//         field name class constantPool dimension
//           annotation class value
//         annotation class value
//     region gmtOffset
//
// An element is its name, its count of attributes, their names and values, its count of children, and the children.
// Primitives and annotations are classes too, and each file must declare those it uses.
#include "jfr/metadata_encoder.h"

#include "jfr/encoder.h"
#include "jfr/format.h"

#include <stdio.h>
#include <string.h>

typedef enum {
  ID_NONE,
  ID_BOOLEAN = JFR_CHECKPOINT_ID + 1,
  ID_SHORT,
  ID_INT,
  ID_LONG,
  ID_STRING,
  ID_CONTENT_TYPE, // This and the rest are annotations.
  ID_LABEL,
  ID_CATEGORY,
  ID_UNSIGNED, // This and the rest say how to show a value, and bear ID_CONTENT_TYPE.
  ID_DATA_AMOUNT,
  ID_ADDRESS,
  ID_TIMESTAMP,
  ID_TIMESPAN,
  ID_END,
} BuiltinId;
_Static_assert((int)ID_END <= (int)JFR_FIRST_SCHEMA_ID, "the built-in types need more ids");

static const struct {
  const char *name;
  bool has_value;
} builtins[ID_END] = {
    [ID_BOOLEAN] = {"boolean", false},
    [ID_SHORT] = {"short", false},
    [ID_INT] = {"int", false},
    [ID_LONG] = {"long", false},
    [ID_STRING] = {"java.lang.String", false},
    [ID_CONTENT_TYPE] = {"jdk.jfr.ContentType", false},
    [ID_LABEL] = {"jdk.jfr.Label", true},
    [ID_CATEGORY] = {"jdk.jfr.Category", true},
    [ID_UNSIGNED] = {"jdk.jfr.Unsigned", false},
    [ID_DATA_AMOUNT] = {"jdk.jfr.DataAmount", true},
    [ID_ADDRESS] = {"jdk.jfr.MemoryAddress", false},
    [ID_TIMESTAMP] = {"jdk.jfr.Timestamp", true},
    [ID_TIMESPAN] = {"jdk.jfr.Timespan", true},
};

static const struct {
  BuiltinId type, annotation;
  const char *unit;
} kinds[JFR_ARRAY + 1] = {
#define KIND(name, CType, type, annotation, unit) [JFR_##name] = {ID_##type, ID_##annotation, unit},
#include "jfr/kinds.def"
};

typedef struct {
  const JfrSchema *schema;
  JfrPool known_strings;
  Buffer strings, elements;
} Tree;

// Its value is NULL if the attribute is to be left out.
typedef struct {
  const char *name, *value;
} Attribute;

typedef struct {
  char text[24];
} Number;

static Number number(long value) {
  Number result;
  snprintf(result.text, sizeof result.text, "%ld", value);
  return result;
}

static void add_string(Tree *tree, const char *string) {
  uint64_t known_count = tree->known_strings.count;
  uint64_t position = jfr_pool_number(&tree->known_strings, (const uint8_t *)string, strlen(string));
  if (position > known_count)
    jfr_append_string(&tree->strings, string);
  jfr_append_varint(&tree->elements, position - 1);
}

enum { MAX_ATTRIBUTES = 5 };
typedef Attribute Attributes[MAX_ATTRIBUTES];

// The next `child_count` elements, with their own children, are this one's.
static void add_element(Tree *tree, const char *name, size_t child_count, const Attributes attributes) {
  add_string(tree, name);
  size_t count = 0;
  for (size_t i = 0; i < MAX_ATTRIBUTES; i++)
    count += attributes[i].value != NULL;
  jfr_append_varint(&tree->elements, count);
  for (size_t i = 0; i < MAX_ATTRIBUTES; i++) {
    if (attributes[i].value) {
      add_string(tree, attributes[i].name);
      add_string(tree, attributes[i].value);
    }
  }
  jfr_append_varint(&tree->elements, child_count);
}

static void add_annotation(Tree *tree, BuiltinId id, const char *value) {
  add_element(tree, "annotation", 0, (Attributes){{"class", number(id).text}, {"value", value}});
}

static void add_category(Tree *tree, const char *category) {
  char levels[128], *rest = levels;
  snprintf(levels, sizeof levels, "%s", category);
  Number id = number(ID_CATEGORY);
  Attributes attributes = {{"class", id.text}, {"value-0", NULL}, {"value-1", NULL}, {"value-2", NULL}};
  for (Attribute *level = &attributes[1]; level->name; level++)
    level->value = strsep(&rest, "/");
  add_element(tree, "annotation", 0, attributes);
}

static void add_builtin(Tree *tree, BuiltinId id) {
  bool is_content_type = id >= ID_UNSIGNED;
  add_element(tree, "class", builtins[id].has_value + is_content_type,
              (Attributes){{"id", number(id).text},
                           {"name", builtins[id].name},
                           {"superType", id >= ID_CONTENT_TYPE ? "java.lang.annotation.Annotation" : NULL}});
  if (builtins[id].has_value)
    add_element(tree, "field", 0,
                (Attributes){{"name", "value"},
                             {"class", number(ID_STRING).text},
                             {"dimension", id == ID_CATEGORY ? "1" : NULL}});
  if (is_content_type)
    add_annotation(tree, ID_CONTENT_TYPE, NULL);
}

static void add_field(Tree *tree, const JfrField *field) {
  Number id = number(field->type ? jfr_type_id(tree->schema, field->type) : kinds[field->kind].type);
  BuiltinId annotation = kinds[field->kind].annotation;
  add_element(tree, "field", 1 + (annotation != ID_NONE),
              (Attributes){{"name", field->name},
                           {"class", id.text},
                           {"constantPool", field->kind == JFR_CONSTANT ? "true" : NULL},
                           {"dimension", field->kind == JFR_ARRAY ? "1" : NULL}});
  add_annotation(tree, ID_LABEL, field->label);
  if (annotation != ID_NONE)
    add_annotation(tree, annotation, kinds[field->kind].unit);
}

static void add_type(Tree *tree, const JfrType *type) {
  add_element(tree, "class", type->field_count + 1 + (type->category != NULL),
              (Attributes){{"id", number(jfr_type_id(tree->schema, type)).text},
                           {"name", type->name},
                           {"superType", type->category ? "jdk.jfr.Event" : NULL}});
  for (uint32_t i = 0; i < type->field_count; i++)
    add_field(tree, &type->fields[i]);
  add_annotation(tree, ID_LABEL, type->label);
  if (type->category)
    add_category(tree, type->category);
}

void jfr_metadata_encode(const JfrSchema *schema, long utc_offset_seconds, Buffer *out) {
  Tree tree = {.schema = schema};
  add_element(&tree, "root", 2, (Attributes){{0}});
  add_element(&tree, "metadata", ID_END - ID_BOOLEAN + schema->type_count, (Attributes){{0}});
  for (BuiltinId id = ID_BOOLEAN; id < ID_END; id++)
    add_builtin(&tree, id);
  for (uint32_t i = 0; i < schema->type_count; i++)
    add_type(&tree, &schema->types[i]);
  add_element(&tree, "region", 0, (Attributes){{"gmtOffset", number(utc_offset_seconds * 1000).text}});

  // After the type come a start time, a duration and a version, which never changes within a file.
  Buffer body = {0};
  buffer_append(&body, (uint8_t[]){JFR_METADATA_ID, 0, 0, 0}, 4);
  jfr_append_varint(&body, tree.known_strings.count);
  buffer_append(&body, tree.strings.bytes, tree.strings.size_bytes);
  buffer_append(&body, tree.elements.bytes, tree.elements.size_bytes);
  jfr_append_record(out, &body);

  buffer_free(&body);
  buffer_free(&tree.elements);
  buffer_free(&tree.strings);
  jfr_pool_clear(&tree.known_strings);
}
