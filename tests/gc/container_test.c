// Each test lays out, in a folder of its own, the files that the kernel would show.
#include "gc/container.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[] = "/tmp/tenure-container-XXXXXX";
static GcContainer container;

static void enter_folder(void) { cr_assert(mkdtemp(folder) != NULL && chdir(folder) == 0); }

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  return remove(path);
}

static void remove_folder(void) { nftw(folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS); }

TestSuite(container, .init = enter_folder, .fini = remove_folder);

static void write_file(const char *path, const char *text) {
  for (const char *slash = path; (slash = strchr(slash + 1, '/')) != NULL;) {
    AUTO_FREE char *parent = memory_format("%.*s", (int)(slash - path), path);
    mkdir(parent, S_IRWXU);
  }
  FILE *file = fopen(path, "we");
  cr_assert(file != NULL && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void find(const char *groups, const char *mounts) {
  write_file("cgroup", groups);
  write_file("mountinfo", mounts);
  container = gc_container_find(".");
}

Test(container, has_no_limits_without_control_groups) {
  container = gc_container_find(".");
  cr_assert_eq(gc_container_memory_bytes(&container), SIZE_MAX);
  cr_assert_eq(gc_container_processors(&container), SIZE_MAX);
}

Test(container, takes_the_tightest_limit_of_all_levels_as_it_is_now) {
  find("0::/pod/app\n",
       "25 1 8:1 / / rw - ext4 /dev/sda1 rw\n30 25 0:26 / my\\040groups rw shared:4 - cgroup2 none rw\n");
  write_file("my groups/pod/memory.max", "1000\n");
  write_file("my groups/pod/cpu.max", "max 100000\n");
  write_file("my groups/pod/app/memory.max", "max\n");
  write_file("my groups/pod/app/cpu.max", "250000 100000\n");
  cr_assert_eq(gc_container_memory_bytes(&container), 1000);
  cr_assert_eq(gc_container_processors(&container), 3);
  write_file("my groups/pod/cpu.max", "50000 100000\n");
  cr_assert_eq(gc_container_processors(&container), 1);
}

Test(container, finds_a_version_1_controller_wherever_it_is_mounted) {
  find("5:cpuset:/other\n4:cpu,cpuacct:/app\n3:memory:/\n0::/\n",
       "31 25 0:27 / cpuset rw - cgroup cgroup rw,cpuset\n"
       "32 25 0:28 / cpuacct,cpu rw - cgroup cgroup rw,cpu,cpuacct\n"
       "33 25 0:29 / ram rw - cgroup cgroup rw,memory\n");
  write_file("cpuacct,cpu/cpu.cfs_quota_us", "-1\n");
  write_file("cpuacct,cpu/app/cpu.cfs_quota_us", "200000\n");
  write_file("cpuacct,cpu/app/cpu.cfs_period_us", "100000\n");
  write_file("ram/memory.limit_in_bytes", "4096\n");
  cr_assert_eq(gc_container_processors(&container), 2);
  cr_assert_eq(gc_container_memory_bytes(&container), 4096);
}

Test(container, counts_from_the_group_at_the_top_of_a_mount) {
  find("3:memory:/docker/1f/job\n", "33 25 0:29 /docker/1f memory rw - cgroup cgroup rw,memory\n");
  write_file("memory/memory.limit_in_bytes", "9000\n");
  cr_assert_eq(gc_container_memory_bytes(&container), 9000);
  write_file("memory/job/memory.limit_in_bytes", "5000\n");
  cr_assert_eq(gc_container_memory_bytes(&container), 5000);
}
