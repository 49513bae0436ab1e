// Verification by type checking (JVMS 4.10.1): one pass over each method, which carries the types of the locals and the
// stack through the instructions and compares them with the declared frame at every target. Most instructions need
// only their row of opcodes.def. Class files too old to have frames go to the JDK's libverify.
#include "vm/runtime/verifier/verifier.h"

#include "vm/base/options.h"
#include "vm/classfile/descriptor.h"
#include "vm/runtime/classes/constant_pool.h"
#include "vm/runtime/loading/loader.h"
#include "vm/runtime/throw.h"
#include "vm/runtime/upcalls.h"
#include "vm/runtime/verifier/stack_map.h"

#define BAD_OPERAND "Bad type on operand stack"

static bool fail(const TypeState *s, const char *fault) { return verification_fail(s->verification, fault, NULL); }

// ---- The operand stack and the locals

static bool push(TypeState *s, VerificationType type) {
  if (s->stack_size + 1 + vtype_is_wide(type) > s->verification->method->max_stack)
    return fail(s, "Operand stack overflow");
  s->stack[s->stack_size++] = type;
  if (vtype_is_wide(type))
    s->stack[s->stack_size++] = vtype_of_tag(ITEM_TOP);
  return true;
}

static bool drop(TypeState *s, uint32_t slots) {
  if (s->stack_size < slots)
    return fail(s, "Operand stack underflow");
  s->stack_size -= slots;
  return true;
}

// After a pop of one value, that value.
static VerificationType popped(const TypeState *s) { return s->stack[s->stack_size]; }

static bool pop(TypeState *s, VerificationType type) {
  return drop(s, 1 + vtype_is_wide(type)) && vtype_check(s->verification, popped(s), type, BAD_OPERAND);
}

static bool pop_reference(TypeState *s) {
  return drop(s, 1) && (vtype_is_reference(popped(s)) || fail(s, BAD_OPERAND));
}

// Of a letter in opcodes.def. Null stands for any reference.
static VerificationType type_of_letter(char letter) {
  return letter == 'A' ? vtype_of_tag(ITEM_NULL) : vtype_of_primitive(type_of_descriptor(letter));
}

static bool pop_letter(TypeState *s, char letter) {
  return letter == 'A' ? pop_reference(s) : pop(s, type_of_letter(letter));
}

static bool apply_row(TypeState *s, const OpcodeInfo *row) {
  for (size_t i = strlen(row->pops); i > 0; i--)
    TRY(pop_letter(s, row->pops[i - 1]));
  return !row->pushes[0] || push(s, type_of_letter(row->pushes[0]));
}

// Whether the stack can be cut `depth` slots from the top, and has whole values above the cut.
static bool check_cut(TypeState *s, uint32_t depth) {
  if (s->stack_size < depth)
    return fail(s, "Operand stack underflow");
  for (uint32_t i = s->stack_size - depth; i < s->stack_size; i += 1 + vtype_is_wide(s->stack[i]))
    if (s->stack[i].tag == ITEM_TOP)
      return fail(s, BAD_OPERAND);
  return true;
}

// Copies the top `count` slots to below the `under` slots that lie beneath them.
static bool duplicate(TypeState *s, uint32_t count, uint32_t under) {
  TRY(check_cut(s, count) && check_cut(s, count + under));
  if (s->stack_size + count > s->verification->method->max_stack)
    return fail(s, "Operand stack overflow");
  VerificationType *base = s->stack + s->stack_size - count - under;
  memmove(base + count, base, (count + under) * sizeof *base);
  memcpy(base, s->stack + s->stack_size, count * sizeof *base);
  s->stack_size += count;
  return true;
}

static bool swap(TypeState *s) {
  TRY(check_cut(s, 1) && check_cut(s, 2));
  VerificationType *pair = s->stack + s->stack_size - 2, lower = pair[0];
  pair[0] = pair[1];
  pair[1] = lower;
  return true;
}

static bool check_slot(const TypeState *s, uint32_t slot, VerificationType type) {
  return slot + vtype_is_wide(type) < s->verification->method->max_locals || fail(s, "Illegal local variable number");
}

static bool check_local(TypeState *s, uint32_t slot, char letter) {
  const char *fault = "Bad local variable type";
  TRY(check_slot(s, slot, type_of_letter(letter)));
  if (letter == 'A')
    return vtype_is_reference(s->locals[slot].type) || fail(s, fault);
  return vtype_check(s->verification, s->locals[slot].type, type_of_letter(letter), fault);
}

