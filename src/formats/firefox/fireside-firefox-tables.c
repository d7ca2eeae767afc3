/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/firefox/fireside-firefox-tables.h"

/* Gecko's rows have about ten cells. */
#define MAX_CELLS 24

static const char *const table_keys[FIREFOX_N_TABLES] = {
  "samples",   "jsAllocations", "nativeAllocations", "stackTable", "frameTable",
  "funcTable", "resourceTable", "sources",           "markers",
};

static const char *const column_keys[FIREFOX_N_COLUMNS] = {
  "stack",    "time",        "timeDeltas",   "weight",       "duration", "threadCPUDelta",
  "frame",    "prefix",      "prefixOffset", "location",     "func",     "line",
  "address",  "lib",         "name",         "resource",     "isJS",     "lineNumber",
  "fileName", "source",      "filename",     "columnNumber", "category", "memoryAddress",
  "flags",    "inlineDepth", "startTime",    "endTime",      "phase",    "count",
};

#define FUNCTION_IS_JS (1 << 0)
#define FRAME_IS_INLINED (1 << 0)

/* Frames from version 71 on, and functions from version 75 on, have a column of flags. It tells
 * which cells hold a value, and the others hold 0 where they used to be null or -1. */
static const struct
{
  FirefoxTable table;
  FirefoxColumn column;
  guint flag;
} optional_cells[] = {
  { FIREFOX_FRAMES, FIREFOX_ADDRESS, 1 << 1 },
  { FIREFOX_FRAMES, FIREFOX_LIBRARY, 1 << 1 },
  { FIREFOX_FRAMES, FIREFOX_CATEGORY, 1 << 2 },
  { FIREFOX_FRAMES, FIREFOX_LINE, 1 << 4 },
  { FIREFOX_FUNCTIONS, FIREFOX_RESOURCE, 1 << 2 },
  { FIREFOX_FUNCTIONS, FIREFOX_SOURCE, 1 << 3 },
  { FIREFOX_FUNCTIONS, FIREFOX_FIRST_LINE, 1 << 4 },
  { FIREFOX_FUNCTIONS, FIREFOX_FIRST_COLUMN, 1 << 5 },
};

/* A level is an open object, or an open array of objects. Processes nest, and some are JSON within
 * a string. */
typedef struct
{
  FiresideJsonReader *json;
  gboolean owns_json;
  FirefoxScope *scope;
  enum
  {
    IN_OBJECT,
    IN_THREADS,
    IN_PROCESSES
  } place;
} Level;

typedef struct
{
  GStringChunk *texts;
  GPtrArray *scopes;
  GArray *levels;
} Reader;

static guint
find_key (FiresideSpan key, const char *const *keys, guint n_keys)
{
  guint index = 0;

  while (index < n_keys && !fireside_span_is (key, keys[index]))
    index++;
  return index;
}

static void
free_scope (gpointer data)
{
  FirefoxScope *scope = data;

  for (guint table = 0; table < FIREFOX_N_TABLES; table++)
    for (guint column = 0; column < FIREFOX_N_COLUMNS; column++)
      g_clear_pointer (&scope->columns[table][column], g_array_unref);
  g_ptr_array_unref (scope->strings);
  g_array_unref (scope->libraries);
  g_array_unref (scope->payloads);
  g_ptr_array_unref (scope->categories);
  g_ptr_array_unref (scope->counters);
  g_free (scope);
}

static FirefoxScope *
add_scope (GPtrArray *scopes, FirefoxScope *process)
{
  FirefoxScope *scope = g_new0 (FirefoxScope, 1);

  scope->process = process;
  scope->strings = g_ptr_array_new ();
  scope->libraries = g_array_new (FALSE, FALSE, sizeof (FirefoxLibrary));
  scope->pid = scope->tid = scope->gecko_version = scope->processed_version = FIRESIDE_UNKNOWN;
  scope->idle_category = FIRESIDE_NONE;
  scope->payloads = g_array_new (FALSE, FALSE, sizeof (FirefoxPayload));
  scope->categories = g_ptr_array_new ();
  scope->counters = g_ptr_array_new_with_free_func (free_scope);
  g_ptr_array_add (scopes, scope);
  return scope;
}

