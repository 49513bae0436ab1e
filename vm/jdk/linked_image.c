// The image does not say where a module came from. The JDK's all have names of their own kind and java.base's version.
// A name alone would not do: libraries such as java.xml.bind kept theirs when they left the JDK.
#include "vm/jdk/linked_image.h"

#include "vm/runtime/loading/jimage.h"

char *linked_image_options(void) { return jimage_read_text("java.base", "jdk/internal/vm/options"); }

bool linked_image_is_of_jdk(const Module *module) {
  const char *version = class_module(jdk_loaded_class(JDK_OBJECT))->version;
  Symbol name = symbol_of(module->name);
  return (symbol_starts_with(name, "java.") || symbol_starts_with(name, "jdk.")) && version && module->version &&
         strcmp(module->version, version) == 0;
}
