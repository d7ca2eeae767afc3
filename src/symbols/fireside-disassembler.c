/* SPDX-License-Identifier: GPL-3.0-or-later */

/* objdump gets only the bytes of one function, and never the binary, so it has no symbols to load
 * and no stranger's ELF file to parse. Linking with libopcodes would not do: distributions ship its
 * static library for their own processor alone. Each instruction is one line:
 *
 *     1139:<tab>jne    0x1120 */

#include "symbols/fireside-disassembler.h"

#include <elf.h>
#include <glib/gi18n.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/fireside-error.h"
#include "base/fireside-span.h"
#include "base/fireside-workers.h"

#define MNEMONIC_WIDTH 7

/* These are in bytes of code. */
#define MIN_SIZE_TO_HALVE 32768
#define OVERLAP 256
#define MAX_INSTRUCTION 16

static const char *
get_architecture (guint machine)
{
  switch (machine)
    {
    case EM_X86_64:
      return "i386:x86-64";
    case EM_386:
      return "i386";
    case EM_AARCH64:
      return "aarch64";
    default:
      return NULL;
    }
}

static gboolean
starts_with_any (const char *text, const char *const *prefixes)
{
  for (; *prefixes != NULL; prefixes++)
    if (*text == **prefixes && g_str_has_prefix (text, *prefixes))
      return TRUE;
  return FALSE;
}

/* Numbers that are no addresses have a "$" or a "#" before them, or brackets round or after them.
 */
static void
find_target (FiresideOperation *operation)
{
  static const char *const jumps[] = { "j",   "bnd j", "loop", "xbegin", "b ",   "b.",
                                       "bc.", "cbz",   "cbnz", "tbz",    "tbnz", NULL };
  const char *last = strrchr (operation->text, ' ');

  if (last != NULL && last[1] == '0' && last[2] == 'x'
      && fireside_span_to_hex (fireside_span (last + 3), &operation->target))
    {
      operation->mention = last + 1;
      operation->is_jump = last[-1] != '#' && starts_with_any (operation->text, jumps);
    }
}

/* AArch64's syntax has tabs. The first becomes the padding that x86's has, and comments, which only
 * repeat an operand, are dropped. */
static const char *
keep_text (FiresideSpan text, GString *buffer, GStringChunk *texts)
{
  const char *comment = memmem (text.data, text.length, "//", 2);
  FiresideSpan word;

  if (comment != NULL)
    text.length = (gsize) (comment - text.data);

  g_string_truncate (buffer, 0);
  for (text = fireside_span_trim (text); fireside_span_next (&text, '\t', &word);)
    {
      while (buffer->len > 0
             && (buffer->len < MNEMONIC_WIDTH || buffer->str[buffer->len - 1] != ' '))
        g_string_append_c (buffer, ' ');
      g_string_append_len (buffer, word.data, (gssize) word.length);
    }
  return g_string_chunk_insert_len (texts, buffer->str, (gssize) buffer->len);
}

static GArray *
parse (GBytes *output, GStringChunk *texts)
{
  GArray *operations = g_array_new (FALSE, FALSE, sizeof (FiresideOperation));
  g_autoptr (GString) buffer = g_string_new (NULL);
  FiresideSpan rest = { g_bytes_get_data (output, NULL), g_bytes_get_size (output) };
  FiresideSpan line, address;

  while (fireside_span_next (&rest, '\n', &line))
    {
      FiresideOperation operation = { 0 };

      if (!fireside_span_next (&line, ':', &address) || !fireside_span_strip_prefix (&line, "\t")
          || !fireside_span_to_hex (fireside_span_trim (address), &operation.address))
        continue;

      operation.text = keep_text (line, buffer, texts);
      find_target (&operation);
      g_array_append_val (operations, operation);
    }
  return operations;
}

/* objdump reads only regular files, so the code is handed over as a file in memory. Its output goes
 * to another, which spares the hundreds of turns that the two processes would take at a pipe. */
