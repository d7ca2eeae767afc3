/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The profilers that are built into Python, Node and Java. */

#include <glib/gi18n.h>

#include "record/fireside-profiler.h"

/* "python -m cProfile" hides the program's exit status, has no -c, and leaves the script's classes
 * out of __main__, where pickle seeks them. The current folder is off the path during the imports,
 * since a profile.py there would replace Python's own. */
static const char python_runner[] =
    "def record():\n"
    "    import sys\n"
    "    output, kind, target, *arguments = sys.argv[1:]\n"
    "    path = [sys.path.pop(0)] if sys.path[:1] == [''] else []\n"
    "    import cProfile, os, runpy\n"
    "    main, pid, profile = globals(), os.getpid(), cProfile.Profile()\n"
    "    del main['record']\n"
    "    sys.argv = [kind or target, *arguments]\n"
    "    if kind == '-m':\n"
    "        call = runpy.run_module, target, None, '__main__', True\n"
    "    elif kind == '-c':\n"
    "        call = exec, compile(target, '<string>', 'exec'), main\n"
    "    elif os.path.isdir(target) or target.endswith(('.pyc', '.pyz', '.zip')):\n"
    "        call = runpy.run_path, target, None, '__main__'\n"
    "    else:\n"
    "        main['__file__'] = os.path.abspath(target)\n"
    "        path = path and [os.path.dirname(os.path.realpath(target))]\n"
    "        with open(target, 'rb') as file:\n"
    "            call = exec, compile(file.read(), main['__file__'], 'exec'), main\n"
    "    sys.path[:0] = path\n"
    "    try:\n"
    "        profile.runcall(*call)\n"
    "    finally:\n"
    "        if os.getpid() == pid:\n"
    "            profile.dump_stats(output)\n"
    "record()\n";

/* "node --cpu-prof" writes nothing when it is interrupted, and a busy program never gets to run a
 * signal handler. The inspector can break in on it from a worker, which waits for the stop file.
 * The option that loads this hook is taken away, so that forked processes do not record too. */
static const char node_hook[] =
    "const fs = require('fs'), { Session } = require('inspector');\n"
    "const { Worker, isMainThread, workerData } = require('worker_threads');\n"
    "if (isMainThread) {\n"
    "  process.execArgv = process.execArgv.filter((word) => !word.endsWith(__filename));\n"
    "  new Worker(__filename, { execArgv: [], env: {}, workerData: __filename }).unref();\n"
    "  const session = new Session();\n"
    "  const save = () => session.post('Profiler.stop', (error, result) => error ||\n"
    "    fs.writeFileSync(__dirname + '/recording.cpuprofile', JSON.stringify(result.profile)));\n"
    "  process[Symbol.for('fireside.save')] = save;\n"
    "  process.on('exit', save);\n"
    "  session.connect();\n"
    "  session.post('Profiler.enable');\n"
    "  session.post('Profiler.start');\n"
    "} else if (workerData === __filename) {\n"
    "  const timer = setInterval(() => {\n"
    "    if (!fs.existsSync(__dirname + '/stop')) return;\n"
    "    const session = new Session();\n"
    "    const expression = 'process[Symbol.for(\"fireside.save\")]()';\n"
    "    session.connectToMainThread();\n"
    "    session.post('Runtime.evaluate', { expression }, () => {\n"
    "      clearInterval(timer);\n"
    "      session.disconnect();\n"
    "      process.kill(process.pid, 'SIGINT');\n"
    "    });\n"
    "  }, 100);\n"
    "}\n";

static gboolean
is_python (const char *name)
{
  return g_regex_match_simple ("^(python|pypy)[0-9.]*t?$", name, G_REGEX_RAW, 0);
}

static gboolean
is_node (const char *name)
{
  return g_str_equal (name, "node") || g_str_equal (name, "nodejs");
}

static gboolean
is_java (const char *name)
{
  return g_str_equal (name, "java");
}

/* Starts @words with the interpreter, if the command does. */
static gboolean
add_interpreter (const FiresideLaunch *launch,
                 gboolean (*suits) (const char *name),
                 const char *example,
                 GStrvBuilder *words,
                 GError **error)
{
  g_autofree char *name = g_path_get_basename (launch->program);

  g_strv_builder_add (words, launch->program);
  if (suits (name))
    return TRUE;

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
               _ ("This profiler needs a command such as “%s”, with no pipe, redirection or other "
                  "syntax of the shell"),
               example);
  return FALSE;
}

