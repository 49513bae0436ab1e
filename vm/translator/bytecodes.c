// Sends each bytecode to the code that translates it, and handles the simple ones.
#include "vm/translator/translator.h"

Linked link_node(Translator *x, Node *node) {
  Linked linked = linking_fill(&node->code, x->activation->method, x->activation->bci);
  node->code.unlinked = linked.state != LINK_COMPLETE;
  if (node->code.unlinked && optimizing(x)) {
    node_remove(node);
    count_ignorance(x);
    node_insert_before(&x->program.head, node);
    x->paused = true;
  }
  return linked;
}

static BasicType type_pushed(Opcode opcode) { return type_of_descriptor(opcode_table[opcode].pushes[0]); }

static void translate_constant(Translator *x, Opcode opcode, const uint8_t *operands) {
  Slot value = {0};
  if (opcode == OP_BIPUSH || opcode == OP_SIPUSH)
    value.i = opcode == OP_BIPUSH ? (int8_t)operands[0] : read_s2(operands);
  else if (opcode >= OP_DCONST_0)
    value.d = opcode - OP_DCONST_0;
  else if (opcode >= OP_FCONST_0)
    value.f = (float)(opcode - OP_FCONST_0);
  else if (opcode >= OP_LCONST_0)
    value.j = opcode - OP_LCONST_0;
  else if (opcode >= OP_ICONST_M1)
    value.i = (int32_t)opcode - OP_ICONST_0;
  push_constant(x, type_pushed(opcode), value.bits);
}

static void translate_increment(Translator *x, uint32_t local, int32_t amount) {
  release_register(x, x->activation->locals + local);
  load_local(x, local, TYPE_INT);
  push_constant(x, TYPE_INT, (uint64_t)amount);
  translate_binary(x, DO_ADD, TYPE_INT);
  store_local(x, local);
}

// The instructions that name a local, with or without `wide`.
static void translate_local(Translator *x, const uint8_t *code) {
  bool is_wide = *code == OP_WIDE;
  Opcode opcode = code[is_wide];
  uint32_t local = is_wide ? read_u2(code + 2) : code[1];
  if (opcode == OP_IINC)
    translate_increment(x, local, is_wide ? read_s2(code + 4) : (int8_t)code[2]);
  else if (opcode == OP_RET)
    return_from_subroutine(x, local);
  else if (opcode >= OP_ISTORE)
    store_local(x, local);
  else
    load_local(x, local, type_pushed(opcode));
}

static void emit_case(Translator *x, Operation operation, int32_t key, int32_t offset) {
  Node *node = emit_code(x, (Instruction){.operation = operation, .x = key});
  node->position.top = (uint16_t)x->top;
  node->target = block_arrive(x, block_at(x, x->activation->bci + (uint32_t)offset));
}

static void translate_switch(Translator *x) {
  const Activation *a = x->activation;
  Switch cases = bytecode_switch(a->method->bytecode, a->bci);
  Operand *key = operand_pop(x);
  if (key->constant || cases.case_count == 0) {
    int32_t offset = cases.default_offset;
    for (uint32_t i = 0; i < cases.case_count; i++)
      offset = switch_key(&cases, i) == (int32_t)key->bits ? switch_offset(&cases, i) : offset;
    block_jump(x, block_at(x, a->bci + (uint32_t)offset));
    return;
  }
  settle_from(x, a->stack);
  emit_on(x, cases.is_table ? DO_TABLE_SWITCH : DO_LOOKUP_SWITCH, key)->code.y = (int32_t)cases.case_count;
  for (uint32_t i = 0; i < cases.case_count; i++)
    emit_case(x, DO_CASE, switch_key(&cases, i), switch_offset(&cases, i));
  emit_case(x, DO_DEFAULT, 0, cases.default_offset);
  x->reachable = false;
}

Node *consume_object(Translator *x, Operation operation) {
  Operand *object = operand_pop(x);
  Node *node = emit_on(x, operation, object);
  node->pure = (operation == DO_ARRAY_LENGTH || operation == DO_CLASS_OF) && object->non_null;
  learn_non_null(x, object);
  return node;
}

