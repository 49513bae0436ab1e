// Checks the constant pool entry by entry, and then walks the rest of the file once. The messages are HotSpot's.
//
// A read past the end of the file, or of the attribute being checked, records the fault and gives zero. Only the first
// fault is kept, so the code that reads need not ask each time.
#include "vm/runtime/classes/format.h"

#include "vm/base/java_home.h"
#include "vm/base/options.h"
#include "vm/base/symbol_map.h"
#include "vm/classfile/descriptor.h"
#include "vm/classfile/names.h"
#include "vm/runtime/classes/attributes.h"
#include "vm/runtime/classes/constant_pool.h"

typedef enum { AS_CLASS_NAME, AS_FIELD_NAME, AS_METHOD_NAME, AS_FIELD_DESCRIPTOR, AS_METHOD_DESCRIPTOR } Grammar;

typedef struct {
  const ClassFile *file;
  Refusal *refusal;
  Symbol name;
  const uint8_t *at, *end;
  uint8_t *grammars;         // For each Utf8, a bit for each grammar that it has passed, so that it is read once.
  uint32_t bootstraps_named; // One more than the highest bootstrap method that a constant names.
  uint16_t class_flags;
  BasicType field_type; // From here on, of the member being checked.
  uint32_t argument_slots, max_locals, code_length;
  bool field_is_string;
} Checker;

__attribute__((format(printf, 2, 3))) static bool fail(const Checker *c, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  AUTO_FREE char *fault = memory_format_list(format, arguments);
  va_end(arguments);
  return refuse(c->refusal, JDK_CLASS_FORMAT_ERROR, "%s in class file %.*s", fault, SYMBOL_ARGS(c->name));
}

static bool skip(Checker *c, size_t size_bytes) {
  if (size_bytes <= (size_t)(c->end - c->at)) {
    c->at += size_bytes;
    return true;
  }
  c->at = c->end;
  if (c->end != c->file->bytes.start + c->file->bytes.length)
    return fail(c, "Wrong attribute length");
  return refuse(c->refusal, JDK_CLASS_FORMAT_ERROR, "Truncated class file");
}

static uint32_t next_u1(Checker *c) { return skip(c, 1) ? c->at[-1] : 0; }
static uint32_t next_u2(Checker *c) { return skip(c, 2) ? read_u2(c->at - 2) : 0; }
static uint32_t next_u4(Checker *c) { return skip(c, 4) ? read_u4(c->at - 4) : 0; }

// ---- The constant pool

static bool check_tag(const Checker *c, uint32_t index, ConstantTag tag) {
  return constant_pool_tag(c->file, index) == tag || fail(c, "Invalid constant pool index %u", index);
}

static bool check_text(const Checker *c, uint32_t index, Grammar grammar) {
  static const struct {
    bool (*accepts)(Symbol);
    const char *what;
  } rules[] = {
      [AS_CLASS_NAME] = {names_is_class_name, "class name"},
      [AS_FIELD_NAME] = {names_is_field_name, "field name"},
      [AS_METHOD_NAME] = {names_is_method_name, "method name"},
      [AS_FIELD_DESCRIPTOR] = {names_is_field_descriptor, "field signature"},
      [AS_METHOD_DESCRIPTOR] = {names_is_method_descriptor, "method signature"},
  };
  TRY(check_tag(c, index, CONSTANT_UTF8));
  Symbol text = constant_pool_utf8(c->file, index);
  if (!(c->grammars[index] & 1U << grammar) && !rules[grammar].accepts(text))
    return fail(c, "Illegal %s \"%.*s\"", rules[grammar].what, SYMBOL_ARGS(text));
  c->grammars[index] |= 1U << grammar;
  return true;
}

// `at` points at the indices of a name and a descriptor.
static bool check_field_name_and_type(const Checker *c, const uint8_t *at) {
  return check_text(c, read_u2(at), AS_FIELD_NAME) && check_text(c, read_u2(at + 2), AS_FIELD_DESCRIPTOR);
}