static FirefoxPayload
read_payload (Reader *self, FiresideJsonReader *json)
{
  FirefoxPayload payload = FIREFOX_NO_PAYLOAD;

  fireside_json_foreach_key (json, key)
    if (fireside_span_is (key, "startTime"))
      payload.start = fireside_json_read_double (json);
    else if (fireside_span_is (key, "endTime"))
      payload.end = fireside_json_read_double (json);
    else if (fireside_span_is (key, "interval"))
      {
        FiresideSpan half = fireside_json_read_text (json);

        if (fireside_span_is (half, "start"))
          payload.phase = FIREFOX_INTERVAL_START;
        else if (fireside_span_is (half, "end"))
          payload.phase = FIREFOX_INTERVAL_END;
      }
    else if ((fireside_span_is (key, "name") || fireside_span_is (key, "eventType"))
             && fireside_json_peek (json) == FIRESIDE_JSON_STRING)
      payload.detail = fireside_json_keep_text (json, self->texts);
    else
      fireside_json_skip (json);
  return payload;
}

/* Rows may be short. Each column of @cells is made when a row first reaches it. A table of markers
 * has @payloads, each of which is a cell in gecko's layout, and the whole item in the other. */
static void
read_rows (Reader *self, FiresideJsonReader *json, GArray **cells, GArray *payloads)
{
  guint n_rows = 0;

  fireside_json_foreach_item (json)
    {
      double row[MAX_CELLS];
      guint n_cells = 0;
      FirefoxPayload payload = FIREFOX_NO_PAYLOAD;

      if (payloads != NULL && fireside_json_peek (json) == FIRESIDE_JSON_OBJECT)
        payload = read_payload (self, json);
      else
        fireside_json_foreach_item (json)
          if (n_cells == MAX_CELLS)
            fireside_json_skip (json);
          else if (payloads == NULL || fireside_json_peek (json) != FIRESIDE_JSON_OBJECT)
            row[n_cells++] = fireside_json_read_cell (json);
          else
            {
              payload = read_payload (self, json);
              row[n_cells++] = NAN;
            }
      if (payloads != NULL)
        g_array_append_val (payloads, payload);

      for (guint i = 0;
           !fireside_json_is_broken (json) && i < MAX_CELLS && (i < n_cells || cells[i] != NULL);
           i++)
        {
          if (cells[i] == NULL)
            cells[i] = g_array_new (FALSE, FALSE, sizeof (double));
          while (cells[i]->len < n_rows)
            g_array_append_vals (cells[i], &(double){ NAN }, 1);
          g_array_append_vals (cells[i], &(double){ i < n_cells ? row[i] : NAN }, 1);
        }
      n_rows++;
    }
}

static void
read_schema (FiresideJsonReader *json, guint32 *positions)
{
  fireside_json_foreach_key (json, key)
    {
      guint column = find_key (key, column_keys, FIREFOX_N_COLUMNS);
      guint32 position = fireside_json_read_index (json);

      if (column < FIREFOX_N_COLUMNS)
        positions[column] = position;
    }
}

static gboolean
has_flag (const GArray *flags, guint row, guint flag)
{
  double bits = row < flags->len ? g_array_index (flags, double, row) : 0;

  return bits > 0 && bits <= G_MAXUINT32 && ((guint32) bits & flag) != 0;
}

static GArray *
extract_flag (const GArray *flags, guint flag)
{
  GArray *column = g_array_sized_new (FALSE, FALSE, sizeof (double), flags->len);

  for (guint row = 0; row < flags->len; row++)
    g_array_append_vals (column, &(double){ has_flag (flags, row, flag) }, 1);
  return column;
}

/* Brings a table with flags into the shape that it had before them. */
static void
apply_flags (GArray **columns, FirefoxTable table)
{
  const GArray *flags = columns[FIREFOX_FLAGS];

  for (guint i = 0; i < G_N_ELEMENTS (optional_cells); i++)
    {
      GArray *cells = optional_cells[i].table == table ? columns[optional_cells[i].column] : NULL;

      for (guint row = 0; cells != NULL && row < cells->len; row++)
        if (!has_flag (flags, row, optional_cells[i].flag))
          g_array_index (cells, double, row) = NAN;
    }

  if (table == FIREFOX_FUNCTIONS && columns[FIREFOX_IS_JS] == NULL)
    columns[FIREFOX_IS_JS] = extract_flag (flags, FUNCTION_IS_JS);
  if (table == FIREFOX_FRAMES && columns[FIREFOX_INLINE_DEPTH] == NULL)
    columns[FIREFOX_INLINE_DEPTH] = extract_flag (flags, FRAME_IS_INLINED);
}

