// Each function allocates one Java object and copies C data into it.
#include "vm/runtime/library/java_objects.h"

#include "vm/classfile/descriptor.h"
#include "vm/runtime/heap/java_string.h"
#include "vm/runtime/loading/loader.h"
#include "vm/runtime/upcalls.h"

bool jdk_object_new(Thread *t, JdkClass class, Handle out) {
  Class *initialized;
  return jdk_initialized_class(t, class, &initialized) && object_new(t, initialized, out);
}

bool jdk_array_new(Thread *t, JdkClass component, int32_t length, Handle out) {
  Class *loaded;
  return jdk_class(t, component, &loaded) && array_new_of(t, loaded, length, out);
}

bool jdk_construct(Thread *t, JdkMethod constructor, const Value *arguments) {
  Method *method;
  Value room[JDK_MAX_TAKEN];
  return jdk_method(t, constructor, &method) && object_new(t, method->holder, arguments[0].l) &&
         call_method(t, method, jdk_arguments(constructor, arguments, room), NULL);
}

bool string_of_symbol(Thread *t, Symbol symbol, Handle out) {
  handle_set(out, GC_NULL);
  return !symbol.bytes || string_intern_utf8(t, symbol.bytes, symbol.length, out);
}

bool array_of_bytes(Thread *t, Bytes bytes, Handle out) {
  handle_set(out, GC_NULL);
  if (!bytes.start)
    return true;
  TRY(array_new_primitive(t, TYPE_BYTE, (int32_t)bytes.length, out));
  memcpy(gc_array_elements(handle_get(out)), bytes.start, bytes.length);
  return true;
}

bool array_of_classes(Thread *t, Class *const *classes, uint32_t count, Handle out) {
  TRY(jdk_array_new(t, JDK_CLASS, (int32_t)count, out));
  for (uint32_t i = 0; i < count; i++)
    gc_store(array_references(handle_get(out)) + i, class_mirror(classes[i]));
  return true;
}

bool array_of_handles(Thread *t, JdkClass component, HandleList list, Handle out) {
  TRY(jdk_array_new(t, component, (int32_t)list.count, out));
  for (uint32_t i = 0; i < list.count; i++)
    array_set_reference(out, (int32_t)i, list.items[i]);
  return true;
}

bool array_of_symbols(Thread *t, const Symbol *symbols, uint32_t count, Handle out) {
  HANDLE_SCOPE(scope, t);
  Handle string = handle_new(&scope);
  TRY(jdk_array_new(t, JDK_STRING, (int32_t)count, out));
  for (uint32_t i = 0; i < count; i++) {
    TRY(string_of_symbol(t, symbols[i], string));
    array_set_reference(out, (int32_t)i, string);
  }
  return true;
}

bool array_of_parameter_types(Thread *t, Loader *loader, Symbol descriptor, Handle out) {
  TRY(jdk_array_new(t, JDK_CLASS, descriptor_shape(descriptor).parameter_count, out));
  size_t index = 0;
  for (ParameterWalker p = parameter_walker_start(descriptor); parameter_walker_next(&p); index++) {
    Class *type;
    TRY(loader_load_descriptor(t, loader, p.descriptor, &type));
    gc_store(array_references(handle_get(out)) + index, class_mirror(type));
  }
  return true;
}

bool field_set_symbol(Thread *t, Handle object, JdkField field, Symbol symbol) {
  HANDLE_SCOPE(scope, t);
  Handle string = handle_new(&scope);
  TRY(string_of_symbol(t, symbol, string));
  field_set_reference(object, field, string);
  return true;
}

bool field_set_bytes(Thread *t, Handle object, JdkField field, Bytes bytes) {
  HANDLE_SCOPE(scope, t);
  Handle array = handle_new(&scope);
  TRY(array_of_bytes(t, bytes, array));
  field_set_reference(object, field, array);
  return true;
}

bool field_set_type(Thread *t, Handle object, JdkField field, const Class *holder, Symbol descriptor) {
  Class *type;
  TRY(loader_load_descriptor(t, holder->loader, descriptor, &type));
  field_set_class(object, field, type);
  return true;
}
