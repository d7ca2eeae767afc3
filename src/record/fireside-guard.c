/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "record/fireside-guard.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* The guard is a fork of a threaded process, so what it calls neither allocates nor locks. */

/* The guard gets this signal when Fireside dies. getppid() alone cannot tell of that, since it
 * names Fireside until the last of its threads has ended. */
#define DEATH_SIGNAL SIGHUP

typedef void (*EntryFunc) (int folder, const char *name, gpointer data);
typedef void (*ChildFunc) (pid_t child, gpointer data);

typedef struct
{
  pid_t parent;
  ChildFunc func;
  gpointer data;
} ChildSearch;

typedef struct
{
  pid_t fireside;
  const char *scratch;
} Charge;

static pid_t
parse_pid (const char *text)
{
  pid_t pid = 0;

  for (; *text >= '0' && *text <= '9'; text++)
    pid = pid * 10 + (*text - '0');
  return pid;
}

static pid_t
read_parent (int proc, const char *name)
{
  char path[NAME_MAX + sizeof "/stat"];
  char text[256] = "";
  const char *name_end;
  ssize_t length;
  int file;

  memcpy (stpcpy (path, name), "/stat", sizeof "/stat");
  file = openat (proc, path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return 0;
  length = read (file, text, sizeof text - 1);
  close (file);

  /* The line is "PID (NAME) STATE PARENT …", and the name may hold brackets. */
  name_end = length > 0 ? strrchr (text, ')') : NULL;
  return name_end != NULL ? parse_pid (name_end + strlen (") S ")) : 0;
}

static void
for_each_entry (const char *path, EntryFunc func, gpointer data)
{
  int folder = open (path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  _Alignas(struct dirent64) char entries[4096];
  ssize_t length;

  if (folder < 0)
    return;

  while ((length = getdents64 (folder, entries, sizeof entries)) > 0)
    for (ssize_t at = 0; at < length;)
      {
        const struct dirent64 *entry = (const struct dirent64 *) (entries + at);

        func (folder, entry->d_name, data);
        at += entry->d_reclen;
      }
  close (folder);
}

static void
process_cb (int proc, const char *name, gpointer data)
{
  const ChildSearch *search = data;
  pid_t pid = parse_pid (name);

  if (pid > 0 && read_parent (proc, name) == search->parent)
    search->func (pid, search->data);
}

static void
for_each_child (pid_t parent, ChildFunc func, gpointer data)
{
  for_each_entry ("/proc", process_cb, &(ChildSearch){ parent, func, data });
}

static void
unlink_cb (int folder, const char *name, gpointer data)
{
  unlinkat (folder, name, 0);
}

void
fireside_remove_scratch (const char *scratch)
{
  for_each_entry (scratch, unlink_cb, NULL);
  rmdir (scratch);
}

static void
kill_cb (pid_t child, gpointer n_killed)
{
  *(guint *) n_killed += kill (child, SIGKILL) == 0;
}

/* The children of each process that dies become the guard's, and are killed in the next round. */
static void
kill_descendants (void)
{
  for (;;)
    {
      guint n_killed = 0;

      for_each_child (getpid (), kill_cb, &n_killed);
      if (n_killed == 0)
        return;
      while (n_killed-- > 0)
        wait (NULL);
    }
}

static int
wait_for_profiler (pid_t profiler, gboolean *is_orphan)
{
  sigset_t awaited;
  int received;

  sigemptyset (&awaited);
  sigaddset (&awaited, SIGCHLD);
  sigaddset (&awaited, SIGTERM);
  sigaddset (&awaited, DEATH_SIGNAL);
  while ((received = sigwaitinfo (&awaited, NULL)) != SIGTERM && received != DEATH_SIGNAL)
    {
      int status;

      for (pid_t ended; (ended = waitpid (-1, &status, WNOHANG)) > 0;)
        if (ended == profiler)
          return WIFEXITED (status) ? WEXITSTATUS (status) : 128 + WTERMSIG (status);
    }

  *is_orphan = received == DEATH_SIGNAL;
  return 128 + SIGKILL;
}

/* This runs between fork() and exec(). It forks again, and returns only in the profiler. */
static void
become_guard_cb (gpointer data)
{
  const Charge *charge = data;
  gboolean is_orphan = FALSE;
  sigset_t signals;
  pid_t profiler;
  int status;

  sigfillset (&signals);
  sigprocmask (SIG_SETMASK, &signals, NULL);
  (void) signal (SIGCHLD, SIG_DFL);

  /* In a session of its own, the profiler gets no Ctrl+C but the one that Fireside passes on. */
  setsid ();
  prctl (PR_SET_CHILD_SUBREAPER, 1);
  prctl (PR_SET_PDEATHSIG, DEATH_SIGNAL);
  if (getppid () != charge->fireside || (profiler = _Fork ()) < 0)
    _exit (EXIT_FAILURE);

  if (profiler == 0)
    {
      /* A program that signals its whole group must not hit the guard. */
      setsid ();
      prctl (PR_SET_PDEATHSIG, SIGKILL);

      /* A shell starts background jobs with SIGINT ignored, which would defeat Stop. */
      (void) signal (SIGINT, SIG_DFL);
      (void) signal (SIGTERM, SIG_DFL);
      sigemptyset (&signals);
      sigprocmask (SIG_SETMASK, &signals, NULL);
      return;
    }

  /* Under a name of its own, the guard survives an attempt to kill Fireside by name. */
  prctl (PR_SET_NAME, "record-guard");
  closefrom (0);
  status = wait_for_profiler (profiler, &is_orphan);
  kill_descendants ();
  if (charge->scratch != NULL && (is_orphan || getppid () != charge->fireside))
    fireside_remove_scratch (charge->scratch);
  _exit (status);
}

GSubprocess *
fireside_guard_spawn (GSubprocessLauncher *launcher,
                      const char *const *argv,
                      const char *scratch,
                      GError **error)
{
  Charge *charge = g_new (Charge, 1);

  *charge = (Charge){ getpid (), scratch };
  g_subprocess_launcher_set_child_setup (launcher, become_guard_cb, charge, g_free);
  return g_subprocess_launcher_spawnv (launcher, argv, error);
}

static void
append_cb (pid_t child, gpointer pids)
{
  g_array_append_val (pids, child);
}

static gboolean
has_variable (pid_t pid, const char *name)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/environ", pid);
  g_autofree char *text = NULL;
  gsize length;

  return g_file_get_contents (path, &text, &length, NULL)
         && memmem (text, length, name, strlen (name)) != NULL;
}

/* The profiler leads the session that it was given. Its siblings are orphans of the program. */
static guint
find_profiler (GArray *children)
{
  guint i = 0;

  while (i < children->len
         && getsid (g_array_index (children, pid_t, i)) != g_array_index (children, pid_t, i))
    i++;
  return i;
}

void
fireside_guard_signal (GSubprocess *guard,
                       int signal_number,
                       gboolean spares_profiler,
                       const char *program_variable)
{
  g_autoptr (GArray) pids = g_array_new (FALSE, FALSE, sizeof (pid_t));
  const char *identifier = g_subprocess_get_identifier (guard);
  guint profiler;

  if (identifier == NULL)
    return;

  for_each_child (parse_pid (identifier), append_cb, pids);
  if (spares_profiler && (profiler = find_profiler (pids)) < pids->len)
    {
      guint n_siblings = pids->len;

      for_each_child (g_array_index (pids, pid_t, profiler), append_cb, pids);
      for (guint i = pids->len; program_variable != NULL && i-- > n_siblings;)
        if (!has_variable (g_array_index (pids, pid_t, i), program_variable))
          g_array_remove_index (pids, i);
      g_array_remove_index (pids, profiler);
    }

  for (guint i = 0; i < pids->len; i++)
    for_each_child (g_array_index (pids, pid_t, i), append_cb, pids);
  for (guint i = 0; i < pids->len; i++)
    kill (g_array_index (pids, pid_t, i), signal_number);
}