// A load, a store or iinc.
static bool access_local(TypeState *s, Opcode opcode, uint32_t slot) {
  const OpcodeInfo *row = &opcode_table[opcode];
  if (opcode == OP_RET)
    return fail(s, "Bad instruction");
  if (opcode == OP_IINC)
    return check_local(s, slot, 'I');
  if (row->pushes[0])
    return check_local(s, slot, row->pushes[0]) && push(s, s->locals[slot].type);
  TRY(pop_letter(s, row->pops[0]) && check_slot(s, slot, popped(s)));
  if (slot > 0 && vtype_is_wide(s->locals[slot - 1].type))
    stack_map_set_local(s, slot - 1, vtype_of_tag(ITEM_TOP));
  stack_map_set_local(s, slot, popped(s));
  if (vtype_is_wide(popped(s)))
    stack_map_set_local(s, slot + 1, vtype_of_tag(ITEM_TOP));
  return true;
}

// Everywhere in the frame.
static bool replace_uninitialized(TypeState *s, VerificationType from, VerificationType to) {
  uint32_t slots = s->uninitialized_locals ? s->verification->method->max_locals : 0;
  for (uint32_t i = 0; i < slots; i++)
    if (vtype_equals(s->locals[i].type, from))
      stack_map_set_local(s, i, to);
  for (uint32_t i = 0; i < s->stack_size; i++)
    if (vtype_equals(s->stack[i], from))
      s->stack[i] = to;
  return verification_spend(s->verification, slots + s->stack_size);
}

// ---- Arrays

// `index` counts through the eight loads, or the eight stores.
static bool access_element(TypeState *s, uint32_t index, bool store) {
  static const BasicType elements[] = {TYPE_INT,       TYPE_LONG, TYPE_FLOAT, TYPE_DOUBLE,
                                       TYPE_REFERENCE, TYPE_BYTE, TYPE_CHAR,  TYPE_SHORT};
  BasicType element = elements[index];
  VerificationType value = element == TYPE_REFERENCE ? vtype_object(ID_OBJECT, 0) : vtype_of_primitive(element);
  TRY((!store || pop(s, value)) && pop_letter(s, 'I') && drop(s, 1));
  VerificationType array = popped(s);
  if (element == TYPE_BYTE && array.id == TYPE_BOOLEAN)
    element = TYPE_BOOLEAN;
  TRY(vtype_check(s->verification, array, vtype_object(element == TYPE_REFERENCE ? ID_OBJECT : element, 1),
                  BAD_OPERAND));
  if (element == TYPE_REFERENCE)
    value = array.tag == ITEM_NULL ? array : vtype_object(array.id, array.dimensions - 1);
  return store || push(s, value);
}

static bool check_constant(const TypeState *s, uint32_t index, bool fits) {
  if (fits)
    return true;
  AUTO_FREE char *fault =
      memory_format("Illegal type at constant pool entry %u in class %s", index, s->verification->class->binary_name);
  return fail(s, fault);
}

static bool class_operand(TypeState *s, uint32_t index, VerificationType *out) {
  TRY(check_constant(s, index, constant_pool_tag(s->verification->file, index) == CONSTANT_CLASS));
  *out = vtype_of_constant(s->verification, index);
  return true;
}

// The instructions that name a class.
static bool check_class_instruction(TypeState *s, const uint8_t *at) {
  VerificationType type;
  TRY(class_operand(s, read_u2(at + 1), &type));
  switch (*at) {
  case OP_NEW: {
    VerificationType fresh = {ITEM_UNINITIALIZED, 0, s->verification->bci};
    return (type.dimensions == 0 || fail(s, "Illegal new instruction")) &&
           replace_uninitialized(s, fresh, vtype_of_tag(ITEM_TOP)) && push(s, fresh);
  }
  case OP_ANEWARRAY:
    if (type.dimensions == MAX_ARRAY_DIMENSIONS)
      return fail(s, "Illegal anewarray instruction, array has more than 255 dimensions");
    return pop_letter(s, 'I') && push(s, vtype_object(type.id, type.dimensions + 1));
  case OP_MULTIANEWARRAY:
    if (at[3] == 0 || at[3] > type.dimensions)
      return fail(s, "Illegal dimension in multianewarray instruction");
    for (uint32_t i = 0; i < at[3]; i++)
      TRY(pop_letter(s, 'I'));
    return push(s, type);
  default: return pop(s, vtype_object(ID_OBJECT, 0)) && push(s, *at == OP_CHECKCAST ? type : type_of_letter('I'));
  }
}

