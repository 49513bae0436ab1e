// The JDK's libraries are bound in full as they load, so each function that they import must exist, called or not.
//
// An update of the JDK may import one that came after this VM. That is given a *stand-in*: a library, made in memory,
// which has no code and defines the one name. So only a program that does call it fails.
#include "vm/jni/entry.h"
#include "vm/runtime/throw.h"
#include "vm/runtime/upcalls.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

jlong jni_refuse(void) {
  JNI_ENTER(&thread_current()->env);
  const Method *method = jni_running_method(t);
  CHECK(method, "a library has called a JVM_ function that Tenure lacks");
  throw_new(t, JDK_UNSUPPORTED_OPERATION_EXCEPTION, "Tenure does not support %s.%.*s", method->holder->binary_name,
            SYMBOL_ARGS(method_name(method)));
  return 0;
}

#define UNSERVED JVM_EXPORT __attribute__((alias("jni_refuse"))) __typeof__(jni_refuse)

// Only libjava imports these, for natives that are builtins or leaves.
UNSERVED JVM_CurrentThread, JVM_FillInStackTrace, JVM_GetArrayElement, JVM_GetArrayLength, JVM_GetCallerClass,
    JVM_GetClassAccessFlags, JVM_GetClassAnnotations, JVM_GetClassDeclaredConstructors, JVM_GetClassDeclaredFields,
    JVM_GetClassDeclaredMethods, JVM_GetClassInterfaces, JVM_GetClassModifiers, JVM_GetClassSignature,
    JVM_GetClassTypeAnnotations, JVM_GetDeclaredClasses, JVM_GetDeclaringClass, JVM_GetEnclosingMethodInfo,
    JVM_GetFieldTypeAnnotations, JVM_GetMethodParameters, JVM_GetMethodTypeAnnotations, JVM_GetNestHost,
    JVM_GetNestMembers, JVM_GetPermittedSubclasses, JVM_GetRecordComponents, JVM_GetSimpleBinaryName, JVM_IHashCode,
    JVM_InitClassName, JVM_IsArrayClass, JVM_IsHiddenClass, JVM_IsPrimitiveClass, JVM_IsRecord, JVM_NewArray,
    JVM_NewMultiArray, JVM_PhantomReferenceRefersTo, JVM_ReferenceClear, JVM_ReferenceGet, JVM_ReferenceRefersTo,
    JVM_SetArrayElement;
UNSERVED JVM_CurrentCarrierThread, JVM_EnsureMaterializedForStackWalk_func, JVM_FindScopedValueBindings,
    JVM_RegisterContinuationMethods, JVM_ScopedValueCache, JVM_SetCurrentThread, JVM_SetScopedValueCache,
    JVM_SleepNanos, JVM_TakeVirtualThreadListToUnblock, JVM_VirtualThreadDisableSuspend, JVM_VirtualThreadEnd,
    JVM_VirtualThreadHideFrames, JVM_VirtualThreadMount, JVM_VirtualThreadPinnedEvent, JVM_VirtualThreadStart,
    JVM_VirtualThreadUnmount;

// Java calls these only if there is a class data archive.
UNSERVED JVM_DefineArchivedModules, JVM_DumpClassListToFile, JVM_DumpDynamicArchive, JVM_LogLambdaFormInvoker,
    JVM_LookupLambdaProxyClassFromArchive, JVM_RegisterLambdaProxyClassForArchiving;

typedef struct {
  ElfW(Ehdr) header;
  ElfW(Phdr) segments[3];
  ElfW(Dyn) dynamic[4];
  ElfW(Sym) symbols[2];
  Elf32_Word hash_table[5];
  char names[128];
} StandIn;

// Its descriptor stays open, since the dynamic linker knows a library by its path.
static bool add_stand_in(const char *name) {
  extern const ElfW(Ehdr) __ehdr_start; // That of libjvm.so, which says what machine this is.
  StandIn image = {
      __ehdr_start,
      {{.p_type = PT_LOAD, .p_flags = PF_R | PF_W, .p_filesz = sizeof image, .p_memsz = sizeof image},
       {.p_type = PT_DYNAMIC,
        .p_flags = PF_R | PF_W,
        .p_vaddr = offsetof(StandIn, dynamic),
        .p_filesz = sizeof image.dynamic},
       {.p_type = PT_GNU_STACK, .p_flags = PF_R | PF_W}},
      {{DT_SYMTAB, {offsetof(StandIn, symbols)}},
       {DT_HASH, {offsetof(StandIn, hash_table)}},
       {DT_STRTAB, {offsetof(StandIn, names)}}},
      {[1] = {.st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC), .st_shndx = SHN_ABS, .st_value = (uintptr_t)jni_refuse}},
      {1, 2, 1}, // One chain of two symbols, which starts at the second.
      ""};
  image.header.e_phoff = offsetof(StandIn, segments);
  image.header.e_phnum = sizeof image.segments / sizeof *image.segments;
  TRY(sscanf(name, "%127[A-Za-z0-9_]", image.names) == 1 && !dlsym(RTLD_DEFAULT, image.names));
  int file = memfd_create(image.names, MFD_CLOEXEC);
  AUTO_FREE char *path = memory_format("/proc/self/fd/%d", file);
  return write(file, &image, sizeof image) == sizeof image && dlopen(path, RTLD_NOW | RTLD_GLOBAL);
}

void *library_open(const char *path) {
  static const char COMPLAINT[] = "undefined symbol: ";
  void *library = dlopen(path, RTLD_LAZY);
  const char *missing = library ? NULL : strstr(dlerror(), COMPLAINT);
  if (missing && symbol_starts_with(symbol_of(missing += strlen(COMPLAINT)), "JVM_") && add_stand_in(missing))
    return library_open(path);
  return library ? library : dlopen(path, RTLD_LAZY); // Which leaves the reason for the caller's dlerror.
}
