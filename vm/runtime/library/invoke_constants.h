// Makes the constants of java.lang.invoke (JVMS 5.4.3.5, 5.4.3.6). Nothing is cached: the constant pool does that.
#pragma once

#include "vm/base/types.h"

// Stores in `out` the value of the String, MethodType, MethodHandle or Dynamic at `index` in the pool of `from`. A
// primitive value is boxed.
MUST_CHECK bool invoke_make_constant(Thread *t, ClassFile *from, uint16_t index, Handle out);

// Has Java link the InvokeDynamic, or the Methodref of a signature-polymorphic method, at `index`. Stores the
// MemberName of the method to call in `invoker`, and its last argument, if any, in `appendix`.
MUST_CHECK bool invoke_link_site(Thread *t, ClassFile *from, uint16_t index, Handle invoker, Handle appendix);