// ---- Constants, fields and methods

static bool load_constant(TypeState *s, uint32_t index, bool wide) {
  static const VerificationType types[] = {
      [CONSTANT_INTEGER] = {.tag = ITEM_INTEGER},
      [CONSTANT_FLOAT] = {.tag = ITEM_FLOAT},
      [CONSTANT_LONG] = {.tag = ITEM_LONG},
      [CONSTANT_DOUBLE] = {.tag = ITEM_DOUBLE},
      [CONSTANT_CLASS] = {ITEM_OBJECT, 0, ID_CLASS},
      [CONSTANT_STRING] = {ITEM_OBJECT, 0, ID_STRING},
      [CONSTANT_METHOD_HANDLE] = {ITEM_OBJECT, 0, ID_METHOD_HANDLE},
      [CONSTANT_METHOD_TYPE] = {ITEM_OBJECT, 0, ID_METHOD_TYPE},
  };
  Verification *v = s->verification;
  ConstantTag tag = constant_pool_tag(v->file, index);
  TRY(check_constant(s, index, constant_is_loadable(tag)));
  VerificationType type =
      tag == CONSTANT_DYNAMIC ? vtype_of_descriptor(v, constant_pool_member(v->file, index).descriptor) : types[tag];
  return check_constant(s, index, vtype_is_wide(type) == wide) && push(s, type);
}

// A protected member of a superclass in another package may be used only on this class's own kind (JVMS 4.10.1.8).
static bool check_protected(TypeState *s, MemberRef member, VerificationType owner, VerificationType object) {
  Verification *v = s->verification;
  const Class *super = vtype_equals(object, v->this_type) ? NULL : vtype_superclass(v, owner);
  if (!super || (object.dimensions > 0 && symbol_is(member.name, "clone")))
    return true;
  bool is_method = member.descriptor.bytes[0] == '(';
  const Method *method = is_method ? class_find_method(super, member.name, member.descriptor) : NULL;
  const Field *field = is_method ? NULL : class_find_field(super, member.name, member.descriptor);
  const Class *holder = method ? method->holder : field ? field->holder : NULL;
  if (!holder || !((method ? method->flags : field->flags) & ACC_PROTECTED) || holder->package == v->class->package)
    return true;
  return vtype_check(v, object, v->this_type, "Bad access to protected data");
}

static bool access_field(TypeState *s, Opcode opcode, uint32_t index) {
  Verification *v = s->verification;
  TRY(check_constant(s, index, constant_pool_tag(v->file, index) == CONSTANT_FIELDREF));
  MemberRef field = constant_pool_member(v->file, index);
  VerificationType owner = vtype_of_constant(v, field.class_index), type = vtype_of_descriptor(v, field.descriptor);
  TRY(check_constant(s, index, owner.dimensions == 0));
  bool put = opcode == OP_PUTSTATIC || opcode == OP_PUTFIELD;
  TRY(!put || pop(s, type));
  if (opcode == OP_GETFIELD || opcode == OP_PUTFIELD) {
    TRY(drop(s, 1));
    // A constructor may set its class's own fields before it calls another.
    bool early = put && popped(s).tag == ITEM_UNINITIALIZED_THIS && vtype_equals(owner, v->this_type) &&
                 class_declared_field(v->class, field.name, field.descriptor);
    TRY(early || (vtype_check(v, popped(s), owner, BAD_OPERAND) && check_protected(s, field, owner, popped(s))));
  }
  return put || push(s, type);
}

static bool call_constructor(TypeState *s, MemberRef method, VerificationType owner) {
  Verification *v = s->verification;
  TRY(drop(s, 1));
  VerificationType object = popped(s);
  if (object.tag == ITEM_UNINITIALIZED_THIS) {
    if (!vtype_equals(owner, v->this_type) && vtype_superclass(v, owner) != v->class->super)
      return fail(s, "Bad <init> method call");
    s->this_is_uninitialized = false;
    return replace_uninitialized(s, object, v->this_type);
  }
  if (object.tag != ITEM_UNINITIALIZED)
    return fail(s, "Bad operand type when invoking <init>");
  VerificationType created;
  TRY(class_operand(s, read_u2(v->method->bytecode + object.id + 1), &created));
  if (!vtype_equals(created, owner))
    return fail(s, "Call to wrong <init> method");
  return check_protected(s, method, owner, created) && replace_uninitialized(s, object, created);
}

