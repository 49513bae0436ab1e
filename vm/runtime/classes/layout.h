// Where the fields of instances and the statics of mirrors lie, and the collector's types that describe them.
#pragma once

#include "vm/runtime/classes/class.h"

// Adds the injected fields of a class whose superclass is set, places its instance fields and defines its type.
// Returns false if the collector has no more type ids.
MUST_CHECK bool layout_instances(Class *class);

// Places the statics behind the fields of java.lang.Class, and defines `mirror_id`. Fails likewise.
MUST_CHECK bool layout_mirror(Class *class);

// Defines the type of an array class, or of a primitive class, which has no instances. Fails likewise.
MUST_CHECK bool layout_without_fields(Class *class);

// These two serve as GcHooks: they name the types of instances and mirrors, and their fields.
void layout_name_type(GcHooks *hooks, GcTypeId id, GcName *name);
void layout_name_field(GcHooks *hooks, GcTypeId id, uint32_t offset, GcName *name);
