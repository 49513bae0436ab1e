// String concatenation: what StringConcatFactory does, with the joining in C.
//
// A site's *shape* has a letter for each operand, and its *plan* is its recipe with that letter after each mark of an
// operand: "x = \1I, name = \1T". The plan is the site's appendix. Sites of one shape share a class in java.lang:
//
//   static String concat(int a, Object b, String plan) { return join(plan, a, StringConcatHelper.stringOf(b)); }
//   static native String join(String plan, int a, String b);
#include "vm/classfile/descriptor.h"
#include "vm/jdk/leaves/text.h"
#include "vm/jdk/sites/class_writer.h"
#include "vm/jdk/sites/common_sites.h"
#include "vm/runtime/library/builtins.h"
#include "vm/runtime/throw.h"

#define CLASS_NAME "java/lang/String$$Concat"
#define STRING "Ljava/lang/String;"

enum { OPERAND_MARK = 1, CONSTANT_MARK = 2, MAX_SLOTS = 200 };

// The letters of a shape are those of descriptors, with I for all the small integers and T for a String.
enum { TEXT = 'T' };

// ---- Joining

// Where the parts go. With no array yet, they are only measured.
typedef struct {
  uint8_t *bytes;
  int64_t length;
  bool latin1;
  bool lacks_text; // An operand does.
} Output;

static inline void append(Output *out, StringView part) {
  if (out->bytes)
    text_copy(out->bytes, out->length, out->latin1, part);
  else
    out->latin1 &= part.latin1;
  out->length += part.length;
}

static inline StringView ascii(const char *text) { return (StringView){(const uint8_t *)text, strlen(text), true}; }

static inline void append_operand(Output *out, uint16_t letter, const Slot *operand) {
  uint8_t digits[MAX_DECIMAL_LENGTH];
  if (letter == 'I' || letter == 'J') {
    append(out, text_of_decimal(letter == 'I' ? operand->i : operand->j, digits));
  } else if (letter == 'C') {
    uint16_t wide = operand->i;
    uint8_t narrow = wide;
    append(out, narrow == wide ? (StringView){&narrow, 1, true} : (StringView){(const uint8_t *)&wide, 1, false});
  } else if (letter == 'Z') {
    append(out, ascii(operand->i ? "true" : "false"));
  } else if (has_text(operand->ref)) {
    append(out, text_of_string(operand->ref));
  } else {
    out->lacks_text |= operand->ref != GC_NULL;
    append(out, ascii("null"));
  }
}

// The plan's own text is Latin-1 exactly if the plan is.
static void follow_plan(Output *out, const Slot *arguments) {
  StringView plan = text_of_string(arguments[0].ref);
  const Slot *operand = &arguments[1];
  int32_t start = 0;
  for (int32_t i = 0; i < plan.length; i++) {
    if (string_view_at(plan, i) != OPERAND_MARK)
      continue;
    append(out, string_view_slice(plan, start, i - start));
    uint16_t letter = string_view_at(plan, ++i);
    append_operand(out, letter, operand);
    operand += letter == 'J' ? 2 : 1;
    start = i + 1;
  }
  append(out, string_view_slice(plan, start, plan.length - start));
}

BUILTIN(join) {
  Output measure = {.latin1 = true};
  follow_plan(&measure, arguments);
  if (measure.lacks_text)
    return throw_new(t, JDK_NULL_POINTER_EXCEPTION, NULL);
  int64_t size_bytes = measure.length << !measure.latin1;
  if (size_bytes > INT32_MAX)
    return throw_new(t, JDK_OUT_OF_MEMORY_ERROR, "Overflow: String length out of range");
  HANDLE_SCOPE(scope, t);
  Handle value = handle_new(&scope), string = handle_new(&scope);
  TRY(array_new_primitive(t, TYPE_BYTE, (int32_t)size_bytes, value));
  TRY(object_new(t, jdk_loaded_class(JDK_STRING), string));
  follow_plan(&(Output){.bytes = gc_array_elements(handle_get(value)), .latin1 = measure.latin1}, arguments);
  result->ref = text_finish_string(handle_get(string), handle_get(value), measure.latin1);
  return true;
}

LEAF(join_latin1) {
  Output measure = {.latin1 = true};
  follow_plan(&measure, arguments);
  bool is_usual = measure.latin1 && !measure.lacks_text && measure.length <= INT32_MAX;
  GcRef value = is_usual ? leaf_try_new_array(class_of_primitive_array(TYPE_BYTE), (int32_t)measure.length) : GC_NULL;
  if (value != GC_NULL)
    follow_plan(&(Output){.bytes = gc_array_elements(value), .latin1 = true}, arguments);
  return leaf_return_string(result, value);
}