static bool check_special_owner(TypeState *s, MemberRef method, VerificationType owner, bool names_interface) {
  Verification *v = s->verification;
  if (vtype_equals(owner, v->this_type))
    return true;
  for (uint32_t i = 0; i < v->class->interface_count; i++)
    if (symbol_equals(v->class->interfaces[i]->name, constant_pool_symbol(v->file, method.class_index)))
      return true;
  TRY(vtype_check(v, v->this_type, owner,
                  "Bad invokespecial instruction: current class isn't assignable to reference class."));
  return !names_interface || vtype_superclass(v, owner) == v->class->super ||
         fail(s, "Bad invokespecial instruction: interface method reference is in an indirect superinterface.");
}

static bool pop_receiver(TypeState *s, Opcode opcode, ConstantTag tag, MemberRef method) {
  Verification *v = s->verification;
  VerificationType owner = vtype_of_constant(v, method.class_index);
  if (method.name.bytes[0] == '<')
    return call_constructor(s, method, owner);
  if (opcode == OP_INVOKESPECIAL)
    return check_special_owner(s, method, owner, tag == CONSTANT_INTERFACE_METHODREF) && pop(s, v->this_type);
  return pop(s, owner) && (opcode == OP_INVOKEINTERFACE || check_protected(s, method, owner, popped(s)));
}

static bool fits_invoke(const ClassFile *file, Opcode opcode, ConstantTag tag) {
  switch (opcode) {
  case OP_INVOKEVIRTUAL: return tag == CONSTANT_METHODREF;
  case OP_INVOKEINTERFACE: return tag == CONSTANT_INTERFACE_METHODREF;
  case OP_INVOKEDYNAMIC: return tag == CONSTANT_INVOKE_DYNAMIC;
  default: return tag == CONSTANT_METHODREF || (tag == CONSTANT_INTERFACE_METHODREF && file->major_version >= 52);
  }
}

static bool invoke(TypeState *s, const uint8_t *at) {
  Verification *v = s->verification;
  Opcode opcode = *at;
  ConstantTag tag = constant_pool_tag(v->file, read_u2(at + 1));
  TRY(check_constant(s, read_u2(at + 1), fits_invoke(v->file, opcode, tag)));
  MemberRef method = constant_pool_member(v->file, read_u2(at + 1));
  MethodShape shape = descriptor_shape(method.descriptor);
  if (opcode == OP_INVOKEINTERFACE && (at[3] != shape.slot_count + 1 || at[4] != 0))
    return fail(s, "Inconsistent args count operand in invokeinterface");
  if (opcode == OP_INVOKEDYNAMIC && read_u2(at + 3) != 0)
    return fail(s, "Third and fourth operand bytes of invokedynamic must be zero");
  if (method.name.bytes[0] == '<' && (opcode != OP_INVOKESPECIAL || !symbol_is(method.name, "<init>")))
    return fail(s, "Illegal call to internal method");

  TRY(verification_spend(v, method.descriptor.length / 4) && drop(s, shape.slot_count));
  const VerificationType *argument = s->stack + s->stack_size;
  for (ParameterWalker p = parameter_walker_start(method.descriptor); parameter_walker_next(&p);
       argument += type_slot_count(p.type))
    TRY(vtype_check(v, *argument, vtype_of_descriptor(v, p.descriptor), BAD_OPERAND));
  TRY(opcode == OP_INVOKESTATIC || opcode == OP_INVOKEDYNAMIC || pop_receiver(s, opcode, tag, method));
  return shape.result_type == TYPE_VOID || push(s, vtype_of_descriptor(v, shape.result));
}

// ---- Control

static bool branch(TypeState *s, int32_t offset) {
  return stack_map_match(s, (int64_t)s->verification->bci + offset, s->stack, s->stack_size);
}

static bool check_switch(TypeState *s) {
  Switch cases = bytecode_switch(s->verification->method->bytecode, s->verification->bci);
  TRY(pop_letter(s, 'I') && branch(s, cases.default_offset));
  for (uint32_t i = 0; i < cases.case_count; i++) {
    if (i > 0 && switch_key(&cases, i - 1) >= switch_key(&cases, i))
      return fail(s, "Bad lookupswitch instruction");
    TRY(branch(s, switch_offset(&cases, i)));
  }
  return true;
}

