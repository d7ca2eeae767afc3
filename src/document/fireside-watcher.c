/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "document/fireside-watcher.h"

#include "document/fireside-origins.h"

#include <glib/gi18n.h>

struct _FiresideWatcher
{
  GObject parent_instance;

  FiresideDocument *document;
  GPtrArray *monitors;
  GPtrArray *changed; /* GFile, the latest last */

  GFile *own_file; /* that the document was saved to last, or NULL */
  char *own_tag;   /* its entity tag after that; NULL while it is being written */
};

G_DEFINE_FINAL_TYPE (FiresideWatcher, fireside_watcher, G_TYPE_OBJECT)

static guint changed_signal;

static void
free_monitor (gpointer monitor)
{
  g_file_monitor_cancel (monitor);
  g_object_unref (monitor);
}

static void
fireside_watcher_finalize (GObject *object)
{
  FiresideWatcher *self = FIRESIDE_WATCHER (object);

  g_ptr_array_unref (self->monitors);
  g_ptr_array_unref (self->changed);
  g_clear_object (&self->own_file);
  g_free (self->own_tag);
  g_object_unref (self->document);

  G_OBJECT_CLASS (fireside_watcher_parent_class)->finalize (object);
}

static void
fireside_watcher_class_init (FiresideWatcherClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fireside_watcher_finalize;

  changed_signal = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static void
fireside_watcher_init (FiresideWatcher *self)
{
  self->monitors = g_ptr_array_new_with_free_func (free_monitor);
  self->changed = g_ptr_array_new_with_free_func (g_object_unref);
}

static gboolean
find_changed (FiresideWatcher *self, GFile *file, guint *position)
{
  return file != NULL
         && g_ptr_array_find_with_equal_func (self->changed, file, (GEqualFunc) g_file_equal,
                                              position);
}

/* Only local files are watched, so this does not wait for a server. */
static char *
read_tag (GFile *file)
{
  g_autoptr (GFileInfo) info = g_file_is_native (file)
                                   ? g_file_query_info (file, G_FILE_ATTRIBUTE_ETAG_VALUE,
                                                        G_FILE_QUERY_INFO_NONE, NULL, NULL)
                                   : NULL;

  return g_strdup (info != NULL ? g_file_info_get_etag (info) : "");
}

static gboolean
is_own_change (FiresideWatcher *self, GFile *file)
{
  g_autofree char *tag = NULL;

  if (self->own_file == NULL || !g_file_equal (file, self->own_file))
    return FALSE;
  tag = read_tag (file);
  return self->own_tag == NULL || g_strcmp0 (tag, self->own_tag) == 0;
}

/* The hint comes when the writer closes the file, also one that it made anew or moved into place.
 */
static void
monitor_cb (FiresideWatcher *self,
            GFile *path,
            GFile *other,
            GFileMonitorEvent event,
            GFileMonitor *monitor)
{
  GFile *file = g_object_get_data (G_OBJECT (monitor), "file");
  guint position;

  if (event != G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT || is_own_change (self, file))
    return;

  if (find_changed (self, file, &position))
    g_ptr_array_remove_index (self->changed, position);
  g_ptr_array_add (self->changed, g_object_ref (file));
  g_signal_emit (self, changed_signal, 0);
}

FiresideWatcher *
fireside_watcher_new (FiresideDocument *document)
{
  FiresideWatcher *self = g_object_new (FIRESIDE_TYPE_WATCHER, NULL);
  GPtrArray *origins = fireside_document_get_origins (document);

  self->document = g_object_ref (document);
  for (guint i = 0; i < origins->len; i++)
    {
      GFile *file = fireside_origin_get_file (origins->pdata[i]);

      /* Asking a server for a monitor would block, and a pipe is not written again. */
      GFileMonitor *monitor =
          file != NULL && fireside_file_is_lasting (file) && g_file_is_native (file)
              ? g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL)
              : NULL;

      if (monitor == NULL)
        continue;
      g_object_set_data (G_OBJECT (monitor), "file", file);
      g_signal_connect_object (monitor, "changed", G_CALLBACK (monitor_cb), self,
                               G_CONNECT_SWAPPED);
      g_ptr_array_add (self->monitors, monitor);
    }
  return self;
}