static GBytes *
run_objdump (GBytes *code, guint64 address, const char *architecture, GCancellable *cancellable)
{
  /* With no descriptors to close, GLib uses posix_spawn(). After fork(), the next write to each
   * page of this process would fault. */
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (
      G_SUBPROCESS_FLAGS_STDERR_SILENCE | G_SUBPROCESS_FLAGS_INHERIT_FDS);
  g_autofree char *origin = g_strdup_printf ("--adjust-vma=0x%" G_GINT64_MODIFIER "x", address);
  g_autoptr (GSubprocess) child = NULL;
  g_autoptr (GMappedFile) text = NULL;
  int input = memfd_create ("code", MFD_CLOEXEC);
  int output = memfd_create ("text", MFD_CLOEXEC);
  gsize size = g_bytes_get_size (code);

  g_subprocess_launcher_take_stdin_fd (launcher, input);
  g_subprocess_launcher_take_stdout_fd (launcher, output);
  if (input < 0 || output < 0
      || write (input, g_bytes_get_data (code, NULL), size) != (gssize) size)
    return NULL;

  g_subprocess_launcher_setenv (launcher, "LC_ALL", "C", TRUE);
  child = g_subprocess_launcher_spawn (
      launcher, NULL, "objdump", "--disassemble-all", "--disassemble-zeroes", "--no-show-raw-insn",
      "--target=binary", "-EL", "--architecture", architecture, origin, "/dev/stdin", NULL);
  if (child == NULL)
    return NULL;

  if (g_subprocess_wait_check (child, cancellable, NULL))
    text = g_mapped_file_new_from_fd (output, FALSE, NULL);
  else
    g_subprocess_force_exit (child);
  return text != NULL ? g_mapped_file_get_bytes (text) : NULL;
}

typedef struct
{
  GBytes *code;
  guint64 address;
  const char *architecture;
  GCancellable *cancellable;
  gsize middle;
  GBytes *outputs[2];
} Halves;

static void
run_half_cb (gpointer data, guint half, guint worker)
{
  Halves *self = data;
  gsize start = half == 0 ? 0 : self->middle;
  gsize end = half == 0 ? self->middle + OVERLAP : g_bytes_get_size (self->code);
  g_autoptr (GBytes) code = g_bytes_new_from_bytes (self->code, start, end - start);

  self->outputs[half] =
      run_objdump (code, self->address + start, self->architecture, self->cancellable);
}

/* Two processes share a long function. The second may start inside an instruction, but soon falls
 * into step, and from the first address at which both have an instruction they read alike. Returns
 * NULL if the overlap has no such address. */
static GArray *
disassemble_in_halves (Halves *self, GStringChunk *texts)
{
  guint64 limit = self->address + self->middle + OVERLAP - MAX_INSTRUCTION;
  g_autoptr (GArray) first = NULL;
  g_autoptr (GArray) second = NULL;

  fireside_work_in_parallel (2, 2, run_half_cb, self);
  first = self->outputs[0] != NULL ? parse (self->outputs[0], texts) : NULL;
  second = self->outputs[1] != NULL ? parse (self->outputs[1], texts) : NULL;
  g_clear_pointer (&self->outputs[0], g_bytes_unref);
  g_clear_pointer (&self->outputs[1], g_bytes_unref);

  for (guint i = 0, k = 0; first != NULL && second != NULL && i < first->len && k < second->len;)
    {
      guint64 own = g_array_index (first, FiresideOperation, i).address;
      const FiresideOperation *other = &g_array_index (second, FiresideOperation, k);

      if (own == other->address && own < limit)
        return g_array_append_vals (g_array_set_size (g_steal_pointer (&first), i), other,
                                    second->len - k);
      if (own < other->address)
        i++;
      else
        k++;
    }
  return NULL;
}

static GArray *
disassemble (GBytes *code,
             guint64 address,
             const char *architecture,
             GStringChunk *texts,
             GCancellable *cancellable)
{
  gsize size = g_bytes_get_size (code);
  Halves halves = { code, address, architecture, cancellable,
                    size / 2 / MAX_INSTRUCTION * MAX_INSTRUCTION };
  GArray *operations = size >= MIN_SIZE_TO_HALVE ? disassemble_in_halves (&halves, texts) : NULL;
  g_autoptr (GBytes) output =
      operations == NULL ? run_objdump (code, address, architecture, cancellable) : NULL;

  return output != NULL ? parse (output, texts) : operations;
}

GArray *
fireside_disassemble (GBytes *code,
                      guint64 address,
                      guint machine,
                      GStringChunk *texts,
                      GCancellable *cancellable,
                      GError **error)
{
  const char *architecture = get_architecture (machine);
  g_autoptr (GArray) operations =
      architecture != NULL ? disassemble (code, address, architecture, texts, cancellable) : NULL;

  if (operations != NULL && operations->len > 0)
    return g_steal_pointer (&operations);

  g_set_error_literal (error, FIRESIDE_ERROR, FIRESIDE_ERROR_QUERY,
                       architecture == NULL
                           ? _ ("Only x86 and AArch64 code can be disassembled.")
                           : _ ("Disassembling needs an objdump that knows this processor. Install "
                                "the package binutils-multiarch."));
  return NULL;
}