static bool check_method_name_and_type(const Checker *c, const uint8_t *at) {
  TRY(check_text(c, read_u2(at), AS_METHOD_NAME) && check_text(c, read_u2(at + 2), AS_METHOD_DESCRIPTOR));
  Symbol name = constant_pool_utf8(c->file, read_u2(at)), descriptor = constant_pool_utf8(c->file, read_u2(at + 2));
  bool takes_nothing = symbol_is(name, "<clinit>") && c->file->major_version >= 51;
  if (name.bytes[0] == '<' &&
      (descriptor.bytes[descriptor.length - 1] != 'V' || (takes_nothing && descriptor.length > 3)))
    return fail(c, "Method \"%.*s\" has illegal signature \"%.*s\"", SYMBOL_ARGS(name), SYMBOL_ARGS(descriptor));
  return true;
}

// Any constant whose second part is a NameAndType.
static bool check_member_constant(Checker *c, uint32_t index, ConstantTag tag) {
  const uint8_t *body = constant_pool_body(c->file, index);
  if (tag != CONSTANT_DYNAMIC && tag != CONSTANT_INVOKE_DYNAMIC)
    TRY(check_tag(c, read_u2(body), CONSTANT_CLASS));
  else if (read_u2(body) >= c->bootstraps_named)
    c->bootstraps_named = read_u2(body) + 1;
  TRY(check_tag(c, read_u2(body + 2), CONSTANT_NAME_AND_TYPE));
  const uint8_t *name_and_type = constant_pool_body(c->file, read_u2(body + 2));
  if (tag == CONSTANT_FIELDREF || tag == CONSTANT_DYNAMIC)
    return check_field_name_and_type(c, name_and_type);
  TRY(check_method_name_and_type(c, name_and_type));
  return tag != CONSTANT_METHODREF || !symbol_is(constant_pool_member(c->file, index).name, "<clinit>") ||
         fail(c, "Bad method name at constant pool index %u", read_u2(name_and_type));
}

static bool check_method_handle(Checker *c, uint32_t index) {
  MethodHandleRef handle = constant_pool_method_handle(c->file, index);
  if (handle.kind < REF_GET_FIELD || handle.kind > REF_INVOKE_INTERFACE)
    return fail(c, "Bad method handle kind at constant pool index %u", index);
  ConstantTag tag = handle.kind <= REF_PUT_STATIC ? CONSTANT_FIELDREF : CONSTANT_METHODREF;
  bool either = (handle.kind == REF_INVOKE_STATIC || handle.kind == REF_INVOKE_SPECIAL) && c->file->major_version >= 52;
  if (handle.kind == REF_INVOKE_INTERFACE ||
      (either && constant_pool_tag(c->file, handle.member_index) == CONSTANT_INTERFACE_METHODREF))
    tag = CONSTANT_INTERFACE_METHODREF;
  TRY(check_tag(c, handle.member_index, tag) && check_member_constant(c, handle.member_index, tag));
  Symbol name = constant_pool_member(c->file, handle.member_index).name;
  bool fits = handle.kind == REF_NEW_INVOKE_SPECIAL ? symbol_is(name, "<init>") : name.bytes[0] != '<';
  return tag == CONSTANT_FIELDREF || fits || fail(c, "Bad method name at constant pool index %u", index);
}

