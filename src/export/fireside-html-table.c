/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "export/fireside-html-table.h"

#include <glib/gi18n.h>

#include "views/fireside-functions-view.h"
#include "views/fireside-parts.h"

#define MAX_BYTES 800000

/* A table that is cut gains this fraction of its rows from the top of each column. Without them,
 * sorting by total would miss the callers that have no self cost. */
#define LEADER_SHARE 0.1

typedef struct
{
  FiresideHtmlColors *colors;
  FiresidePresentation *presentation; /* without the search */
  const guint8 *matches;
  const GArray *callouts;

  FiresideSheet *sheet;
  FiresideFunctionTable *table;
  const FiresideField *fields;
  guint n_fields;
  const GArray *entries; /* of all rows, in their order */
  GPtrArray *leaders;    /* for each column of figures, an array of its first entries */
} Table;

static void
find_leaders (Table *self, guint count)
{
  for (guint i = 0; i < self->n_fields; i++)
    if (self->fields[i].is_sortable && self->fields[i].is_numeric)
      {
        GArray *order = fireside_list_first_functions (self->table, self->fields[i].sort, count);

        g_ptr_array_add (self->leaders, g_array_new (FALSE, FALSE, sizeof (guint32)));
        g_array_append_vals (self->leaders->pdata[self->leaders->len - 1], order->data,
                             MIN (order->len, count));
        g_array_unref (order);
      }
}

static void
write_order (const Table *self, FiresideSort sort, const guint8 *listed, GString *html)
{
  g_autoptr (GArray) order = fireside_list_functions (self->table, sort, listed);

  g_string_append_printf (html, " data-%s=\"", sort.ascending ? "ascending" : "descending");
  for (guint i = 0; i < order->len; i++)
    g_string_append_printf (html, "%s%u", i > 0 ? " " : "", g_array_index (order, guint32, i));
  g_string_append_c (html, '"');
}

static void
write_title (const Table *self, const FiresideField *field, const guint8 *listed, GString *html)
{
  g_autofree char *title = fireside_field_get_title (field, "\n");
  FiresideSort shown = fireside_get_table_sort (self->presentation);
  FiresideSort sort = field->sort;

  fireside_html_append (html, "<th scope=\"col\" class=\"%s\"",
                        field->is_numeric ? "figure" : "words");
  if (!field->is_sortable)
    {
      fireside_html_append (html, ">%s</th>", title);
      return;
    }

  if (shown.key == sort.key && shown.index == sort.index)
    fireside_html_append (html, " aria-sort=\"%s\"", shown.ascending ? "ascending" : "descending");
  fireside_html_append (html, " data-first=\"%s\"", sort.ascending ? "ascending" : "descending");
  write_order (self, sort, listed, html);
  sort.ascending = !sort.ascending;
  write_order (self, sort, listed, html);
  fireside_html_append (html, "><button>%s</button></th>", title);
}

static void
write_bars (const Table *self, const FiresideValue *value, GString *html)
{
  FiresideBar light[FIRESIDE_MAX_BARS], dark[FIRESIDE_MAX_BARS];
  guint n_bars = fireside_value_get_bars (value, fireside_palette_get (FALSE), light);
  double room = value->is_change ? FIRESIDE_CHANGE_BAR_ROOM : 1;

  fireside_value_get_bars (value, fireside_palette_get (TRUE), dark);
  for (guint i = 0; i < n_bars; i++)
    if (light[i].size / room >= 0.005)
      fireside_html_append (
          html,
          "<svg class=\"meter c%u\" aria-hidden=\"true\">"
          "<rect x=\"%.0f%%\" width=\"%.0f%%\" height=\"3\"/></svg>",
          fireside_html_colors_add (self->colors,
                                    (FiresideHtmlColor){ { light[i].color, dark[i].color } }),
          100 * light[i].start / room, ceil (100 * light[i].size / room));
}

static void
write_sparks (const FiresideValue *value, GString *html)
{
  fireside_html_append (html, "<svg class=\"sparks\" role=\"img\" aria-label=\"%s\"><path d=\"",
                        value->text);
  for (guint i = 0; i < value->n_sparks; i++)
    {
      double width, height, x = fireside_value_place_spark (value, i, &width, &height);

      g_string_append_printf (html, "M%.0f %dv-%.0fh%.0fv%.0f", x, FIRESIDE_SPARKS_HEIGHT, height,
                              width, height);
    }
  g_string_append (html, "\"/></svg>");
}

static void
write_cell (const Table *self, guint32 entry, guint field, GString *html)
{
  g_auto (FiresideValue) value =
      fireside_sheet_get_value (self->sheet, entry, field, FIRESIDE_NUMBERS_PLAIN);
  const char *tone = value.verdict == FIRESIDE_WORSE  ? " worse"
                     : value.verdict != FIRESIDE_SAME ? " better"
                     : value.is_dim                   ? " dim"
                                                      : "";

  fireside_html_append (html, "<td class=\"%s%s\">",
                        self->fields[field].is_numeric ? "figure" : "words", tone);
  if (value.n_sparks > 0)
    write_sparks (&value, html);
  else
    fireside_html_append (html, "%s", value.text);
  if (value.share != NULL && *value.share != '\0')
    fireside_html_append (html, " <small>%s</small>", value.share);
  write_bars (self, &value, html);
  g_string_append (html, "</td>");
}