static void
read_table (Reader *self, FiresideJsonReader *json, FirefoxScope *scope, FirefoxTable table)
{
  GArray **columns = scope->columns[table];
  GArray *cells[MAX_CELLS] = { NULL };
  guint32 positions[FIREFOX_N_COLUMNS];

  memset (positions, 0xff, sizeof positions);
  fireside_json_foreach_key (json, key)
    {
      guint column = find_key (key, column_keys, FIREFOX_N_COLUMNS);

      if (column < FIREFOX_N_COLUMNS && columns[column] == NULL)
        columns[column] = fireside_json_read_cells (json);
      else if (fireside_span_is (key, "schema"))
        read_schema (json, positions);
      else if (fireside_span_is (key, "data") && cells[0] == NULL)
        read_rows (self, json, cells, table == FIREFOX_MARKERS ? scope->payloads : NULL);
      else if (fireside_span_is (key, "weightType") && table == FIREFOX_SAMPLES)
        scope->weight_type = fireside_json_keep_text (json, self->texts);
      else
        fireside_json_skip (json);
    }

  for (guint column = 0; column < FIREFOX_N_COLUMNS; column++)
    if (columns[column] == NULL && positions[column] < MAX_CELLS)
      columns[column] = g_steal_pointer (&cells[positions[column]]);
  for (guint i = 0; i < MAX_CELLS; i++)
    g_clear_pointer (&cells[i], g_array_unref);
  if (columns[FIREFOX_FLAGS] != NULL)
    apply_flags (columns, table);
}

/* Older versions keep a counter's samples in a group, or in an array of one group. */
static void
read_sample_group (Reader *self, FiresideJsonReader *json, FirefoxScope *counter)
{
  fireside_json_foreach_key (json, key)
    if (fireside_span_is (key, "samples"))
      read_table (self, json, counter, FIREFOX_SAMPLES);
    else
      fireside_json_skip (json);
}

static void
read_counter (Reader *self, FiresideJsonReader *json, FirefoxScope *counter)
{
  fireside_json_foreach_key (json, key)
    if (fireside_span_is (key, "name"))
      counter->name = fireside_json_keep_text (json, self->texts);
    else if (fireside_span_is (key, "category"))
      counter->category = fireside_json_keep_text (json, self->texts);
    else if (fireside_span_is (key, "pid"))
      counter->pid = fireside_json_read_integer (json);
    else if (fireside_span_is (key, "samples"))
      read_table (self, json, counter, FIREFOX_SAMPLES);
    else if (!fireside_span_is (key, "sample_groups") && !fireside_span_is (key, "sampleGroups"))
      fireside_json_skip (json);
    else if (fireside_json_peek (json) != FIRESIDE_JSON_ARRAY)
      read_sample_group (self, json, counter);
    else
      fireside_json_foreach_item (json)
        read_sample_group (self, json, counter);
}

static void
read_counters (Reader *self, FiresideJsonReader *json, FirefoxScope *process)
{
  fireside_json_foreach_item (json)
    if (fireside_json_peek (json) == FIRESIDE_JSON_OBJECT)
      read_counter (self, json, add_scope (process->counters, NULL));
    else
      fireside_json_skip (json);
}

static void
read_categories (Reader *self, FiresideJsonReader *json, FirefoxScope *scope)
{
  g_autoptr (GString) name = g_string_new (NULL);

  fireside_json_foreach_item (json)
    {
      fireside_json_copy_member (json, "name", g_string_truncate (name, 0));
      if (g_str_equal (name->str, "Idle"))
        scope->idle_category = scope->categories->len;
      g_ptr_array_add (scope->categories, g_string_chunk_insert (self->texts, name->str));
    }
}

