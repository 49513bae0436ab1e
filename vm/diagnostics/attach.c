// The JDK's attach protocol, as sun.tools.attach.VirtualMachineImpl speaks it. A client makes the file .attach_pidN in
// our working folder or in /tmp, sends SIGQUIT, and waits for the socket /tmp/.java_pidN. So a VM that nobody attaches
// to has no socket and no thread for it. A client that finds the socket there already sends no signal.
//
// A connection carries one request of five strings, each ending in a zero byte: the version, the operation, and three
// arguments. The answer is a status in decimal, a newline, and text.
#include "vm/diagnostics/attach.h"

#include "gc/base/memory.h"
#include "profiler/text.h"
#include "vm/base/console.h"
#include "vm/base/options.h"
#include "vm/diagnostics/commands.h"
#include "vm/runtime/threads/thread.h"
#include "vm/runtime/upcalls.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum { REQUEST_STRINGS = 5, MAX_REQUEST_BYTES = 2 * PATH_MAX, TIMEOUT_SECONDS = 10, BACKLOG = 8 };
enum { STATUS_OK = 0, STATUS_FAILED = -1, STATUS_BAD_VERSION = 101 };

// The newest socket, which is for the thread that starts next. Its file may have been removed by a cleaner of /tmp.
static _Atomic int newest_listener;

static Text socket_path(void) { return text_format("/tmp/.java_pid%d", getpid()); }

static void remove_socket(void) { unlink(socket_path().chars); }

static bool is_trusted(uid_t user) { return user == geteuid() || user == 0; }

static bool is_trusted_file(const char *path) {
  struct stat status;
  return lstat(path, &status) == 0 && is_trusted(status.st_uid);
}

static bool read_request(int client, char request[MAX_REQUEST_BYTES], const char *strings[REQUEST_STRINGS]) {
  size_t size_bytes = 0, start = 0;
  for (size_t count = 0; count < REQUEST_STRINGS;) {
    const char *end = memchr(request + start, '\0', size_bytes - start);
    if (end) {
      strings[count++] = request + start;
      start = end + 1 - request;
      continue;
    }
    ssize_t received = TEMP_FAILURE_RETRY(recv(client, request + size_bytes, MAX_REQUEST_BYTES - size_bytes, 0));
    TRY(received > 0);
    size_bytes += received;
  }
  return true;
}

static void send_text(int client, const char *text) {
  for (ssize_t sent = 1; *text && sent > 0; text += sent > 0 ? sent : 0)
    sent = TEMP_FAILURE_RETRY(send(client, text, strlen(text), MSG_NOSIGNAL));
}

static bool write_histogram(Thread *t, bool with_garbage, const char *path, FILE *out) {
  AUTO_FREE char *text = NULL;
  size_t size_bytes;
  FILE *table = memory_stream(&text, &size_bytes);
  bool made = commands_print_histogram(t, with_garbage, table);
  fclose(table);
  if (!made || !*path) {
    fputs(text, out);
    return made;
  }
  thread_enter_native(t);
  FILE *file = fopen(path, "we");
  bool written = file && fputs(text, file) >= 0;
  written = file && fclose(file) == 0 && written;
  if (written)
    fprintf(out, "Heap inspection file created: %s\n", text_safe(path).chars);
  else
    fprintf(out, "Unable to create %s: %s\n", text_safe(path).chars, strerror(errno));
  thread_leave_native(t);
  return written;
}

// Besides jcmd's own operation, it knows those of jstack, jmap and the attach API. An argument that was not given is
// empty.
static bool run_operation(Thread *t, const char *operation, const char *const *arguments, FILE *out) {
  if (options.disable_attach)
    fputs("The attach mechanism is disabled.\n", out);
  else if (strcmp(operation, "jcmd") == 0)
    return commands_run(t, arguments[0], out);
  else if (strcmp(operation, "load") == 0)
    return agents_attach(t, arguments[0], arguments[2], out);
  else if (strcmp(operation, "properties") == 0)
    return commands_run(t, "VM.system_properties", out);
  else if (strcmp(operation, "agentProperties") == 0)
    return agents_run_for_tool(t, "java.base", JDK_AGENT_PROPERTIES_AS_BYTES, NULL, out);
  else if (strcmp(operation, "threaddump") == 0)
    return commands_run(t, "Thread.print", out);
  else if (strcmp(operation, "inspectheap") == 0)
    return write_histogram(t, strcmp(arguments[0], "-all") == 0, arguments[1], out);
  else if (strcmp(operation, "dumpheap") == 0)
    return commands_dump_heap(t, (HeapDumpRequest){arguments[0], .with_garbage = strcmp(arguments[1], "-all") == 0},
                              *arguments[2] ? arguments[2] : NULL, out);
  else
    fprintf(out, "Tenure does not support the attach operation '%s'.\n", text_safe(operation).chars);
  return false;
}

