// JNI's functions for strings. All copy, but for GetStringCritical on a string that is UTF-16 already.
#include "vm/jni/functions.h"

#include "vm/jni/pins.h"
#include "vm/runtime/heap/java_string.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/throw.h"

JNI_FUNCTION(jstring, NewString, const jchar *chars, jsize length) {
  JNI_ENTER(env);
  return JNI_MAKE(string_from_utf16(t, chars, length, out));
}

JNI_FUNCTION(jstring, NewStringUTF, const char *utf8) {
  JNI_ENTER(env);
  return JNI_MAKE(utf8 && string_new(t, utf8, out));
}

JNI_FUNCTION(jsize, GetStringLength, jstring string) {
  JNI_ENTER(env);
  return string_view(jni_ref(string)).length;
}

jlong jni_string_utf_length(JNIEnv *env, jstring string) {
  JNI_ENTER(env);
  return (jlong)string_view_utf8_size(string_view(jni_ref(string)));
}

JNI_FUNCTION(jsize, GetStringUTFLength, jstring string) {
  jlong size_bytes = jni_string_utf_length(env, string);
  return size_bytes > INT32_MAX ? INT32_MAX : (jsize)size_bytes;
}

static void copy_chars(StringView view, jchar *out) {
  for (int32_t i = 0; i < view.length; i++)
    out[i] = string_view_at(view, i);
}

// The copy ends in a zero, which the specification does not promise and some libraries expect.
static jchar *chars_new(Thread *t, StringView view, jboolean *is_copy) {
  jchar *chars = jni_allocate_copy(t, ((size_t)view.length + 1) * sizeof *chars, is_copy);
  if (chars) {
    copy_chars(view, chars);
    chars[view.length] = 0;
  }
  return chars;
}

JNI_FUNCTION(const jchar *, GetStringChars, jstring string, jboolean *is_copy) {
  JNI_ENTER(env);
  return chars_new(t, string_view(jni_ref(string)), is_copy);
}

JNI_FUNCTION(const char *, GetStringUTFChars, jstring string, jboolean *is_copy) {
  if (!string)
    return NULL;
  JNI_ENTER(env);
  StringView view = string_view(jni_ref(string));
  char *utf8 = jni_allocate_copy(t, string_view_utf8_size(view) + 1, is_copy);
  if (utf8)
    string_view_to_utf8(view, utf8);
  return utf8;
}

JNI_FUNCTION(void, ReleaseStringChars, jstring, const jchar *chars) { free((void *)chars); }

JNI_FUNCTION(void, ReleaseStringUTFChars, jstring, const char *utf8) { free((void *)utf8); }

static bool view_region(Thread *t, jstring string, jsize start, jsize count, StringView *region) {
  StringView view = string_view(jni_ref(string));
  if (start < 0 || count < 0 || start > view.length - count) {
    throw_new(t, JDK_STRING_INDEX_OUT_OF_BOUNDS_EXCEPTION, NULL);
    return false;
  }
  *region = string_view_slice(view, start, count);
  return true;
}

JNI_FUNCTION(void, GetStringRegion, jstring string, jsize start, jsize count, jchar *out) {
  JNI_ENTER(env);
  StringView region;
  if (view_region(t, string, start, count, &region))
    copy_chars(region, out);
}

JNI_FUNCTION(void, GetStringUTFRegion, jstring string, jsize start, jsize count, char *out) {
  JNI_ENTER(env);
  StringView region;
  if (view_region(t, string, start, count, &region) && out)
    string_view_to_utf8(region, out);
}

// A Latin-1 string has no jchars to point at, so it is widened into a copy. It is pinned all the same, which keeps
// the check of balance independent of the text.
JNI_FUNCTION(const jchar *, GetStringCritical, jstring string, jboolean *is_copy) {
  JNI_ENTER(env);
  StringView view = string_view(jni_ref(string));
  if (is_copy)
    *is_copy = JNI_FALSE;
  const jchar *chars = view.latin1 ? chars_new(t, view, is_copy) : (const jchar *)view.bytes;
  GcRef value = field_get_reference(jni_handle(string), JDK_STRING_VALUE); // None before its constructor has run.
  if (chars && value != GC_NULL)
    pins_take(t, value);
  return chars;
}

JNI_FUNCTION(void, ReleaseStringCritical, jstring string, const jchar *chars) {
  JNI_ENTER(env);
  GcRef value = field_get_reference(jni_handle(string), JDK_STRING_VALUE);
  if (value != GC_NULL)
    pins_release(t, value, "ReleaseStringCritical");
  if (string_view(jni_ref(string)).latin1)
    free((void *)chars);
}