static bool check_return(TypeState *s, Opcode opcode) {
  Verification *v = s->verification;
  if (s->this_is_uninitialized)
    return fail(s, "Constructor must call super() or this() before return");
  if (v->method->result_type == TYPE_VOID)
    return opcode == OP_RETURN || fail(s, "Method does not expect a return value");
  if (opcode == OP_RETURN)
    return fail(s, "Method expects a return value");
  VerificationType result = vtype_of_descriptor(v, descriptor_shape(method_descriptor(v->method)).result);
  return pop_letter(s, opcode_table[opcode].pops[0]) && vtype_check(v, popped(s), result, "Bad return type");
}

static bool check_instruction(TypeState *s, const uint8_t *at) {
  Opcode opcode = *at;
  const OpcodeInfo *row = &opcode_table[opcode];
  switch (opcode) {
  case OP_LDC: return load_constant(s, at[1], false);
  case OP_LDC_W:
  case OP_LDC2_W: return load_constant(s, read_u2(at + 1), opcode == OP_LDC2_W);
  case OP_ILOAD ... OP_ALOAD:
  case OP_ISTORE ... OP_ASTORE:
  case OP_IINC:
  case OP_RET: return access_local(s, opcode, at[1]);
  case OP_WIDE: return access_local(s, at[1], read_u2(at + 2));
  case OP_ILOAD_0 ... OP_ALOAD_3: return access_local(s, opcode, (opcode - OP_ILOAD_0) % 4);
  case OP_ISTORE_0 ... OP_ASTORE_3: return access_local(s, opcode, (opcode - OP_ISTORE_0) % 4);
  case OP_IALOAD ... OP_SALOAD: return access_element(s, opcode - OP_IALOAD, false);
  case OP_IASTORE ... OP_SASTORE: return access_element(s, opcode - OP_IASTORE, true);
  case OP_POP:
  case OP_POP2: return check_cut(s, 1 + opcode - OP_POP) && drop(s, 1 + opcode - OP_POP);
  case OP_DUP ... OP_DUP2_X2: return duplicate(s, 1 + (opcode - OP_DUP) / 3, (opcode - OP_DUP) % 3);
  case OP_SWAP: return swap(s);
  case OP_IFEQ ... OP_GOTO:
  case OP_IFNULL:
  case OP_IFNONNULL: return apply_row(s, row) && branch(s, read_s2(at + 1));
  case OP_GOTO_W: return branch(s, read_s4(at + 1));
  case OP_JSR:
  case OP_JSR_W: return fail(s, "Bad instruction");
  case OP_TABLESWITCH:
  case OP_LOOKUPSWITCH: return check_switch(s);
  case OP_IRETURN ... OP_RETURN: return check_return(s, opcode);
  case OP_ATHROW: return pop(s, vtype_object(ID_THROWABLE, 0));
  case OP_GETSTATIC ... OP_PUTFIELD: return access_field(s, opcode, read_u2(at + 1));
  case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC: return invoke(s, at);
  case OP_NEW:
  case OP_ANEWARRAY:
  case OP_MULTIANEWARRAY:
  case OP_CHECKCAST:
  case OP_INSTANCEOF: return check_class_instruction(s, at);
  case OP_NEWARRAY:
    return ((at[1] >= TYPE_BOOLEAN && at[1] <= TYPE_LONG) || fail(s, "Illegal primitive array type")) &&
           pop_letter(s, 'I') && push(s, vtype_object(at[1], 1));
  case OP_ARRAYLENGTH:
    return drop(s, 1) && (popped(s).tag == ITEM_NULL || popped(s).dimensions > 0 || fail(s, BAD_OPERAND)) &&
           push(s, type_of_letter('I'));
  default: return apply_row(s, row);
  }
}

static bool falls_through(Opcode opcode) {
  return !(opcode >= OP_GOTO && opcode <= OP_RETURN) && opcode != OP_ATHROW && opcode != OP_GOTO_W;
}

// ---- Exception handlers

typedef struct {
  ExceptionHandler row;
  VerificationType caught;
  uint16_t next_opened; // Continues the list that starts at CodePoint.first_opened.
} Handler;

typedef struct {
  Handler *all;
  const Handler **open; // Those whose range has started; some may have ended.
  uint32_t open_count, matched_version;
} Handlers;

