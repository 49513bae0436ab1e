// A process started by a Java launcher has that JDK's libjli loaded, and must use that JDK. Any other takes the first
// JDK of the right release among JAVA_HOME, the `java` commands on the PATH and the distribution's folder. A JDK
// states its release in the file `release`; where a packager has dropped that, its headers tell.
#include "vm/launch/java_home.h"

#include <glob.h>
#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SUPPORTED_RELEASE = 17, CLASS_VERSION_OF_RELEASE_0 = 44 };

// The JDK chosen, or else the first one passed over.
typedef struct {
  char home[PATH_MAX];
  long release; // 0 until a JDK is seen.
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

// Considers the folder `levels` above the real location of `path`, and returns whether it is the JDK to use.
static bool consider(Search *search, const char *path, int levels) {
  char home[PATH_MAX];
  if (realpath(path, home) == NULL)
    return false;
  for (char *slash; levels > 0 && (slash = strrchr(home, '/')) != NULL; levels--)
    *slash = '\0';
  long release = read_release(home);
  if (release == SUPPORTED_RELEASE || search->release == 0) {
    memcpy(search->home, home, strlen(home) + 1);
    search->release = release;
  }
  return release == SUPPORTED_RELEASE;
}

// Stops the walk over the loaded libraries at a launcher's libjli.
static int consider_library(struct dl_phdr_info *library, size_t size, void *context) {
  (void)size;
  Search *search = context;
  if (strcmp(basename(library->dlpi_name), "libjli.so") == 0)
    consider(search, library->dlpi_name, 2);
  return search->release != 0;
}

static bool consider_java_home(Search *search) {
  const char *home = getenv("JAVA_HOME");
  return home != NULL && consider(search, home, 0);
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

static bool consider_distribution(Search *search) {
  glob_t homes;
  if (glob("/usr/lib/jvm/*", 0, NULL, &homes) != 0)
    return false;
  bool found = false;
  for (size_t i = 0; i < homes.gl_pathc && !found; i++)
    found = consider(search, homes.gl_pathv[i], 0);
  globfree(&homes);
  return found;
}

const char *java_home_find(void) {
  static Search search;
  if (search.release == 0 && dl_iterate_phdr(consider_library, &search) == 0)
    (void)(consider_java_home(&search) || consider_path(&search) || consider_distribution(&search));
  if (search.release == SUPPORTED_RELEASE)
    return search.home;

  fprintf(stderr, "Error: Tenure needs JDK %d but found ", SUPPORTED_RELEASE);
  if (search.release == 0)
    fputs("no JDK", stderr);
  else
    fprintf(stderr, "JDK %ld in %s", search.release, search.home);
  fprintf(stderr, "; install it (apt install openjdk-%d-jdk-headless) or point JAVA_HOME at it.\n", SUPPORTED_RELEASE);
  return NULL;
}