BUILTINS(concat, CLASS_NAME, {"join", NULL, join});
LEAVES(concat, RELEASES(17, 25), CLASS_NAME, {"join", NULL, join_latin1});

// ---- Linking

// Writes the descriptor of a letter, and returns the end.
static char *add_descriptor(char *end, char letter) {
  if (letter == 'L')
    return stpcpy(end, "Ljava/lang/Object;");
  return letter == TEXT ? stpcpy(end, STRING) : mempcpy(end, &letter, 1);
}

static bool define_shape(Thread *t, const char *shape, Method **out) {
  size_t room = (strlen(shape) + 3) * sizeof STRING;
  AUTO_FREE char *concat = memory_allocate(room, 1);
  AUTO_FREE char *join_type = memory_allocate(room, 1);
  char *concat_end = stpcpy(concat, "("), *join_end = stpcpy(join_type, "(" STRING);
  uint32_t plan_slot = 0, slot = 0;
  for (const char *letter = shape; *letter; letter++)
    plan_slot += type_slot_count(type_of_descriptor(*letter));

  CLASS_WRITER(w, CLASS_NAME);
  emit_load(&w, TYPE_REFERENCE, plan_slot);
  for (const char *letter = shape; *letter; letter++) {
    slot = emit_load(&w, type_of_descriptor(*letter), slot);
    if (*letter == 'L')
      emit_call(&w, OP_INVOKESTATIC, "java/lang/StringConcatHelper", "stringOf", "(Ljava/lang/Object;)" STRING);
    else if (*letter == 'F' || *letter == 'D')
      emit_box_call(&w, type_of_descriptor(*letter), "toString", 1, STRING);
    concat_end = add_descriptor(concat_end, *letter);
    join_end = add_descriptor(join_end, strchr("LFD", *letter) ? TEXT : *letter);
  }
  stpcpy(concat_end, STRING ")" STRING);
  stpcpy(join_end, ")" STRING);
  emit_member(&w, OP_INVOKESTATIC, CONSTANT_METHODREF, THIS_CLASS, symbol_of("join"), symbol_of(join_type));
  emit(&w, OP_ARETURN);
  writer_end_method(&w, ACC_STATIC, symbol_of("concat"), symbol_of(concat), 1 + plan_slot);
  writer_end_method(&w, ACC_STATIC | ACC_NATIVE, symbol_of("join"), symbol_of(join_type), 0);
  return writer_define(t, &w, &jdk_loaded_class(JDK_STRING)->first_file, out);
}

// javac passes further constants only for text that holds one of the marks; such sites are left to the JDK.
bool concat_site_link(Thread *t, const Site *site, CallSite *out) {
  uint16_t recipe_index = site_argument(site, 0, CONSTANT_STRING);
  MethodShape type = descriptor_shape(site->descriptor);
  if (!recipe_index || site->bootstrap.argument_count != 1 || type.slot_count > MAX_SLOTS ||
      !symbol_is(type.result, STRING))
    return true;
  Symbol recipe = constant_pool_symbol(site->file, recipe_index);
  AUTO_FREE char *plan = memory_allocate(recipe.length + MAX_SLOTS, 1);
  char shape[MAX_SLOTS + 1] = "";
  size_t plan_length = 0, operand_count = 0;
  ParameterWalker operand = parameter_walker_start(site->descriptor);
  for (uint32_t i = 0; i < recipe.length; i++) {
    char next = plan[plan_length++] = recipe.bytes[i];
    if (next == CONSTANT_MARK || (next == OPERAND_MARK && !parameter_walker_next(&operand)))
      return true;
    if (next != OPERAND_MARK)
      continue;
    Class *class;
    TRY(site_resolve_type(t, site, operand.descriptor, &class));
    char letter = type_letter(operand.type == TYPE_BYTE || operand.type == TYPE_SHORT ? TYPE_INT : operand.type);
    plan[plan_length++] = shape[operand_count++] = class == jdk_loaded_class(JDK_STRING) ? TEXT : letter;
  }
  HANDLE_SCOPE(scope, t);
  Handle appendix = handle_new(&scope);
  return operand_count != type.parameter_count || (string_from_utf8(t, plan, plan_length, appendix) &&
                                                   class_file_add_constant(t, site->file, appendix, &out->appendix) &&
                                                   site_shared_invoker(t, shape, define_shape, &out->invoker));
}