static bool read_handlers(TypeState *s, Handlers *handlers) {
  Verification *v = s->verification;
  uint32_t count = method_handler_count(v->method);
  *handlers =
      (Handlers){.all = ARENA_NEW(&s->arena, Handler, count), .open = ARENA_NEW(&s->arena, const Handler *, count)};
  for (uint32_t i = 0; i < count; i++) {
    ExceptionHandler row = method_handler(v->method, i);
    if (!s->points[row.start_bci].is_instruction || !s->points[row.end_bci].is_instruction ||
        !s->points[row.handler_bci].is_instruction)
      return throw_new(v->thread, JDK_CLASS_FORMAT_ERROR, "Illegal exception table range in class file %.*s",
                       SYMBOL_ARGS(v->class->name));
    VerificationType throwable = vtype_object(ID_THROWABLE, 0),
                     caught = row.catch_type ? vtype_of_constant(v, row.catch_type) : throwable;
    v->bci = row.handler_bci;
    TRY(vtype_check(v, caught, throwable, "Catch type is not a subclass of Throwable in exception handler"));
    handlers->all[i] = (Handler){row, caught, s->points[row.start_bci].first_opened};
    s->points[row.start_bci].first_opened = i + 1;
  }
  return true;
}

// A handler that matched at the instruction before still does, unless a local has changed since.
static bool match_handlers(TypeState *s, Handlers *handlers) {
  uint32_t bci = s->verification->bci, first = handlers->matched_version == s->version ? handlers->open_count : 0;
  handlers->matched_version = s->version;
  for (uint16_t *link = &s->points[bci].first_opened; *link; *link = handlers->all[*link - 1].next_opened)
    handlers->open[handlers->open_count++] = &handlers->all[*link - 1];
  for (uint32_t i = handlers->open_count; i-- > first;) {
    const Handler *handler = handlers->open[i];
    if (handler->row.end_bci <= bci)
      handlers->open[i] = handlers->open[--handlers->open_count];
    else
      TRY(stack_map_match(s, handler->row.handler_bci, &handler->caught, 1));
  }
  return true;
}

// ---- Methods and classes

static bool find_instructions(TypeState *s) {
  Verification *v = s->verification;
  uint32_t code_length = v->method->bytecode_length;
  s->points = ARENA_NEW(&s->arena, CodePoint, code_length + 1);
  for (uint32_t length, bci = 0; bci < code_length; bci += length) {
    v->bci = bci;
    length = bytecode_checked_length(v->method->bytecode, code_length, bci);
    if (length == 0)
      return fail(s, "Bad instruction");
    s->points[bci].is_instruction = true;
  }
  s->points[code_length].is_instruction = true; // A handler's range may end there.
  v->bci = 0;
  return true;
}

static bool check_method(TypeState *s) {
  Verification *v = s->verification;
  const uint8_t *code = v->method->bytecode;
  Handlers handlers;
  TRY(find_instructions(s) && stack_map_start(s) && read_handlers(s, &handlers));
  bool reachable = true; // From the instruction before.
  for (v->bci = 0; v->bci < v->method->bytecode_length; v->bci += bytecode_length(code, v->bci)) {
    const MapFrame *frame = s->points[v->bci].frame;
    if (frame) {
      TRY(!reachable || branch(s, 0));
      stack_map_enter(s, frame);
    } else if (!reachable) {
      return fail(s, "Expecting a stack map frame");
    }
    TRY(match_handlers(s, &handlers) && check_instruction(s, code + v->bci));
    // A constructor that throws leaves its object neither new nor initialized, so handlers must suit both states.
    TRY(code[v->bci] != OP_INVOKESPECIAL || match_handlers(s, &handlers));
    reachable = falls_through(code[v->bci]);
  }
  return !reachable || fail(s, "Control flow falls through code end");
}

static bool check_types(Thread *t, const ClassFile *file) {
  __attribute__((cleanup(verification_end))) Verification v = verification_start(t, file);
  for (uint32_t i = 0; i < file->class->method_count; i++) {
    Method method;                     // An agent may replace the original while classes are loaded.
    RACING(method = file->methods[i]); // Only fields that are not used here change.
    v.method = &method;
    TypeState state = {.verification = &v, .arena.bump.chunk_bytes = 1000};
    bool passed = !v.method->bytecode || check_method(&state);
    arena_free(&state.arena);
    TRY(passed);
  }
  return true;
}

bool verifier_verify(Thread *t, const ClassFile *file) {
  if (file->trusted || !options.verify_remote || file->class->loader->is_reflection)
    return true;
  if (file->major_version >= 50) {
    if (check_types(t, file))
      return true;
    // Version 50 alone may fall back on type inference.
    TRY(file->major_version == 50 && (exception_is(t, JDK_VERIFY_ERROR) || exception_is(t, JDK_CLASS_FORMAT_ERROR)));
    exception_clear(t);
  }
  return libverify_verify(t, file);
}
