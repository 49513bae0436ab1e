// Leaves of Object: the common cases of natives that would otherwise need a frame.
#include "vm/jdk/leaves/leaf_support.h"

PURE_LEAF(get_class, ref, class_mirror(class_of(arguments[0].ref)))
PURE_LEAF(identity_hash, i, arguments[0].ref == GC_NULL ? 0 : object_hash(thread_current(), arguments[0].ref))

LEAVES(object, RELEASES(17, 25), "java/lang/Object", {"getClass", NULL, get_class}, {"hashCode", NULL, identity_hash});
LEAVES(system, RELEASES(17, 25), "java/lang/System", {"identityHashCode", NULL, identity_hash});