/* Adds Python's own options to @words, and returns the word after them. Letters may be joined, up
 * to one that takes a value. -c or -m is returned in @kind, and a value joined to it in @target. */
static char **
take_python_options (char **word, GStrvBuilder *words, const char **kind, const char **target)
{
  for (; **kind == 0 && *word != NULL && **word == '-' && (*word)[1] != 0; word++)
    {
      const char *letter = (*word)[1] != '-' ? strpbrk (*word, "cmWX") : NULL;

      if (letter != NULL && strchr ("cm", *letter) != NULL)
        {
          g_autofree char *flags = g_strndup (*word, (gsize) (letter - *word));

          *kind = *letter == 'c' ? "-c" : "-m";
          *target = letter[1] != 0 ? letter + 1 : NULL;
          if (flags[1] != 0)
            g_strv_builder_add (words, flags);
        }
      else if (!g_str_equal (*word, "--"))
        {
          g_strv_builder_add (words, *word);
          if (letter != NULL && letter[1] == 0 && word[1] != NULL)
            g_strv_builder_add (words, *++word);
        }
    }
  return word;
}

static gboolean
prepare_python (FiresideLaunch *launch, GStrvBuilder *words, GError **error)
{
  char **word;
  const char *target = NULL;
  const char *kind = "";

  if (!add_interpreter (launch, is_python, "python3 script.py", words, error))
    return FALSE;

  word = take_python_options (launch->argv + 1, words, &kind, &target);
  if (target == NULL && (*word == NULL || g_str_equal (*word, "-")))
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                           _ ("Python needs a script, -m or -c to record"));
      return FALSE;
    }

  if (target == NULL)
    target = *word++;
  g_strv_builder_add_many (words, "-c", python_runner, launch->output, kind, target, NULL);
  g_strv_builder_addv (words, (const char **) word);
  return TRUE;
}

static gboolean
prepare_node (FiresideLaunch *launch, GStrvBuilder *words, GError **error)
{
  g_autofree char *hook = g_build_filename (launch->scratch, "fireside-hook.cjs", NULL);
  g_autofree char *option = g_strconcat ("--require=", hook, NULL);

  if (!add_interpreter (launch, is_node, "node script.js", words, error)
      || !g_file_set_contents (hook, node_hook, -1, error))
    return FALSE;

  g_strv_builder_add (words, option);
  g_strv_builder_addv (words, (const char **) launch->argv + 1);
  return TRUE;
}

static gboolean
prepare_java (FiresideLaunch *launch, GStrvBuilder *words, GError **error)
{
  g_autofree char *start = g_strconcat (
      "-XX:StartFlightRecording=settings=profile,dumponexit=true,filename=", launch->output, NULL);

  if (!add_interpreter (launch, is_java, "java -jar app.jar", words, error))
    return FALSE;

  /* By default the JDK cuts stacks at 64 frames, moves samples to the next safepoint, and
   * announces the recording in the program's output. */
  g_strv_builder_add_many (words, start, "-XX:FlightRecorderOptions=stackdepth=2048",
                           "-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints",
                           "-Xlog:jfr*=error", NULL);
  g_strv_builder_addv (words, (const char **) launch->argv + 1);
  return TRUE;
}

const FiresideProfiler fireside_cprofile_profiler = {
  .id = "cprofile",
  .title = N_ ("Python (cProfile)"),
  .suffix = ".pstats",
  .suits = is_python,
  .prepare = prepare_python,
};

const FiresideProfiler fireside_node_profiler = {
  .id = "node",
  .title = N_ ("JavaScript (Node)"),
  .suffix = ".cpuprofile",
  .suits = is_node,
  .prepare = prepare_node,
  .stop_file = "stop",
};

const FiresideProfiler fireside_jfr_profiler = {
  .id = "jfr",
  .title = N_ ("Java (Flight Recorder)"),
  .suffix = ".jfr",
  .suits = is_java,
  .prepare = prepare_java,
};
