// The table of operations.
#include "vm/code/code.h"

#define FORM_BIT(name, form) | 1 << FORM_##form
const OperationInfo operation_table[OPERATION_COUNT] = {
#define OPERATION(name, forms, traits) {traits, 0 FORMS_##forms(FORM_BIT, name)},
#include "vm/code/operations.def"
#undef OPERATION
};
