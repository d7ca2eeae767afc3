/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Folded stacks have no way to escape anything. A character that would be taken for syntax is
 * replaced by one that looks like it, and a stack whose end could be misread is closed with ";":
 *
 *   main;<[u8； 4]>::fill;worker 7; 20
 */

#include <glib/gi18n.h>

#include "formats/common/fireside-frame-name.h"
#include "formats/writers/fireside-sample-list.h"
#include "formats/writers/fireside-writers.h"
#include "io/fireside-tidy.h"
#include "model/fireside-name.h"

#define TO_FULL_WIDTH 0xfee0
#define TO_CONTROL_PICTURE 0x2400
#define NO_BREAK_SPACE 0xa0
#define OPEN_BOX 0x2423
#define REPLACEMENT 0xfffd

typedef struct
{
  FiresideCatalog *catalog;
  GHashTable *taken;     /* every name, with its first function, and every spelling given out */
  GHashTable *spellings; /* of the names that had to change */
  GStringChunk *texts;
  FiresideSpan *labels; /* the label of each entry, once it is needed */
  GHashTable *shared;   /* the names that functions of several modules have */
} Labels;

/* Returns whether a line that starts with @name is a comment, a quotation or a code fence; or
 * whether it is the "-" that only separates frames. */
static gboolean
starts_with_syntax (const char *name)
{
  return g_str_has_prefix (name, "# ") || g_str_has_prefix (name, "// ") || g_str_equal (name, "-")
         || (strchr (">`~", *name) != NULL
             && fireside_find_margin (fireside_span (name)) & FIRESIDE_MARGIN_QUOTES);
}

static gunichar
disguise (const char *name, const char *at)
{
  gunichar c = g_utf8_get_char (at);
  gboolean is_last = *g_utf8_next_char (at) == '\0';

  if (c < ' ')
    return c + TO_CONTROL_PICTURE;
  if (c == NO_BREAK_SPACE || (c == ' ' && (at == name || is_last)))
    return OPEN_BOX;
  if (c == ';' || (at == name && starts_with_syntax (name))
      || (is_last && fireside_describe_frame (fireside_span (name)).name.length < strlen (name)))
    return c + TO_FULL_WIDTH;
  return g_unichar_isprint (c) ? c : REPLACEMENT;
}

/* Different names stay different, or their figures would merge. */
static const char *
spell (Labels *self, const char *name)
{
  const char *known = g_hash_table_lookup (self->spellings, name);
  g_autoptr (GString) text = NULL;

  if (known != NULL)
    return known;

  text = g_string_new (NULL);
  for (const char *at = name; *at != '\0'; at = g_utf8_next_char (at))
    g_string_append_unichar (text, disguise (name, at));
  if (g_str_equal (text->str, name))
    return name;

  while (g_hash_table_contains (self->taken, text->str))
    g_string_append_printf (text, "~%u", g_hash_table_size (self->spellings) + 1);

  known = g_string_free (g_steal_pointer (&text), FALSE);
  g_hash_table_add (self->taken, (gpointer) known);
  g_hash_table_insert (self->spellings, (gpointer) name, (gpointer) known);
  return known;
}

static void
append_qualifier (GString *label, const char *qualifier)
{
  g_autofree char *printable = fireside_make_printable (qualifier);

  g_string_append (label, g_strdelimit (printable, ";", ','));
}

static FiresideSpan
get_label (Labels *self, guint32 entry)
{
  if (self->labels[entry].data == NULL)
    {
      const FiresideFunction *function = fireside_catalog_get (self->catalog, entry);
      g_autoptr (GString) label = g_string_new (NULL);
      g_autofree char *module =
          fireside_path_get_label (function->module != NULL ? function->module : "");
      const char *qualifier = fireside_catalog_get_qualifier (self->catalog, entry);

      /* Folded stacks have only names to keep functions apart by. */
      if (*module != '\0' && g_hash_table_contains (self->shared, function->name))
        g_string_append_printf (label, "%s`", g_strdelimit (module, "; \t\r\n", '_'));
      g_string_append (label, spell (self, function->name));
      if (*qualifier != '\0')
        append_qualifier (label, qualifier);
      if (function->kind == FIRESIDE_KIND_KERNEL)
        g_string_append (label, "_[k]");
      else if (function->kind == FIRESIDE_KIND_JIT)
        g_string_append (label, "_[j]");
      self->labels[entry] =
          (FiresideSpan){ g_string_chunk_insert (self->texts, label->str), label->len };
    }
  return self->labels[entry];
}