static bool check_constant(Checker *c, uint32_t index) {
  ConstantTag tag = constant_pool_tag(c->file, index);
  uint32_t version = c->file->major_version;
  if (version < (tag == CONSTANT_DYNAMIC ? 55U : tag >= CONSTANT_METHOD_HANDLE ? 51U : 0))
    return fail(c, "Class file version does not support constant tag %u", tag);
  const uint8_t *body = constant_pool_body(c->file, index);
  switch (tag) {
  case CONSTANT_UTF8:
    return names_is_utf8(constant_pool_utf8(c->file, index), version < 48) ||
           fail(c, "Illegal UTF8 string in constant pool");
  case CONSTANT_CLASS: return check_text(c, read_u2(body), AS_CLASS_NAME);
  case CONSTANT_STRING: return check_tag(c, read_u2(body), CONSTANT_UTF8);
  case CONSTANT_METHOD_TYPE: return check_text(c, read_u2(body), AS_METHOD_DESCRIPTOR);
  case CONSTANT_NAME_AND_TYPE:
    return check_tag(c, read_u2(body), CONSTANT_UTF8) && check_tag(c, read_u2(body + 2), CONSTANT_UTF8);
  case CONSTANT_FIELDREF:
  case CONSTANT_METHODREF:
  case CONSTANT_INTERFACE_METHODREF:
  case CONSTANT_DYNAMIC:
  case CONSTANT_INVOKE_DYNAMIC: return check_member_constant(c, index, tag);
  case CONSTANT_METHOD_HANDLE: return check_method_handle(c, index);
  case CONSTANT_MODULE:
  case CONSTANT_PACKAGE: return fail(c, "Unknown constant tag %u", tag);
  default: return true;
  }
}

// ---- The flags of classes

static bool has_all(uint32_t flags, uint32_t wanted) { return (flags & wanted) == wanted; }

uint16_t format_class_flags(const ClassFile *file, uint16_t flags) {
  if (flags & ACC_INTERFACE && file->major_version < 50)
    flags |= ACC_ABSTRACT;
  return flags & (ACC_PUBLIC | ACC_FINAL | ACC_SUPER | ACC_INTERFACE | ACC_ABSTRACT | ACC_SYNTHETIC | ACC_ANNOTATION |
                  ACC_ENUM);
}

static bool are_class_flags_legal(uint32_t flags, uint32_t version) {
  if (has_all(flags, ACC_ABSTRACT | ACC_FINAL))
    return false;
  if (flags & ACC_INTERFACE)
    return flags & ACC_ABSTRACT && (version < 49 || !(flags & (ACC_SUPER | ACC_ENUM)));
  return version < 49 || !(flags & ACC_ANNOTATION);
}

// Of the class itself, or of one in InnerClasses.
static bool check_class_flags(const Checker *c, uint32_t flags) {
  if (flags & ACC_MODULE && c->file->major_version >= 53)
    return refuse(c->refusal, JDK_NO_CLASS_DEF_FOUND_ERROR, "%.*s is not a class because access_flag ACC_MODULE is set",
                  SYMBOL_ARGS(c->name));
  return are_class_flags_legal(format_class_flags(c->file, flags), c->file->major_version) ||
         fail(c, "Illegal class modifiers 0x%X", flags);
}

// ---- Attributes

// A set of AttributeId.
typedef uint32_t AttributeSet;

static bool check_attributes(Checker *c, uint32_t places, AttributeSet *found);

static bool check_layout_item(Checker *c, char letter, const AttributeRule *rule) {
  uint32_t value = next_u2(c);
  if (letter == '.' || (value == 0 && letter <= 'Z'))
    return true;
  if (letter == 'b')
    return value < c->code_length || fail(c, "Invalid pc in %s", rule->name);
  letter |= 'a' - 'A';
  ConstantTag tag = letter == 'u' ? CONSTANT_UTF8 : letter == 'c' ? CONSTANT_CLASS : CONSTANT_NAME_AND_TYPE;
  return constant_pool_tag(c->file, value) == tag ||
         fail(c, "Invalid constant pool index %u in %s attribute", value, rule->name);
}