GFile *
fireside_watcher_get_changed (FiresideWatcher *self)
{
  return self->changed->len > 0 ? self->changed->pdata[self->changed->len - 1] : NULL;
}

void
fireside_watcher_begin_saving (FiresideWatcher *self, GFile *file)
{
  g_set_object (&self->own_file, file);
  g_clear_pointer (&self->own_tag, g_free);
}

void
fireside_watcher_end_saving (FiresideWatcher *self, gboolean is_saved)
{
  guint position;

  self->own_tag = read_tag (self->own_file);
  if (is_saved && find_changed (self, self->own_file, &position))
    g_ptr_array_remove_index (self->changed, position);
}

static FiresideDocument *
succeed (FiresideWatcher *self, GPtrArray *origins)
{
  FiresideDocument *document =
      fireside_document_new ((FiresideOrigin **) origins->pdata, origins->len);

  fireside_document_take_after (document, self->document);
  return document;
}

/* The runs that @origin gave, or NULL if it never loaded. */
static GPtrArray *
list_runs (FiresideWatcher *self, FiresideOrigin *origin)
{
  const FiresideRunList *run_list = fireside_document_get_run_list (self->document);
  GPtrArray *profiles = run_list != NULL ? g_ptr_array_new () : NULL;

  for (guint i = 0; run_list != NULL && i < run_list->members->len; i++)
    if (fireside_run_list_get (run_list, i)->origin == origin)
      g_ptr_array_add (profiles, fireside_run_list_get (run_list, i)->profile);
  return profiles;
}

FiresideDocument *
fireside_watcher_reload (FiresideWatcher *self)
{
  return fireside_watcher_reload_with_binaries (self, NULL);
}

FiresideDocument *
fireside_watcher_reload_with_binaries (FiresideWatcher *self, const char *symfs)
{
  GPtrArray *old = fireside_document_get_origins (self->document);
  g_autoptr (GPtrArray) origins = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < old->len; i++)
    {
      GFile *file = fireside_origin_get_file (old->pdata[i]);
      g_autoptr (GPtrArray) runs = list_runs (self, old->pdata[i]);
      gboolean is_repeat =
          i > 0 && file != NULL && file == fireside_origin_get_file (old->pdata[i - 1]);
      gboolean is_wanted = self->changed->len == 0 || symfs != NULL
                               ? file != NULL && fireside_file_is_lasting (file)
                               : find_changed (self, file, NULL);

      if (runs != NULL && !is_wanted)
        g_ptr_array_add (origins, fireside_loaded_origin_new (old->pdata[i], runs));
      else if (!is_repeat)
        g_ptr_array_add (origins, fireside_origin_renew (old->pdata[i], symfs));
    }
  return succeed (self, origins);
}

FiresideDocument *
fireside_watcher_compare (FiresideWatcher *self)
{
  GPtrArray *old = fireside_document_get_origins (self->document);
  g_autoptr (GPtrArray) origins = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GPtrArray) runs = NULL;
  g_autoptr (FiresideOrigin) renewed = NULL;
  FiresideOrigin *origin = NULL;

  for (guint i = 0; i < old->len; i++)
    if (fireside_origin_get_file (old->pdata[i]) == fireside_watcher_get_changed (self))
      origin = old->pdata[i];

  runs = origin != NULL ? list_runs (self, origin) : NULL;
  if (runs == NULL)
    return NULL;

  /* Translators: the names of a file's runs before and after it changed on disk. */
  g_ptr_array_add (origins, fireside_loaded_origin_new_detached (runs->pdata[runs->len - 1],
                                                                 C_ ("run", "previous")));
  renewed = fireside_origin_renew (origin, NULL);
  g_ptr_array_add (origins, fireside_derived_origin_new_labelled (renewed, C_ ("run", "current")));
  return succeed (self, origins);
}

FiresideDocument *
fireside_watcher_reverse (FiresideWatcher *self)
{
  GPtrArray *old = fireside_document_get_origins (self->document);
  g_autoptr (GPtrArray) origins = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < old->len; i++)
    {
      g_autoptr (GPtrArray) runs = list_runs (self, old->pdata[i]);
      g_autoptr (FiresideOrigin) loaded = fireside_loaded_origin_new (old->pdata[i], runs);

      g_ptr_array_add (origins, fireside_derived_origin_new_reversed (loaded));
    }
  return succeed (self, origins);
}
