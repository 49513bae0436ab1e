// Leaves of Object: the common cases of natives that would otherwise need a frame.
#include "vm/jdk/leaves/leaf_support.h"

PURE_LEAF(get_class, ref, class_mirror(class_of(arguments[0].ref)))
PURE_LEAF(identity_hash, i, arguments[0].ref == GC_NULL ? 0 : object_hash(thread_current(), arguments[0].ref))

LEAF(clone_array) {
  GcRef array = arguments[0].ref;
  const Class *class = class_of(array);
  GcRef copy = class_is_array(class) ? leaf_try_new_array(class, gc_array_length(array)) : GC_NULL;
  if (copy != GC_NULL)
    memcpy(array_bytes(copy), array_bytes(array),
           (size_t)gc_array_length(array) << type_size_shift(class->element_type));
  return leaf_return_new(result, copy);
}

LEAVES(object, "java/lang/Object", {"getClass", NULL, get_class}, {"hashCode", NULL, identity_hash},
       {"clone", NULL, clone_array});
LEAVES(system, "java/lang/System", {"identityHashCode", NULL, identity_hash});
