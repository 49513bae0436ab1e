// A process started by a Java launcher has that JDK's libjli loaded, and must use that JDK. Any other takes the first
// JDK of a known release among JAVA_HOME and the `java` commands on the PATH, or else the newest in the distribution's
// folder. A JDK states its release in the file `release`; where a packager has dropped that, its headers tell.
#include "vm/base/java_home.h"

#include "gc/base/memory.h"

#include <glob.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const Release RELEASES[] = {
#define RELEASE(...) {__VA_ARGS__},
#include "vm/base/releases.def"
#undef RELEASE
};
enum { RELEASE_COUNT = sizeof RELEASES / sizeof *RELEASES };

Release jdk_release = {.jni_version = INT32_MAX};

// The JDK chosen, or else the first one passed over.
typedef struct {
  Releases wanted;
  char home[PATH_MAX];
  long release;         // 0 until a JDK is seen.
  const Release *known; // NULL until one is chosen.
} Search;

// The number that follows `key` at the start of a line in one of a JDK's files, or 0.
static long read_number(const char *home, const char *name, const char *key) {
  char line[2 * PATH_MAX];
  snprintf(line, sizeof line, "%s/%s", home, name);
  FILE *file = fopen(line, "re");
  if (file == NULL)
    return 0;
  long number = 0;
  while (number == 0 && fgets(line, sizeof line, file) != NULL) {
    if (strncmp(line, key, strlen(key)) == 0) {
      const char *digits = line + strlen(key);
      number = strtol(strncmp(digits, "1.", 2) == 0 ? digits + 2 : digits, NULL, 10); // Release 8 is "1.8".
    }
  }
  fclose(file);
  return number;
}

// Returns 0 if `home` is no JDK.
static long read_release(const char *home) {
  long release = read_number(home, "release", "JAVA_VERSION=\"");
  if (release != 0)
    return release;
  long class_version = read_number(home, "include/classfile_constants.h", "#define JVM_CLASSFILE_MAJOR_VERSION ");
  return class_version == 0 ? 0 : class_version - CLASS_VERSION_OF_RELEASE_0;
}

static const Release *find_release(Releases wanted, long number) {
  for (size_t i = 0; i < RELEASE_COUNT; i++)
    if (RELEASES[i].number == number && releases_include(wanted, RELEASES[i].number))
      return &RELEASES[i];
  return NULL;
}

// Chooses the folder `levels` above the real location of `path`, if it is a JDK that is wanted and newer than any
// chosen so far. Returns whether there is a choice.
static bool consider(Search *search, const char *path, int levels) {
  char home[PATH_MAX];
  if (realpath(path, home) == NULL)
    return false;
  for (char *slash; levels > 0 && (slash = strrchr(home, '/')) != NULL; levels--)
    *slash = '\0';
  long release = read_release(home);
  const Release *known = find_release(search->wanted, release);
  if (known ? !search->known || release > search->release : search->release == 0) {
    memcpy(search->home, home, strlen(home) + 1);
    search->release = release;
    search->known = known;
  }
  return search->known != NULL;
}

// Stops the walk over the loaded libraries at a launcher's libjli.
static int consider_library(struct dl_phdr_info *library, size_t, void *context) {
  Search *search = context;
  if (strcmp(basename(library->dlpi_name), "libjli.so") == 0)
    consider(search, library->dlpi_name, 2);
  return search->release != 0;
}

static bool consider_path(Search *search) {
  for (const char *folder = getenv("PATH"); folder != NULL && *folder != '\0';) {
    size_t length = strcspn(folder, ":");
    char java[PATH_MAX];
    snprintf(java, sizeof java, "%.*s/java", (int)length, folder);
    if (access(java, X_OK) == 0 && consider(search, java, 2))
      return true;
    folder += length + (folder[length] == ':');
  }
  return false;
}

static void consider_all(Search *search) {
  const char *home = getenv("JAVA_HOME");
  glob_t homes;
  if ((home && consider(search, home, 0)) || consider_path(search) || glob("/usr/lib/jvm/*", 0, NULL, &homes) != 0)
    return;
  for (size_t i = 0; i < homes.gl_pathc; i++)
    consider(search, homes.gl_pathv[i], 0);
  globfree(&homes);
}

const char *java_home_find(void) {
  static Search search = {.wanted = SINCE(0)};
  if (search.release == 0 && dl_iterate_phdr(consider_library, &search) == 0)
    consider_all(&search);
  if (search.known) {
    jdk_release = *search.known;
    return search.home;
  }
  fputs("Error: Tenure needs JDK", stderr);
  for (size_t i = 0; i < RELEASE_COUNT; i++)
    fprintf(stderr, "%s %u", i == 0 ? "" : i + 1 < RELEASE_COUNT ? "," : " or", RELEASES[i].number);
  if (search.release == 0)
    fputs(" but found no JDK", stderr);
  else
    fprintf(stderr, " but found JDK %ld in %s", search.release, search.home);
  fputs("; install one (apt install default-jdk-headless) or point JAVA_HOME at one.\n", stderr);
  return NULL;
}

char *java_home_advice(Releases needed) {
  Search search = {.wanted = needed};
  consider_all(&search);
  if (search.known)
    return memory_format("JDK %ld is installed: to run on it, set JAVA_HOME=%s", search.release, search.home);
  for (size_t i = 0; i < RELEASE_COUNT; i++)
    if (releases_include(needed, RELEASES[i].number))
      return memory_format("Install JDK %u, and point JAVA_HOME at it", RELEASES[i].number);
  return memory_format("It needs JDK %u, which Tenure does not run on", needed.first);
}