static bool check_layout(Checker *c, const AttributeRule *rule) {
  const char *row = rule->layout;
  if (*row == '?')
    return skip(c, c->end - c->at);
  uint32_t count = *row == '*' ? next_u2(c) : *row == '+' ? next_u1(c) : 1;
  for (row += *row == '*' || *row == '+'; count > 0 && !c->refusal->message; count--)
    for (const char *letter = row; *letter; letter++)
      TRY(check_layout_item(c, *letter, rule));
  return true;
}

static bool check_constant_value(Checker *c) {
  ConstantTag expected = CONSTANT_INTEGER, tag = constant_pool_tag(c->file, next_u2(c));
  switch (c->field_type) {
  case TYPE_LONG: expected = CONSTANT_LONG; break;
  case TYPE_FLOAT: expected = CONSTANT_FLOAT; break;
  case TYPE_DOUBLE: expected = CONSTANT_DOUBLE; break;
  case TYPE_REFERENCE: expected = CONSTANT_STRING; break;
  default: break;
  }
  return (tag == expected && (tag != CONSTANT_STRING || c->field_is_string)) ||
         fail(c, "Inconsistent constant value type");
}

static bool check_code(Checker *c) {
  next_u2(c); // Any max_stack will do.
  c->max_locals = next_u2(c);
  if (c->max_locals < c->argument_slots)
    return fail(c, "Arguments can't fit into locals");
  c->code_length = next_u4(c);
  if (c->code_length == 0 || c->code_length > UINT16_MAX)
    return fail(c, "Invalid method Code length %u", c->code_length);
  TRY(skip(c, c->code_length));
  for (uint32_t count = next_u2(c); count > 0; count--) {
    uint32_t start = next_u2(c), end = next_u2(c), handler = next_u2(c), catch_type = next_u2(c);
    if (start >= end || end > c->code_length)
      return fail(c, "Illegal exception table range");
    if (handler >= c->code_length)
      return fail(c, "Illegal exception table handler");
    if (catch_type != 0 && constant_pool_tag(c->file, catch_type) != CONSTANT_CLASS)
      return fail(c, "Catch type in exception table has bad constant type");
  }
  return check_attributes(c, IN_CODE, &(AttributeSet){0});
}

// A LocalVariableTypeTable has signatures where a LocalVariableTable has descriptors.
static bool check_local_variables(Checker *c, AttributeId id) {
  for (uint32_t count = next_u2(c); count > 0; count--) {
    uint32_t start = next_u2(c), length = next_u2(c), name = next_u2(c), type = next_u2(c), slot = next_u2(c),
             width = 1;
    if (start >= c->code_length || start + length > c->code_length)
      return fail(c, "Invalid pc %u or length %u in %s", start, length, attribute_rules[id].name);
    TRY(check_text(c, name, AS_FIELD_NAME) && check_tag(c, type, CONSTANT_UTF8));
    if (id == ATTRIBUTE_LocalVariableTable) {
      TRY(check_text(c, type, AS_FIELD_DESCRIPTOR));
      width = type_slot_count(type_of_descriptor(constant_pool_utf8(c->file, type).bytes[0]));
    }
    if (slot + width > c->max_locals)
      return fail(c, "Invalid index %u in %s", slot, attribute_rules[id].name);
  }
  return true;
}

static bool check_inner_classes(Checker *c) {
  const uint8_t *row = c->at + 2;
  TRY(check_layout(c, &attribute_rules[ATTRIBUTE_InnerClasses]) && !c->refusal->message);
  for (; row < c->at; row += 8) {
    uint32_t outer = read_u2(row + 2);
    if (outer == read_u2(row))
      return fail(c, "Class is both outer and inner class");
    if (outer && symbol_starts_with(constant_pool_symbol(c->file, outer), "["))
      return fail(c, "Outer class is an array class in InnerClasses attribute");
    TRY(check_class_flags(c, read_u2(row + 6)));
  }
  return true;
}