static int perform(Thread *t, const char *const strings[REQUEST_STRINGS], FILE *out) {
  if (strcmp(strings[0], "1") != 0)
    return STATUS_BAD_VERSION;
  thread_leave_native(t);
  bool done = run_operation(t, strings[1], strings + 2, out);
  thread_enter_native(t);
  return done ? STATUS_OK : STATUS_FAILED;
}

static void serve(Thread *t, int client) {
  struct ucred peer;
  if (getsockopt(client, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) != 0 || !is_trusted(peer.uid))
    return;
  struct timeval timeout = {.tv_sec = TIMEOUT_SECONDS}; // A client that stalls must not shut out the next.
  setsockopt(client, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
  setsockopt(client, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
  char request[MAX_REQUEST_BYTES];
  const char *strings[REQUEST_STRINGS];
  if (!read_request(client, request, strings))
    return;

  // The text is gathered first, so that a slow client never holds up a stopped world.
  AUTO_FREE char *text = NULL;
  size_t size_bytes;
  FILE *out = open_memstream(&text, &size_bytes);
  if (!out)
    return;
  int status = perform(t, strings, out);
  if (fclose(out) == 0) {
    send_text(client, text_format("%d\n", status).chars);
    send_text(client, text);
  }
}

static void listen_for_clients(Thread *t) {
  int listener = newest_listener;
  thread_enter_native(t);
  for (;;) {
    int client = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (client >= 0) {
      serve(t, client);
      close(client);
    } else if (errno == EINVAL) { // A newer socket has taken its place.
      break;
    } else {
      sleep(1); // Most likely the process is out of descriptors, for now.
    }
  }
  close(listener);
  thread_leave_native(t);
}

// The socket gets its name only when it is listening and closed to others.
static bool open_socket(int listener) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  snprintf(address.sun_path, sizeof address.sun_path, "%.80s.tmp", socket_path().chars);
  unlink(address.sun_path);
  TRY(fchmod(listener, S_IRUSR | S_IWUSR) == 0 && bind(listener, (struct sockaddr *)&address, sizeof address) == 0);
  // The client insists on our group too, and /tmp may hand out its own.
  if (listen(listener, BACKLOG) == 0 && lchown(address.sun_path, geteuid(), getegid()) == 0 &&
      rename(address.sun_path, socket_path().chars) == 0)
    return true;
  unlink(address.sun_path);
  return false;
}

static bool start_listening(void) {
  int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  TRY(listener >= 0);
  int earlier = atomic_exchange(&newest_listener, listener);
  if (earlier > 0)
    shutdown(earlier, SHUT_RDWR);
  else
    atexit(remove_socket);
  if (open_socket(listener) && thread_start_service("Attach Listener", listen_for_clients))
    return true;
  int error = errno;
  newest_listener = 0;
  close(listener);
  remove_socket();
  errno = error;
  return false;
}

static void listen_or_complain(void) {
  if (!start_listening())
    fprintf(console_err(), "tenure: cannot listen for jcmd at %s: %s\n", socket_path().chars, strerror(errno));
}

// Under -Xrs SIGQUIT would end the process, so there is a socket even if it only serves to turn clients away.
void attach_start(void) {
  remove_socket(); // One left by a killed process would turn jcmd away.
  if (options.reduce_signals || (options.start_attach_listener && !options.disable_attach))
    listen_or_complain();
}

bool attach_answer_signal(void) {
  Text trigger = text_format("/tmp/.attach_pid%d", getpid());
  TRY(is_trusted_file(trigger.chars) || is_trusted_file(trigger.chars + strlen("/tmp/")));
  if (!is_trusted_file(socket_path().chars))
    listen_or_complain();
  return true;
}
