// Class data sharing, which Tenure has none of. The library calls most of these only if one of the first three says
// yes.
#include "vm/base/options.h"
#include "vm/jni/entry.h"
#include "vm/runtime/throw.h"

JVM_EXPORT jboolean JVM_IsCDSDumpingEnabled(void) { return false; }
JVM_EXPORT jboolean JVM_IsSharingEnabled(void) { return false; }
JVM_EXPORT jboolean JVM_IsDumpingClassList(void) { return false; }

// With no archive, a class's archived fields stay null, and it computes them itself.
JVM_EXPORT void JVM_InitializeFromArchive(JNIEnv *env, jclass class) { (void)env, (void)class; }

// Seeds the order of Set.of and Map.of. Zero leaves that to the clock; a run that may be replayed needs it fixed.
JVM_EXPORT jlong JVM_GetRandomSeedForDumping(void) { return options.stress_seed != 0; }

#define NEEDS_ARCHIVE(function) \
  JVM_EXPORT jobject function(JNIEnv *env) { \
    JNI_ENTER(env); \
    throw_new(t, JDK_UNSUPPORTED_OPERATION_EXCEPTION, "%s: Tenure has no class data archives", __func__); \
    return NULL; \
  }

NEEDS_ARCHIVE(JVM_DefineArchivedModules)
NEEDS_ARCHIVE(JVM_DumpClassListToFile)
NEEDS_ARCHIVE(JVM_DumpDynamicArchive)
NEEDS_ARCHIVE(JVM_LogLambdaFormInvoker)
NEEDS_ARCHIVE(JVM_LookupLambdaProxyClassFromArchive)
NEEDS_ARCHIVE(JVM_RegisterLambdaProxyClassForArchiving)