static bool check_bootstrap_methods(Checker *c) {
  uint32_t count = next_u2(c);
  if (count < c->bootstraps_named)
    return fail(c, "Bad bootstrap method index %u", c->bootstraps_named - 1);
  for (; count > 0; count--) {
    TRY(check_tag(c, next_u2(c), CONSTANT_METHOD_HANDLE));
    for (uint32_t arguments = next_u2(c); arguments > 0; arguments--) {
      uint32_t index = next_u2(c);
      if (!constant_is_loadable(constant_pool_tag(c->file, index)))
        return fail(c, "argument_index %u has bad constant type", index);
    }
  }
  return true;
}

static bool check_record(Checker *c) {
  for (uint32_t count = next_u2(c); count > 0; count--)
    TRY(skip(c, 4) && check_field_name_and_type(c, c->at - 4) &&
        check_attributes(c, IN_RECORD_COMPONENT, &(AttributeSet){0}));
  return true;
}

static bool check_attribute_body(Checker *c, AttributeId id) {
  switch (id) {
  case ATTRIBUTE_BootstrapMethods: return check_bootstrap_methods(c);
  case ATTRIBUTE_Code: return check_code(c);
  case ATTRIBUTE_ConstantValue: return check_constant_value(c);
  case ATTRIBUTE_InnerClasses: return check_inner_classes(c);
  case ATTRIBUTE_LocalVariableTable:
  case ATTRIBUTE_LocalVariableTypeTable: return check_local_variables(c, id);
  case ATTRIBUTE_Record: return check_record(c);
  default: return check_layout(c, &attribute_rules[id]);
  }
}

static bool check_attributes(Checker *c, uint32_t places, AttributeSet *found) {
  for (uint32_t count = next_u2(c); count > 0; count--) {
    uint32_t name_index = next_u2(c), length = next_u4(c);
    TRY(skip(c, length) && check_tag(c, name_index, CONSTANT_UTF8) && !c->refusal->message);
    AttributeId id = attribute_identify(c->file, constant_pool_utf8(c->file, name_index));
    if (id == ATTRIBUTE_UNKNOWN || !(attribute_rules[id].places & places))
      continue;
    if (*found & 1U << id && attribute_rules[id].occurrence == ONCE)
      return fail(c, "Multiple '%s' attributes", attribute_rules[id].name);
    *found |= 1U << id;
    Checker body = *c;
    body.at = c->at - length;
    body.end = c->at;
    TRY(check_attribute_body(&body, id));
    if (body.at != body.end)
      return fail(c, "Wrong %s attribute length %u", attribute_rules[id].name, length);
  }
  return !c->refusal->message;
}

// ---- Fields, methods and the class

static bool has_one_visibility(uint32_t flags) {
  return __builtin_popcount(flags & (ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED)) <= 1;
}

static bool are_field_flags_legal(const Checker *c, uint32_t flags) {
  if (!has_one_visibility(flags) || has_all(flags, ACC_FINAL | ACC_VOLATILE))
    return false;
  uint32_t forbidden = ACC_TRANSIENT | (c->file->major_version >= 49 ? ACC_ENUM : 0);
  return !(c->class_flags & ACC_INTERFACE) ||
         (has_all(flags, ACC_PUBLIC | ACC_STATIC | ACC_FINAL) && !(flags & forbidden));
}

static bool check_field(Checker *c) {
  uint32_t flags = next_u2(c);
  TRY(skip(c, 4) && check_field_name_and_type(c, c->at - 4));
  if (!are_field_flags_legal(c, flags))
    return fail(c, "Illegal field modifiers 0x%X", flags);
  Symbol descriptor = constant_pool_utf8(c->file, read_u2(c->at - 2));
  c->field_type = type_of_descriptor(descriptor.bytes[0]);
  c->field_is_string = symbol_is(descriptor, "Ljava/lang/String;");
  return check_attributes(c, IN_FIELD | (flags & ACC_STATIC ? IN_STATIC_FIELD : 0), &(AttributeSet){0});
}