static void
read_library (Reader *self, FiresideJsonReader *json, GArray *libraries)
{
  FirefoxLibrary library = { 0 };

  fireside_json_foreach_key (json, key)
    if (fireside_span_is (key, "name"))
      library.name = fireside_json_keep_text (json, self->texts);
    else if (fireside_span_is (key, "path"))
      library.path = fireside_json_keep_text (json, self->texts);
    else if (fireside_span_is (key, "debugName"))
      library.debug_name = fireside_json_keep_text (json, self->texts);
    else if (fireside_span_is (key, "codeId"))
      library.code_id = fireside_json_keep_text (json, self->texts);
    else if (fireside_span_is (key, "start"))
      library.start = fireside_json_read_double (json);
    else if (fireside_span_is (key, "end"))
      library.end = fireside_json_read_double (json);
    else
      fireside_json_skip (json);
  g_array_append_val (libraries, library);
}

static void
read_libraries (Reader *self, FiresideJsonReader *json, GArray *libraries)
{
  g_autoptr (FiresideJsonReader) inner = NULL;

  if (fireside_json_peek (json) == FIRESIDE_JSON_STRING)
    inner = fireside_json_reader_new_for_text (fireside_json_read_text (json));
  if (inner != NULL)
    json = inner;
  fireside_json_foreach_item (json)
    read_library (self, json, libraries);
}

static void
read_meta (Reader *self, FiresideJsonReader *json, FirefoxScope *scope)
{
  g_autoptr (GString) unit = g_string_new (NULL);

  fireside_json_foreach_key (json, key)
    if (fireside_span_is (key, "interval"))
      scope->interval = fireside_json_read_double (json);
    else if (fireside_span_is (key, "startTime"))
      scope->start_time = fireside_json_read_double (json);
    else if (fireside_span_is (key, "version"))
      scope->gecko_version = fireside_json_read_integer (json);
    else if (fireside_span_is (key, "preprocessedProfileVersion"))
      scope->processed_version = fireside_json_read_integer (json);
    else if (fireside_span_is (key, "product"))
      scope->product = fireside_json_keep_text (json, self->texts);
    else if (fireside_span_is (key, "categories"))
      read_categories (self, json, scope);
    else if (fireside_span_is (key, "sampleUnits"))
      fireside_json_copy_member (json, "threadCPUDelta", unit);
    else
      fireside_json_skip (json);
  scope->cpu_unit = g_string_chunk_insert (self->texts, unit->str);
}

static void
read_value (Reader *self, FiresideJsonReader *json, FirefoxScope *scope, FiresideSpan key)
{
  guint table = find_key (key, table_keys, FIREFOX_N_TABLES);

  if (table < FIREFOX_N_TABLES)
    read_table (self, json, scope, table);
  else if (fireside_span_is (key, "stringArray") || fireside_span_is (key, "stringTable"))
    fireside_json_foreach_item (json)
      g_ptr_array_add (scope->strings, (gpointer) fireside_json_keep_text (json, self->texts));
  else if (fireside_span_is (key, "libs"))
    read_libraries (self, json, scope->libraries);
  else if (fireside_span_is (key, "counters"))
    read_counters (self, json, scope);
  else if (fireside_span_is (key, "meta"))
    read_meta (self, json, scope);
  else if (fireside_span_is (key, "name"))
    scope->name = fireside_json_keep_text (json, self->texts);
  else if (fireside_span_is (key, "processName"))
    scope->process_name = fireside_json_keep_text (json, self->texts);
  else if (fireside_span_is (key, "pid"))
    scope->pid = fireside_json_read_integer (json);
  else if (fireside_span_is (key, "tid"))
    scope->tid = fireside_json_read_integer (json);
  else
    fireside_json_skip (json);
}

/* Enters the next value, if it is of the kind that @level expects. */
static void
enter (Reader *self, Level level)
{
  if (level.place == IN_OBJECT ? fireside_json_enter_object (level.json)
                               : fireside_json_enter_array (level.json))
    g_array_append_val (self->levels, level);
  else if (level.owns_json)
    fireside_json_reader_free (level.json);
}