static void translate_array_length(Translator *x) {
  const Operand *array = &x->operands[x->top - 1];
  if (array->constant && array->non_null && class_is_array(array->class))
    push_constant(x, TYPE_INT, (uint64_t)gc_array_length((GcRef)operand_pop(x)->bits));
  else
    push_result(x, consume_object(x, DO_ARRAY_LENGTH), TYPE_INT);
}

void translate_bytecode(Translator *x) {
  // In the order of iaload to saload, and of iastore to sastore.
  static const BasicType elements[] = {TYPE_INT,       TYPE_LONG, TYPE_FLOAT, TYPE_DOUBLE,
                                       TYPE_REFERENCE, TYPE_BYTE, TYPE_CHAR,  TYPE_SHORT};
  uint32_t bci = x->activation->bci;
  const uint8_t *code = x->activation->method->bytecode + bci;
  Opcode opcode = *code;
  switch (opcode) {
  case OP_ACONST_NULL ... OP_SIPUSH: translate_constant(x, opcode, code + 1); break;
  case OP_LDC ... OP_LDC2_W: translate_ldc(x, opcode == OP_LDC ? code[1] : read_u2(code + 1)); break;
  case OP_ILOAD ... OP_ALOAD:
  case OP_ISTORE ... OP_ASTORE:
  case OP_IINC:
  case OP_RET:
  case OP_WIDE: translate_local(x, code); break;
  case OP_ILOAD_0 ... OP_ALOAD_3: load_local(x, (opcode - OP_ILOAD_0) % 4, type_pushed(opcode)); break;
  case OP_ISTORE_0 ... OP_ASTORE_3: store_local(x, (opcode - OP_ISTORE_0) % 4); break;
  case OP_IALOAD ... OP_SALOAD: translate_array_load(x, elements[opcode - OP_IALOAD]); break;
  case OP_IASTORE ... OP_SASTORE: translate_array_store(x, elements[opcode - OP_IASTORE]); break;
  case OP_POP ... OP_POP2: x->top -= 1 + opcode - OP_POP; break;
  case OP_DUP ... OP_DUP2_X2: operand_duplicate(x, 1 + (opcode - OP_DUP) / 3, (opcode - OP_DUP) % 3); break;
  case OP_SWAP:
    operand_duplicate(x, 1, 1);
    x->top--;
    break;
  case OP_IADD ... OP_LXOR:
  case OP_I2L ... OP_DCMPG: translate_arithmetic(x, opcode); break;
  case OP_IFEQ ... OP_IF_ACMPNE:
  case OP_IFNULL ... OP_IFNONNULL: translate_condition(x, opcode); break;
  case OP_GOTO: block_jump(x, block_at(x, bci + (uint32_t)read_s2(code + 1))); break;
  case OP_GOTO_W: block_jump(x, block_at(x, bci + (uint32_t)read_s4(code + 1))); break;
  case OP_JSR: call_subroutine(x, bci + (uint32_t)read_s2(code + 1), bci + 3); break;
  case OP_JSR_W: call_subroutine(x, bci + (uint32_t)read_s4(code + 1), bci + 5); break;
  case OP_TABLESWITCH ... OP_LOOKUPSWITCH: translate_switch(x); break;
  case OP_IRETURN ... OP_RETURN: translate_return(x); break;
  case OP_GETSTATIC ... OP_PUTFIELD: translate_field(x, opcode); break;
  case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC: translate_invoke(x, opcode); break;
  case OP_NEW ... OP_ANEWARRAY:
  case OP_MULTIANEWARRAY: translate_allocation(x, opcode); break;
  case OP_ARRAYLENGTH: translate_array_length(x); break;
  case OP_ATHROW:
    consume_object(x, DO_THROW);
    x->reachable = false;
    break;
  case OP_CHECKCAST ... OP_INSTANCEOF: translate_type_test(x, opcode); break;
  case OP_MONITORENTER:
    consume_object(x, DO_MONITOR_ENTER);
    x->paused = true;
    break;
  case OP_MONITOREXIT: consume_object(x, DO_MONITOR_EXIT); break;
  default: ASSERT(opcode == OP_NOP, "opcode %d has no translation", opcode);
  }
}
