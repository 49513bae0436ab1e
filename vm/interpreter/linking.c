// Threads may link one instruction at the same time. They all write the same values, and whoever finishes publishes
// them by storing the new handler.
#include "vm/interpreter/linking.h"

#include "vm/runtime/classes/constant_pool.h"
#include "vm/runtime/library/leaves.h"
#include "vm/runtime/throw.h"
#include "vm/runtime/upcalls.h"

static uint32_t pool_index(const uint8_t *bytecode) {
  return *bytecode == OP_LDC ? bytecode[1] : read_u2(bytecode + 1);
}

// A class's own initializer runs on the one thread that need not wait for it.
static LinkState state_of_use(const Class *class, const Method *user) {
  bool is_own_initializer = user->holder == class && user->traits & METHOD_CLASS_INITIALIZER;
  return is_own_initializer || class_is_initialized(class) ? LINK_COMPLETE : LINK_UNINITIALIZED;
}

bool linking_is_main(const Method *method) {
  return method->argument_slots <= 2 && symbol_is(method_name(method), "main") &&
         (symbol_is(method_descriptor(method), "([Ljava/lang/String;)V") ||
          symbol_is(method_descriptor(method), "()V"));
}

// ---- Fields

static Linked fill_field(Instruction *instruction, const Method *method, Opcode opcode, uint32_t index) {
  Field *field = constant_pool_peek_field(method, opcode, index);
  if (!field)
    return (Linked){.state = LINK_UNRESOLVED};
  instruction->y = (int32_t)field->offset_bytes;
  if (field->flags & ACC_VOLATILE && (opcode == OP_PUTFIELD || opcode == OP_PUTSTATIC)) {
    instruction->operation = DO_PUT_VOLATILE;
    instruction->d = field->type;
  } else if (field->flags & ACC_VOLATILE) {
    instruction->operation = type_size_shift(field->type) == 2 ? DO_GET_VOLATILE_32 : DO_GET_VOLATILE;
    instruction->b = field->type;
  }
  if (!(field->flags & ACC_STATIC))
    return (Linked){LINK_COMPLETE, .field = field};
  instruction->x = (int32_t)field->holder->id;
  return (Linked){state_of_use(field->holder, method), .field = field};
}

// ---- Calls

bool linking_handle_operation(Symbol name, Operation *out) {
  if (symbol_is(name, "invokeBasic"))
    *out = DO_INVOKE_BASIC;
  else if (symbol_is(name, "linkToStatic"))
    *out = DO_LINK_TO_STATIC;
  else if (symbol_is(name, "linkToSpecial"))
    *out = DO_LINK_TO_SPECIAL;
  else if (symbol_is(name, "linkToVirtual") || symbol_is(name, "linkToInterface"))
    *out = DO_LINK_TO_VIRTUAL;
  else
    return false;
  return true;
}

// The frame's layout depends on the answer, so it has to come from the names, before anything is resolved. Only the
// boot loader can define these two classes.
bool linking_is_call_site(const Method *method, uint32_t bci) {
  const uint8_t *bytecode = method->bytecode + bci;
  if (*bytecode != OP_INVOKEVIRTUAL)
    return *bytecode == OP_INVOKEDYNAMIC;
  const uint8_t *member = constant_pool_body(method->file, pool_index(bytecode));
  return class_name_is_polymorphic(constant_pool_symbol(method->file, read_u2(member)));
}

void linking_find_leaf(Method *method) {
  Leaf *leaf = method->code || method->leaf ? NULL : leaf_find(method);
  if (leaf)
    method->leaf = leaf;
}

void linking_fill_direct_call(Instruction *instruction, Method *callee) {
  linking_find_leaf(callee);
  instruction->operation = callee->leaf ? DO_CALL_LEAF : callee->flags & ACC_STATIC ? DO_CALL_STATIC : DO_CALL_INSTANCE;
  instruction->method = callee;
}

static void fill_interface_call(Instruction *instruction, Method *callee, const Class *named) {
  if (callee->vtable_index == NO_VTABLE_INDEX) {
    instruction->operation = DO_CALL_PRIVATE;
    instruction->method = callee;
    return;
  }
  instruction->operation = DO_CALL_INTERFACE;
  instruction->b = (uint16_t)callee->vtable_index;
  instruction->x = (int32_t)callee->holder->id;
  instruction->y = (int32_t)(class_is_interface(named) ? named : callee->holder)->id;
}