static void
read_key (Reader *self, Level level, FiresideSpan key)
{
  if (level.scope->process == NULL
      && (fireside_span_is (key, "shared") || fireside_span_is (key, "profile")))
    enter (self, (Level){ level.json, FALSE, level.scope, IN_OBJECT });
  else if (level.scope->process == NULL && fireside_span_is (key, "threads"))
    enter (self, (Level){ level.json, FALSE, level.scope, IN_THREADS });
  else if (fireside_span_is (key, "processes"))
    enter (self, (Level){ level.json, FALSE, level.scope, IN_PROCESSES });
  else
    read_value (self, level.json, level.scope, key);
}

static void
read_item (Reader *self, Level level)
{
  FiresideJsonType type = fireside_json_peek (level.json);

  if (type == FIRESIDE_JSON_STRING)
    enter (self, (Level){ fireside_json_reader_new_for_text (fireside_json_read_text (level.json)),
                          TRUE, add_scope (self->scopes, NULL), IN_OBJECT });
  else if (type == FIRESIDE_JSON_OBJECT)
    enter (self, (Level){ level.json, FALSE,
                          add_scope (self->scopes, level.place == IN_THREADS ? level.scope : NULL),
                          IN_OBJECT });
  else
    fireside_json_skip (level.json);
}

GPtrArray *
fireside_firefox_read_scopes (FiresideJsonReader *json, GStringChunk *texts)
{
  g_autoptr (GArray) levels = g_array_new (FALSE, FALSE, sizeof (Level));
  Reader self = { texts, g_ptr_array_new_with_free_func (free_scope), levels };

  enter (&self, (Level){ json, FALSE, add_scope (self.scopes, NULL), IN_OBJECT });
  while (levels->len > 0)
    {
      Level level = g_array_index (levels, Level, levels->len - 1);
      FiresideSpan key;

      if (level.place == IN_OBJECT && fireside_json_next_key (level.json, &key))
        {
          read_key (&self, level, key);
        }
      else if (level.place != IN_OBJECT && fireside_json_next_item (level.json))
        {
          read_item (&self, level);
        }
      else
        {
          if (level.owns_json)
            fireside_json_reader_free (level.json);
          g_array_set_size (levels, levels->len - 1);
        }
    }
  return self.scopes;
}

static const GArray *
find_column (const FirefoxScope *scope, FirefoxTable table, FirefoxColumn column)
{
  const GArray *own = scope->columns[table][column];

  return own != NULL || scope->process == NULL ? own : scope->process->columns[table][column];
}

guint32
fireside_firefox_count (const FirefoxScope *scope, FirefoxTable table, FirefoxColumn column)
{
  const GArray *cells = find_column (scope, table, column);

  return cells != NULL ? cells->len : 0;
}

double
fireside_firefox_get (const FirefoxScope *scope,
                      FirefoxTable table,
                      FirefoxColumn column,
                      guint32 row)
{
  const GArray *cells = find_column (scope, table, column);

  return cells != NULL && row < cells->len ? g_array_index (cells, double, row) : NAN;
}

double
fireside_firefox_get_time (const FirefoxScope *scope,
                           FirefoxTable table,
                           guint32 row,
                           double before)
{
  double delta = fireside_firefox_get (scope, table, FIREFOX_TIME_DELTA, row);

  return isnan (delta) ? fireside_firefox_get (scope, table, FIREFOX_TIME, row) : before + delta;
}

guint32
fireside_firefox_get_index (const FirefoxScope *scope,
                            FirefoxTable table,
                            FirefoxColumn column,
                            guint32 row)
{
  double index = fireside_firefox_get (scope, table, column, row);

  return index >= 0 ? (guint32) MIN (index, FIRESIDE_NONE - 1) : FIRESIDE_NONE;
}

FiresideSpan
fireside_firefox_get_text (const FirefoxScope *scope,
                           FirefoxTable table,
                           FirefoxColumn column,
                           guint32 row)
{
  guint32 index = fireside_firefox_get_index (scope, table, column, row);
  const GPtrArray *strings =
      scope->strings->len > 0 || scope->process == NULL ? scope->strings : scope->process->strings;

  return fireside_span (index < strings->len ? strings->pdata[index] : NULL);
}

const GArray *
fireside_firefox_get_libraries (const FirefoxScope *scope)
{
  return scope->libraries->len > 0 || scope->process == NULL ? scope->libraries
                                                             : scope->process->libraries;
}
