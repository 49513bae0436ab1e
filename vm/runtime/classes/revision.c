// A later version lies in an arena of its own, with its copy of the file, its methods and all that it has resolved.
#include "vm/runtime/classes/revision.h"

#include "vm/runtime/upcalls.h"

const ClassFile *revision_find(const Class *class, uint32_t serial) {
  const ClassFile *file = class->file;
  while (file && file->revision->serial != serial)
    file = file->revision->older;
  return file;
}

ClassFile *revision_pool(const Class *class, uint32_t index) {
  ClassFile *first = (ClassFile *)&class->first_file;
  bool is_added = index >= first->constant_count && first->revision && first->revision->added_pool;
  return is_added ? first->revision->added_pool : first;
}

static void release(const ClassFile *file) {
  for (uint32_t i = 0; i < file->class->method_count; i++)
    code_cache_release(&file->methods[i]);
  free(file->revision->constants.items);
  Arena *arena = file->arena;
  if (file != &file->class->first_file) {
    arena_free(arena);
    free(arena);
  }
}

void revision_free(ClassFile *file) {
  const Class *class = file->class;
  for (size_t i = 0; i < file->revision->constants.count; i++) {
    int32_t index = file->revision->constants.items[i];
    GcRef constants = *(GcRef *)jdk_field_address(class_mirror(class), JDK_CLASS_CONSTANTS);
    gc_store((GcRef *)gc_array_elements(constants) + index, GC_NULL);
    LIST_ADD(&class->first_file.revision->constants, index);
  }
  release(file);
}

void revisions_free(Class *class) {
  for (ClassFile *file = class->file, *older; file && file->revision; file = older) {
    older = file->revision->older;
    release(file);
  }
}