static void
labels_init (Labels *self, FiresideCatalog *catalog)
{
  guint n_entries = fireside_catalog_get_n_entries (catalog);

  *self = (Labels){ .catalog = catalog };
  self->shared = g_hash_table_new (g_str_hash, g_str_equal);
  self->taken = g_hash_table_new (g_str_hash, g_str_equal);
  self->spellings = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  self->labels = g_new0 (FiresideSpan, n_entries);
  self->texts = g_string_chunk_new (1 << 16);
  for (guint32 entry = 0; entry < n_entries; entry++)
    {
      const FiresideFunction *function = fireside_catalog_get (catalog, entry);
      const FiresideFunction *other = g_hash_table_lookup (self->taken, function->name);

      if (other == NULL)
        g_hash_table_insert (self->taken, (gpointer) function->name, (gpointer) function);
      else if (function->kind != FIRESIDE_KIND_GROUP
               && g_strcmp0 (other->module, function->module) != 0)
        g_hash_table_add (self->shared, (gpointer) function->name);
    }
}

static void
labels_clear (Labels *self)
{
  g_string_chunk_free (self->texts);
  g_free (self->labels);
  g_hash_table_unref (self->shared);
  g_hash_table_unref (self->taken);
  g_hash_table_unref (self->spellings);
}

/* A number at the end would be a second weight. Without any ";", a line can be a comment or
 * prose. */
static gboolean
needs_closing (FiresideSpan leaf, guint depth)
{
  FiresideSpan word = fireside_span_take_last_word (&leaf);
  double number;

  return fireside_span_to_double (word, &number)
         || (depth == 1 && (leaf.length > 0 || strchr ("#/", *word.data) != NULL));
}

/* Without any ";" at all, a file is only a list of counts. */
static gboolean
has_callers (FiresideSampleList *sample_list)
{
  for (guint32 stack = 1; stack < sample_list->tree.n_stacks; stack++)
    if (sample_list->tree.stacks[stack].parent != FIRESIDE_ROOT)
      return TRUE;
  return FALSE;
}

static void
add_line (GString *text, FiresideSampleList *sample_list, Labels *labels, guint sample)
{
  guint depth;
  const guint32 *frames = fireside_sample_list_trace (sample_list, sample, &depth);

  /* A line needs a name, and cost outside of any frame has none. */
  if (depth == 0)
    g_string_append (text, "[empty]");

  for (guint i = depth; i-- > 0;)
    {
      FiresideSpan label = get_label (labels, sample_list->tree.stacks[frames[i]].function);

      g_string_append_len (text, label.data, (gssize) label.length);

      /* "_[i]" takes the place of "_[j]". It would make native code pass for JIT code. */
      if (sample_list->tree.stacks[frames[i]].location != 0)
        text->str[text->len - strlen ("j]")] = 'i';
      if (i > 0 || needs_closing (label, depth) || (sample == 0 && !has_callers (sample_list)))
        g_string_append_c (text, ';');
    }

  g_string_append_c (text, ' ');
  fireside_sample_list_column_print (fireside_sample_list_get_column (sample_list, 0),
                                     fireside_sample_list_get_weight (sample_list, 0, sample),
                                     text);
  g_string_append_c (text, '\n');
}

static void
add_notes (GPtrArray *notes, const FiresideSampleListColumn *column, const Labels *labels)
{
  guint n_changed = g_hash_table_size (labels->spellings);

  if (!g_str_equal (column->metric->name, FIRESIDE_METRIC_WEIGHT)
      || column->metric->unit != FIRESIDE_UNIT_COUNT)
    g_ptr_array_add (notes,
                     g_strdup_printf (_ ("Folded stacks name no unit. The weights are %s (%s)."),
                                      column->metric->name, column->unit));
  if (n_changed > 0)
    g_ptr_array_add (notes,
                     g_strdup_printf (ngettext ("In %u name, characters that folded stacks cannot "
                                                "hold were replaced.",
                                                "In %u names, characters that folded stacks cannot "
                                                "hold were replaced.",
                                                n_changed),
                                      n_changed));
}

GBytes *
fireside_write_folded (FiresideAnalysis *analysis, GPtrArray *notes, GError **error)
{
  g_autoptr (FiresideSampleList) sample_list =
      fireside_sample_list_new (analysis, FIRESIDE_KEEP_JIT_INLINING, notes, error);
  Labels labels;
  GString *text;

  if (sample_list == NULL)
    return NULL;

  text = g_string_new (NULL);
  labels_init (&labels, sample_list->catalog);
  for (guint sample = 0; sample < sample_list->samples->len; sample++)
    add_line (text, sample_list, &labels, sample);

  add_notes (notes, fireside_sample_list_get_column (sample_list, 0), &labels);
  labels_clear (&labels);
  return g_string_free_to_bytes (text);
}