static bool are_method_flags_legal(const Checker *c, uint32_t flags, bool is_constructor) {
  uint32_t version = c->file->major_version, forbidden = 0;
  if (flags & ACC_ABSTRACT)
    forbidden |= ACC_PRIVATE | ACC_STATIC | ACC_FINAL | ACC_NATIVE | (version >= 49 ? ACC_SYNCHRONIZED : 0) |
                 (version >= 49 && version < 61 ? ACC_STRICT : 0);
  if (is_constructor)
    forbidden |=
        ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED | ACC_NATIVE | ACC_ABSTRACT | (version >= 49 ? ACC_BRIDGE : 0);
  if (c->class_flags & ACC_INTERFACE) {
    if (is_constructor ||
        !(version >= 52 ? flags & (ACC_PUBLIC | ACC_PRIVATE) : has_all(flags, ACC_PUBLIC | ACC_ABSTRACT)))
      return false;
    forbidden |= ACC_FINAL | ACC_NATIVE | (version >= 52 ? ACC_SYNCHRONIZED : 0);
  }
  return has_one_visibility(flags) && !(flags & forbidden);
}

static bool check_method(Checker *c) {
  uint32_t flags = next_u2(c);
  TRY(skip(c, 4) && check_method_name_and_type(c, c->at - 4));
  Symbol name = constant_pool_utf8(c->file, read_u2(c->at - 4));
  if (symbol_is(name, "<clinit>")) {
    if (c->file->major_version >= 51 && !(flags & ACC_STATIC))
      return fail(c, "Method <clinit> is not static");
    flags = ACC_STATIC;
  } else if (!are_method_flags_legal(c, flags, symbol_is(name, "<init>"))) {
    return fail(c, "Method %.*s has illegal modifiers 0x%X", SYMBOL_ARGS(name), flags);
  }
  c->argument_slots =
      descriptor_shape(constant_pool_utf8(c->file, read_u2(c->at - 2))).slot_count + !(flags & ACC_STATIC);
  if (c->argument_slots > MAX_ARGUMENT_SLOTS)
    return fail(c, "Too many arguments in method signature");
  AttributeSet found = 0;
  TRY(check_attributes(c, IN_METHOD, &found));
  bool has_code = found & 1U << ATTRIBUTE_Code;
  if (flags & (ACC_NATIVE | ACC_ABSTRACT))
    return !has_code || fail(c, "Code attribute in native or abstract methods");
  return has_code || fail(c, "Absent Code attribute in method that is not native or abstract");
}

// Reads the index of this class or of a supertype.
static bool next_class_name(Checker *c, const char *role, Symbol *out) {
  uint32_t index = next_u2(c);
  if (constant_pool_tag(c->file, index) != CONSTANT_CLASS)
    return fail(c, "Invalid %s index %u", role, index);
  *out = constant_pool_symbol(c->file, index);
  return !symbol_starts_with(*out, "[") || fail(c, "Bad %s name", role);
}

static bool check_interfaces(Checker *c) {
  __attribute__((cleanup(symbol_map_free))) SymbolMap seen = {0};
  for (uint32_t count = next_u2(c); count > 0; count--) {
    Symbol name = {0};
    TRY(next_class_name(c, "interface", &name));
    if (symbol_map_get(&seen, name))
      return fail(c, "Duplicate interface name \"%.*s\"", SYMBOL_ARGS(name));
    symbol_map_put(&seen, name, c);
  }
  return true;
}

static bool check_class_attributes(Checker *c) {
  AttributeSet found = 0;
  TRY(check_attributes(c, IN_CLASS, &found));
  if (c->bootstraps_named > 0 && !(found & 1U << ATTRIBUTE_BootstrapMethods))
    return fail(c, "Missing BootstrapMethods attribute");
  if (has_all(found, 1U << ATTRIBUTE_NestHost | 1U << ATTRIBUTE_NestMembers))
    return fail(c, "Conflicting NestHost and NestMembers attributes");
  if (found & 1U << ATTRIBUTE_PermittedSubclasses && c->class_flags & ACC_FINAL)
    return fail(c, "PermittedSubclasses attribute in final class");
  return true;
}

