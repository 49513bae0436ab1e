// The installed JDK whose class library Tenure runs on, and its release.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { CLASS_VERSION_OF_RELEASE_0 = 44 };

// A row of releases.def.
typedef struct {
  uint32_t number;
  int32_t jni_version;
  int64_t main_thread_id;
  bool numbers_lambdas;
  const char *lambda_dump_property;
} Release;

// That of the JDK, once `java_home_find` has found it. Until then no version of JNI is too new.
extern Release jdk_release;

static inline int32_t release_class_version(void) { return CLASS_VERSION_OF_RELEASE_0 + (int32_t)jdk_release.number; }

// The releases that a row of some table holds for. Code asks the tables, and never for the release itself.
typedef struct {
  uint32_t first, last;
  bool only_some_updates; // Of those releases have the method, so that it is no fault if the row finds none.
} Releases;

// clang-format off
#define RELEASES(first, last) {first, last, false}
#define SOME_UPDATES_OF(first, last) {first, last, true}
#define SINCE(first) {first, UINT32_MAX, false}
// clang-format on

static inline bool releases_include(Releases releases, uint32_t number) {
  return releases.first <= number && number <= releases.last;
}

// Returns the JDK's absolute path, in static storage. If there is none of a known release, prints one line on standard
// error that says what was found and how to get the right one, and returns NULL. Not thread-safe.
const char *java_home_find(void);

// A sentence on how to run a class that needs one of these releases, for the caller to free.
char *java_home_advice(Releases needed);