static void
write_row (const Table *self, guint32 entry, GString *html)
{
  g_auto (FiresideValue) name =
      fireside_sheet_get_value (self->sheet, entry, 0, FIRESIDE_NUMBERS_PLAIN);
  g_autofree char *label =
      fireside_get_public_label (fireside_function_table_get_catalog (self->table), entry);
  g_autofree char *whole = fireside_name_limit (label);
  const FiresideCallout *callout = fireside_callouts_find (self->callouts, entry);

  fireside_html_append (html, "<tr data-entry=\"%u\"%s><th scope=\"row\"", entry,
                        self->matches != NULL && self->matches[entry] ? " data-match" : "");
  if (!g_str_equal (whole, name.text))
    fireside_html_append (html, " title=\"%s\"", whole);
  g_string_append_c (html, '>');
  if (callout != NULL)
    fireside_html_append (html, "<b class=\"badge\">%u</b> ", callout->number);
  fireside_html_append (html, "<span>%s</span></th>", name.text);
  for (guint i = 1; i < self->n_fields; i++)
    write_cell (self, entry, i, html);
  g_string_append (html, "</tr>\n");
}

/* Returns a flag for each entry. */
static guint8 *
choose_rows (const Table *self, const FiresideRows *rows, guint n_leaders)
{
  guint8 *listed = g_new0 (
      guint8, fireside_catalog_get_n_entries (fireside_function_table_get_catalog (self->table)));

  for (guint i = 0; i < rows->rows->len; i++)
    listed[g_array_index (rows->rows, FiresideOutlineRow, i).node] = TRUE;
  for (guint i = 0; i < self->leaders->len; i++)
    {
      const GArray *leaders = self->leaders->pdata[i];

      for (guint place = 0; place < MIN (leaders->len, n_leaders); place++)
        listed[g_array_index (leaders, guint32, place)] = TRUE;
    }
  return listed;
}

static void
write_table (const Table *self, FiresideRowLimit limit, GString *html)
{
  g_auto (FiresideRows) rows = { 0 };
  g_autofree guint8 *listed = NULL;
  g_autoptr (GArray) entries = NULL;

  fireside_list_function_rows (self->presentation, limit, &rows, NULL, NULL);
  listed = choose_rows (self, &rows, (guint) (limit.count * LEADER_SHARE));
  entries = fireside_filter_functions (self->entries, listed);

  g_string_append (html, "<div class=\"table\"><table aria-labelledby=\"functions\"><thead><tr>");
  for (guint i = 0; i < self->n_fields; i++)
    write_title (self, &self->fields[i], listed, html);
  g_string_append (html, "</tr></thead><tbody>\n");
  for (guint i = 0; i < entries->len; i++)
    write_row (self, g_array_index (entries, guint32, i), html);
  g_string_append (html, "</tbody></table></div>\n");

  fireside_html_add_remark (html, rows.omission);
  if (entries->len > rows.rows->len)
    fireside_html_add_remark (html, _ ("The rows that lead each column are listed too."));
}

void
fireside_html_add_table (GString *html,
                         FiresideHtmlColors *colors,
                         FiresidePresentation *presentation,
                         FiresideRowLimit limit,
                         GCancellable *cancellable)
{
  g_autoptr (FiresideViewState) state =
      fireside_view_state_copy (fireside_presentation_get_state (presentation));
  g_autoptr (GPtrArray) leaders = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  g_autoptr (FiresidePresentation) unsearched = NULL;
  Table self = { .colors = colors, .leaders = leaders };
  gsize start;

  /* The script hides the rows that do not match, since the reader can change the search. */
  g_clear_pointer (&state->search, g_free);
  self.presentation = unsearched = fireside_presentation_new (
      fireside_presentation_get_analysis (presentation), state, presentation);
  self.matches = fireside_presentation_get_matches (presentation);
  self.callouts =
      fireside_presentation_build (unsearched, &fireside_callouts_part, cancellable, NULL);
  self.sheet =
      fireside_presentation_build (unsearched, &fireside_table_sheet_part, cancellable, NULL);
  self.entries =
      fireside_presentation_build (unsearched, &fireside_table_rows_part, cancellable, NULL);
  self.table = fireside_sheet_get_table (self.sheet);
  self.fields = fireside_sheet_get_fields (self.sheet, &self.n_fields);
  if (limit.is_default)
    find_leaders (&self, limit.count);

  fireside_html_append (html, "<section><h2 id=\"functions\">%s</h2>\n", _ ("Functions"));
  start = html->len;
  write_table (&self, limit, html);
  while (limit.is_default && limit.count > 1 && html->len - start > MAX_BYTES)
    {
      limit.count =
          fireside_html_shrink (MIN (limit.count, self.entries->len), html->len - start, MAX_BYTES);
      limit.count = MAX (limit.count, 1);
      write_table (&self, limit, g_string_truncate (html, start));
    }
  g_string_append (html, "</section>\n");
}