static bool check_class(Checker *c) {
  uint32_t flags = next_u2(c);
  TRY(check_class_flags(c, flags));
  for (uint32_t index = 1; index < c->file->constant_count; index++)
    TRY(check_constant(c, index));
  c->class_flags = format_class_flags(c->file, flags);

  Symbol super_name = {0};
  TRY(next_class_name(c, "this class", &c->name));
  if (symbol_equals(c->name, jdk_class_name(JDK_OBJECT)))
    TRY(next_u2(c) == 0 || fail(c, "java.lang.Object has a superclass"));
  else
    TRY(next_class_name(c, "superclass", &super_name));
  if (flags & ACC_INTERFACE && !symbol_equals(super_name, jdk_class_name(JDK_OBJECT)))
    return fail(c, "Interfaces must have java.lang.Object as superclass");
  TRY(check_interfaces(c));
  for (uint32_t count = next_u2(c); count > 0; count--)
    TRY(check_field(c));
  for (uint32_t count = next_u2(c); count > 0; count--)
    TRY(check_method(c));
  TRY(check_class_attributes(c));
  return c->at == c->end ||
         refuse(c->refusal, JDK_CLASS_FORMAT_ERROR, "Extra bytes at the end of class file %.*s", SYMBOL_ARGS(c->name));
}

bool format_check(const Class *class, uint32_t pool_end, Refusal *refusal) {
  AUTO_FREE uint8_t *grammars = memory_allocate(class->file->constant_count, 1);
  const uint8_t *file = class->file->bytes.start;
  return check_class(&(Checker){.file = class->file,
                                .refusal = refusal,
                                .name = class->name,
                                .at = file + pool_end,
                                .end = file + class->file->bytes.length,
                                .grammars = grammars});
}

bool format_check_header(const Class *class, Refusal *refusal) {
  uint32_t magic = read_u4(class->file->bytes.start), major = class->file->major_version,
           minor = class->file->minor_version;
  const JdkClass error = JDK_UNSUPPORTED_CLASS_VERSION_ERROR;
  if (magic != 0xcafebabe)
    return refuse(refusal, JDK_CLASS_FORMAT_ERROR, "Incompatible magic value %u in class file %.*s", magic,
                  SYMBOL_ARGS(class->name));
  uint32_t newest = (uint32_t)release_class_version(), release = major - CLASS_VERSION_OF_RELEASE_0;
  if (major > newest) {
    AUTO_FREE char *advice = java_home_advice((Releases)RELEASES(release, minor == UINT16_MAX ? release : UINT32_MAX));
    return refuse(
        refusal, error,
        "%.*s has been compiled by a more recent version of the Java Runtime (class file version %u.%u), this "
        "version of the Java Runtime only recognizes class file versions up to %u.0. %s",
        SYMBOL_ARGS(class->name), major, minor, newest, advice);
  }
  const char *fault = NULL;
  if (major < OLDEST_CLASS_VERSION)
    fault = "was compiled with an invalid major version";
  else if (major < 56 || minor == 0) // From version 56 on, the minor version only marks the use of preview features.
    return true;
  else if (minor != UINT16_MAX)
    fault = "was compiled with an invalid non-zero minor version";
  else if (major != newest)
    fault = "was compiled with preview features that are unsupported";
  if (fault)
    return refuse(refusal, error, "%.*s (class file version %u.%u) %s", SYMBOL_ARGS(class->name), major, minor, fault);
  return options.enable_preview || refuse(refusal, error,
                                          "Preview features are not enabled for %.*s (class file version %u.%u). Try "
                                          "running with '--enable-preview'",
                                          SYMBOL_ARGS(class->name), major, minor);
}