// A call site is two instructions: one loads the appendix, or a null that the callee ignores, and one calls.
static Linked fill_appendix(Instruction *instruction, const Class *holder, int32_t appendix) {
  if (appendix == CALL_SITE_NO_APPENDIX) {
    instruction->operation = DO_CONSTANT;
    return (Linked){.state = LINK_COMPLETE};
  }
  instruction->x = (int32_t)holder->id;
  instruction->y = appendix;
  return (Linked){LINK_COMPLETE, .constant = class_constant(holder, appendix)};
}

// The class in a reference to a method that is resolved.
static Class *named_class(const Method *user, uint32_t index) {
  return constant_pool_peek_class(user->file, read_u2(constant_pool_body(user->file, index)));
}

static Linked fill_call(Instruction *instruction, const Method *method, uint32_t bci) {
  Opcode opcode = method->bytecode[bci];
  uint32_t index = pool_index(method->bytecode + bci);
  Method *callee = opcode == OP_INVOKEDYNAMIC ? NULL : constant_pool_peek_method(method, opcode, index);
  if (!callee && opcode != OP_INVOKEDYNAMIC)
    return (Linked){.state = LINK_UNRESOLVED};
  if (instruction->operation == DO_CAST) {
    linking_fill_type_test(instruction, opcode == OP_INVOKESPECIAL ? method->holder : named_class(method, index));
    return (Linked){.state = LINK_COMPLETE};
  }
  Operation of_handle = DO_CALL_STATIC;
  bool is_site = !callee || (callee->traits & METHOD_SIGNATURE_POLYMORPHIC &&
                             !linking_handle_operation(method_name(callee), &of_handle));
  CallSite site = {callee, CALL_SITE_NO_APPENDIX};
  if (is_site && !call_site_peek(method, bci, &site))
    return (Linked){.state = LINK_UNRESOLVED};
  if (!operation_is(instruction->operation, NEW_FRAME))
    return fill_appendix(instruction, method->holder, site.appendix);

  Linked linked = {LINK_COMPLETE, .method = site.invoker};
  if (of_handle != DO_CALL_STATIC) {
    instruction->operation = of_handle;
  } else if (is_site || opcode == OP_INVOKESTATIC || opcode == OP_INVOKESPECIAL) {
    linking_fill_direct_call(instruction, site.invoker);
    linked.state = opcode == OP_INVOKESTATIC ? state_of_use(callee->holder, method) : LINK_COMPLETE;
  } else if (class_is_interface(callee->holder)) {
    linked.class = named_class(method, index);
    fill_interface_call(instruction, callee, linked.class);
  } else if (callee->vtable_index == NO_VTABLE_INDEX || callee->flags & ACC_FINAL ||
             callee->holder->flags & ACC_FINAL) {
    linking_fill_direct_call(instruction, callee);
  } else {
    instruction->operation = DO_CALL_VIRTUAL;
    instruction->x = callee->vtable_index;
  }
  return linked;
}

// ---- Classes and constants

// Mirrors are instances of the final class Class, but those with static fields have type ids of their own.
bool linking_is_leaf_class(const Class *class) {
  const Class *element = class_element((Class *)class);
  return class != jdk_loaded_class(JDK_CLASS) && (class_is_primitive(element) || element->flags & ACC_FINAL);
}

void linking_fill_type_test(Instruction *instruction, const Class *class) {
  bool is_cast = instruction->result == RESULT_NONE;
  instruction->x = instruction->y = (int32_t) class->id;
  instruction->b = class->display_index;
  if (linking_is_leaf_class(class))
    instruction->operation = is_cast ? DO_CAST : DO_INSTANCE_OF_FINAL;
  else if (class->display_index < DISPLAY_SIZE)
    instruction->operation = is_cast ? DO_CAST_BY_DISPLAY : DO_INSTANCE_OF_BY_DISPLAY;
}

