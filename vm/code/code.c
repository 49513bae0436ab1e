// The tables of operations.
#include "vm/code/code.h"

#define FORM_BIT(name, form) | 1 << FORM_##form
const OperationInfo operation_table[OPERATION_COUNT] = {
#define OPERATION(name, forms, traits) {traits, 0 FORMS_##forms(FORM_BIT, name)},
#include "vm/code/operations.def"
#undef OPERATION
};

#define PAIR(one, other) [DO_IF_##one] = DO_IF_##other, [DO_IF_##other] = DO_IF_##one
#define SAME(one) [DO_IF_##one] = DO_IF_##one
#define OPPOSITES(kind) \
  PAIR(kind##EQUAL, kind##NOT_EQUAL), PAIR(kind##LESS, kind##NOT_LESS), PAIR(kind##GREATER, kind##NOT_GREATER)
#define MIRRORS(kind) \
  SAME(kind##EQUAL), SAME(kind##NOT_EQUAL), PAIR(kind##LESS, kind##GREATER), PAIR(kind##NOT_LESS, kind##NOT_GREATER)

const Operation opposite_condition[OPERATION_COUNT] = {OPPOSITES(), OPPOSITES(LONG_), OPPOSITES(DOUBLE_),
                                                       PAIR(DOUBLE_AT_MOST, DOUBLE_NOT_AT_MOST),
                                                       PAIR(DOUBLE_AT_LEAST, DOUBLE_NOT_AT_LEAST)};
const Operation mirrored_condition[OPERATION_COUNT] = {MIRRORS(), MIRRORS(LONG_)};

#define ACCESSES(type, read, written) \
  [TYPE_##type] = {DO_GET_##read, DO_PUT_##written, DO_LOAD_##read, DO_STORE_##written}
const Accesses accesses_of[TYPE_VOID] = {
    ACCESSES(BOOLEAN, BYTE, 8), ACCESSES(BYTE, BYTE, 8),  ACCESSES(CHAR, CHAR, 16),
    ACCESSES(SHORT, SHORT, 16), ACCESSES(INT, 32, 32),    ACCESSES(FLOAT, 32, 32),
    ACCESSES(LONG, 64, 64),     ACCESSES(DOUBLE, 64, 64), ACCESSES(REFERENCE, 32, REFERENCE)};