static Linked fill_class(Instruction *instruction, const Method *method, Opcode opcode, uint32_t index) {
  Class *class = constant_pool_peek_class(method->file, index);
  if (class && opcode == OP_ANEWARRAY)
    class = class->array_class;
  if (!class || (opcode == OP_NEW && class->flags & (ACC_ABSTRACT | ACC_INTERFACE)))
    return (Linked){.state = LINK_UNRESOLVED};
  instruction->x = (int32_t) class->id;
  if (opcode == OP_CHECKCAST || opcode == OP_INSTANCEOF)
    linking_fill_type_test(instruction, class);
  if (opcode == OP_NEW)
    instruction->y = (int32_t) class->instance_size_bytes;
  return (Linked){opcode == OP_NEW ? state_of_use(class, method) : LINK_COMPLETE, class,
                  .constant = class_mirror(class)};
}

// A dynamic constant of primitive type is held boxed, and takes a second instruction that reads the box's one field.
static Linked fill_constant(Instruction *instruction, const ClassFile *file, uint32_t index) {
  const Class *holder = file->class;
  int32_t constant = constant_pool_peek_constant(file, index);
  if (constant < 0)
    return (Linked){.state = LINK_UNRESOLVED};
  GcRef object = class_constant(holder, constant);
  if (instruction->operation == DO_CLASS_CONSTANT) {
    instruction->x = (int32_t)holder->id;
    instruction->y = constant;
  } else {
    Symbol descriptor = constant_pool_member(file, index).descriptor;
    instruction->y = (int32_t)class_declared_field(class_of(object), symbol_of("value"), descriptor)->offset_bytes;
  }
  return (Linked){LINK_COMPLETE, .constant = object};
}

// ---- By bytecode

static bool is_field_access(Opcode opcode) { return opcode >= OP_GETSTATIC && opcode <= OP_PUTFIELD; }
static bool is_invoke(Opcode opcode) { return opcode >= OP_INVOKEVIRTUAL && opcode <= OP_INVOKEDYNAMIC; }

Linked linking_fill(Instruction *instruction, const Method *method, uint32_t bci) {
  Opcode opcode = method->bytecode[bci];
  uint32_t index = pool_index(method->bytecode + bci);
  if (is_field_access(opcode))
    return fill_field(instruction, method, opcode, index);
  if (is_invoke(opcode))
    return fill_call(instruction, method, bci);
  if (constant_pool_tag(method->file, index) == CONSTANT_CLASS)
    return fill_class(instruction, method, opcode, index);
  return fill_constant(instruction, method->file, index);
}

static bool resolve_call(Thread *t, Method *method, uint32_t bci) {
  Opcode opcode = method->bytecode[bci];
  if (opcode != OP_INVOKEDYNAMIC) {
    Method *callee;
    Operation of_handle;
    TRY(constant_pool_resolve_method(t, method, opcode, pool_index(method->bytecode + bci), &callee));
    if (!(callee->traits & METHOD_SIGNATURE_POLYMORPHIC) || linking_handle_operation(method_name(callee), &of_handle))
      return opcode != OP_INVOKESTATIC || class_initialize(t, callee->holder);
  }
  CallSite site;
  return call_site_link(t, method, bci, &site);
}

bool linking_resolve(Thread *t, Method *method, uint32_t bci) {
  Opcode opcode = method->bytecode[bci];
  uint32_t index = pool_index(method->bytecode + bci);
  if (is_invoke(opcode))
    return resolve_call(t, method, bci);
  if (is_field_access(opcode)) {
    Field *field;
    TRY(constant_pool_resolve_field(t, method, opcode, index, &field));
    return !(field->flags & ACC_STATIC) || class_initialize(t, field->holder);
  }
  if (constant_pool_tag(method->file, index) != CONSTANT_CLASS) {
    int32_t constant;
    return constant_pool_resolve_constant(t, method->file, index, &constant);
  }
  Class *class;
  TRY(constant_pool_resolve_class(t, method->file, index, &class));
  if (opcode == OP_NEW && class->flags & (ACC_ABSTRACT | ACC_INTERFACE))
    return throw_new(t, JDK_INSTANTIATION_ERROR, "%s", class->binary_name);
  return opcode == OP_NEW ? class_initialize(t, class) : opcode != OP_ANEWARRAY || class_array_of(t, class, &class);
}
