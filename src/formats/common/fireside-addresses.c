/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/common/fireside-addresses.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "base/fireside-id-map.h"
#include "base/fireside-string-pool.h"
#include "base/fireside-workers.h"
#include "formats/common/fireside-frame-name.h"
#include "model/fireside-path.h"

#define MAX_MODULES_IN_NOTE 4

/* A module with this many addresses has its symbols read on another thread, while the reader goes
 * on. They stay in memory until the end, so only the first few modules get that treatment. */
#define MIN_ADDRESSES_TO_PREPARE 4
#define MAX_PREPARED 12

/* The kernel's symbols take about as long to read as those of a binary of this size. */
#define KERNEL_SIZE (1 << 20)

typedef struct
{
  FiresideModule *module;
  FiresideIdMap site_of_address;
  GArray *addresses;
  GArray *sites; /* the site of each address */

  GArray *named; /* FiresideNamedFrame */
  FiresideModuleStatus status;
  guint n_unnamed;
  guint32 named_id; /* in the builder, for the sites that the file names; or FIRESIDE_NONE */
} Module;

typedef struct
{
  guint32 first_frame;
  guint32 n_frames;
  guint32 id; /* in the builder, or FIRESIDE_NONE outside any module */
} Site;

struct _FiresideAddresses
{
  FiresideContext context;
  FiresideBuilder *builder;
  FiresideUnnamed unnamed;
  FiresideStringPool *keys;
  GArray *modules;
  GArray *sites;
  GArray *frames;        /* FiresideFrame */
  GThreadPool *preparer; /* NULL until it is needed */
  guint n_prepared;
};

static void
clear_module (gpointer data)
{
  Module *module = data;

  fireside_module_free (module->module);
  fireside_id_map_clear (&module->site_of_address);
  g_array_unref (module->addresses);
  g_array_unref (module->sites);
  g_array_unref (module->named);
}

FiresideAddresses *
fireside_addresses_new (FiresideInput *input, FiresideBuilder *builder, FiresideUnnamed unnamed)
{
  FiresideAddresses *self = g_new0 (FiresideAddresses, 1);

  self->context = *fireside_input_get_context (input);
  self->builder = builder;
  self->unnamed = unnamed;
  self->keys = fireside_string_pool_new ();
  self->modules = g_array_new (FALSE, FALSE, sizeof (Module));
  self->sites = g_array_new (FALSE, TRUE, sizeof (Site));
  self->frames = g_array_new (FALSE, FALSE, sizeof (FiresideFrame));
  g_array_set_clear_func (self->modules, clear_module);
  return self;
}

void
fireside_addresses_free (FiresideAddresses *self)
{
  if (self->preparer != NULL)
    g_thread_pool_free (self->preparer, TRUE, TRUE);
  fireside_string_pool_free (self->keys);
  g_array_unref (self->modules);
  g_array_unref (self->sites);
  g_array_unref (self->frames);
  g_free (self);
}

guint32
fireside_addresses_add_module (FiresideAddresses *self, const FiresideModuleInfo *info)
{
  FiresideModuleInfo dated = *info;
  guint64 identity[] = { info->type, info->path.length, info->build_id.length > 0 ? 0 : info->inode,
                         info->build_id.length > 0 ? 0 : info->generation, info->anchor_address };
  g_autoptr (GString) key = g_string_new_len ((const char *) identity, sizeof identity);
  guint32 index;

  g_string_append_len (key, info->path.data, (gssize) info->path.length);
  g_string_append_len (key, info->build_id.data, (gssize) info->build_id.length);
  index = fireside_string_pool_add (self->keys, fireside_span_of (key));
  dated.recorded = self->context.modified;

  if (index == self->modules->len)
    {
      Module module = {
        .module = fireside_module_new (&dated, self->context.symfs),
        .addresses = g_array_new (FALSE, FALSE, sizeof (guint64)),
        .sites = g_array_new (FALSE, FALSE, sizeof (guint32)),
        .named_id = FIRESIDE_NONE,
        .named = g_array_new (FALSE, FALSE, sizeof (FiresideNamedFrame)),
      };

      g_array_append_val (self->modules, module);
    }
  return index;
}

FiresideModule *
fireside_addresses_get_module (FiresideAddresses *self, guint32 module)
{
  return g_array_index (self->modules, Module, module).module;
}

static void
prepare_module (gpointer module, gpointer data)
{
  fireside_module_prepare (module);
}

static void
start_preparing (FiresideAddresses *self, FiresideModule *module)
{
  if (self->context.n_threads < 2 || self->n_prepared == MAX_PREPARED
      || fireside_module_get_info (module)->path.length == 0)
    return;

  if (self->n_prepared++ == 0)
    self->preparer = g_thread_pool_new (prepare_module, NULL, 1, TRUE, NULL);
  g_thread_pool_push (self->preparer, module, NULL);
}

guint32
fireside_addresses_add (FiresideAddresses *self, guint32 module, guint64 address)
{
  Module *owner = &g_array_index (self->modules, Module, module);
  guint32 site = fireside_id_map_get (&owner->site_of_address, address);

  if (site == FIRESIDE_NONE)
    {
      site = self->sites->len;
      g_array_set_size (self->sites, site + 1);
      fireside_id_map_set (&owner->site_of_address, address, site);
      g_array_append_val (owner->addresses, address);
      g_array_append_val (owner->sites, site);
      if (owner->sites->len == MIN_ADDRESSES_TO_PREPARE)
        start_preparing (self, owner->module);
    }
  return site;
}

/* Naming one module, which is one thread's work. */
typedef struct
{
  Module *module;
  GCancellable *cancellable;
  goffset size;
} Job;

static void
name_module (gpointer jobs, guint index, guint worker)
{
  const Job *job = &g_array_index ((GArray *) jobs, Job, index);
  Module *module = job->module;

  if (!g_cancellable_is_cancelled (job->cancellable))
    module->status =
        fireside_module_name (module->module, (const guint64 *) (gpointer) module->addresses->data,
                              module->addresses->len, module->named);
}

static goffset
estimate_size (const FiresideModuleInfo *info)
{
  GStatBuf status;

  if (info->type == FIRESIDE_MODULE_KERNEL)
    return KERNEL_SIZE;
  return g_stat (info->path.data, &status) == 0 ? status.st_size : 0;
}

static int
compare_jobs (gconstpointer a, gconstpointer b)
{
  const Job *left = a;
  const Job *right = b;

  return (left->size < right->size) - (left->size > right->size);
}

/* The largest modules go first, so that no thread is left alone with one at the end. */
static void
name_modules (FiresideAddresses *self)
{
  g_autoptr (GArray) jobs = g_array_new (FALSE, FALSE, sizeof (Job));

  for (guint i = 0; i < self->modules->len; i++)
    {
      Module *module = &g_array_index (self->modules, Module, i);

      if (module->addresses->len > 0)
        g_array_append_vals (jobs,
                             &(Job){ module, self->context.cancellable,
                                     estimate_size (fireside_module_get_info (module->module)) },
                             1);
    }
  g_array_sort (jobs, compare_jobs);
  fireside_work_in_parallel (jobs->len, self->context.n_threads, name_module, jobs);
}

static void
add_frame (FiresideAddresses *self, Module *module, guint32 address, FiresideFrame frame)
{
  Site *site = &g_array_index (self->sites, Site, g_array_index (module->sites, guint32, address));

  if (site->n_frames++ == 0)
    site->first_frame = self->frames->len;
  else
    frame.location =
        fireside_builder_inline_location (self->builder, frame.location, FIRESIDE_NONE);
  g_array_append_val (self->frames, frame);
}

static guint32
add_function (FiresideAddresses *self, const FiresideNamedFunction *function, FiresideSpan path)
{
  FiresideFunctionInfo info = {
    .name = fireside_span (function->name),
    .module = function->module != NULL ? fireside_span (function->module) : path,
    .file = fireside_span (function->file),
    .signature = fireside_span (function->signature),
    .line = function->line,
    .variant = function->variant,
  };

  info.kind = fireside_guess_kind (info.name, info.module);
  return fireside_builder_add_function (self->builder, &info);
}

static void
add_frames (FiresideAddresses *self, Module *module)
{
  FiresideSpan path = fireside_module_get_info (module->module)->path;
  g_auto (FiresideIdMap) ids = { 0 };

  for (guint i = 0; i < module->named->len; i++)
    {
      const FiresideNamedFrame *named = &g_array_index (module->named, FiresideNamedFrame, i);
      FiresideFrame frame = { fireside_id_map_get (&ids, (guintptr) named->function) };

      if (frame.function == FIRESIDE_NONE)
        {
          frame.function = add_function (self, named->function, path);
          fireside_id_map_set (&ids, (guintptr) named->function, frame.function);
        }
      if (named->line > 0)
        frame.location =
            fireside_builder_add_location (self->builder, fireside_span (named->file), named->line);
      add_frame (self, module, named->address, frame);
    }

  for (guint32 i = 0; i < module->addresses->len; i++)
    {
      char name[sizeof "0x0123456789abcdef"] = "";
      FiresideFunctionInfo info = { .module = path, .kind = FIRESIDE_KIND_UNKNOWN };

      if (g_array_index (self->sites, Site, g_array_index (module->sites, guint32, i)).n_frames > 0)
        continue;
      if (self->unnamed == FIRESIDE_UNNAMED_BY_ADDRESS)
        g_snprintf (name, sizeof name, "0x%" G_GINT64_MODIFIER "x",
                    g_array_index (module->addresses, guint64, i));
      info.name = fireside_span (name);
      add_frame (self, module, i,
                 (FiresideFrame){ fireside_builder_add_function (self->builder, &info) });
      module->n_unnamed++;
    }
}

static void
add_sites (FiresideAddresses *self, Module *module)
{
  const FiresideModuleInfo *info = fireside_module_get_info (module->module);
  guint32 id = info->path.length > 0 && module->sites->len > 0 && !self->context.skips_addresses
                   ? fireside_builder_add_module (self->builder, info, self->context.symfs)
                   : FIRESIDE_NONE;

  for (guint i = 0; i < module->sites->len; i++)
    {
      Site *site = &g_array_index (self->sites, Site, g_array_index (module->sites, guint32, i));

      site->id = id == FIRESIDE_NONE
                     ? FIRESIDE_NONE
                     : fireside_builder_add_site (
                         self->builder,
                         (FiresideSite){ g_array_index (module->addresses, guint64, i), id,
                                         site->n_frames },
                         &g_array_index (self->frames, FiresideFrame, site->first_frame));
    }
}

static int
compare_unnamed (gconstpointer a, gconstpointer b)
{
  guint left = (*(const Module *const *) a)->n_unnamed;
  guint right = (*(const Module *const *) b)->n_unnamed;

  return (left < right) - (left > right);
}

/* Lists the names of the modules with @type and @status that have unnamed addresses. Returns NULL
 * if there are none. */
static char *
list_modules (FiresideAddresses *self, FiresideModuleType type, FiresideModuleStatus status)
{
  g_autoptr (GPtrArray) modules = g_ptr_array_new ();
  g_autoptr (GString) names = NULL;
  guint n_others;

  for (guint i = 0; i < self->modules->len; i++)
    {
      Module *module = &g_array_index (self->modules, Module, i);
      const FiresideModuleInfo *info = fireside_module_get_info (module->module);

      /* No package has symbols for the inside of the vdso. */
      if (module->n_unnamed > 0 && module->status == status
          && (info->type == FIRESIDE_MODULE_RELATIVE ? FIRESIDE_MODULE_FILE : info->type) == type
          && info->path.length > 0 && !fireside_span_is (info->path, "[vdso]"))
        g_ptr_array_add (modules, module);
    }
  if (modules->len == 0)
    return NULL;

  g_ptr_array_sort (modules, compare_unnamed);
  names = g_string_new (NULL);
  for (guint i = 0; i < MIN (modules->len, MAX_MODULES_IN_NOTE); i++)
    g_string_append_printf (
        names, "%s%.200s", i > 0 ? ", " : "",
        fireside_path_get_name (
            fireside_module_get_info (((Module *) modules->pdata[i])->module)->path.data));
  if (modules->len <= MAX_MODULES_IN_NOTE)
    return g_strdup (names->str);

  n_others = modules->len - MAX_MODULES_IN_NOTE;
  return g_strdup_printf (ngettext ("%s (and %u other)", "%s (and %u others)", n_others),
                          names->str, n_others);
}

static void
add_notes (FiresideAddresses *self)
{
  g_autofree char *missing = list_modules (self, FIRESIDE_MODULE_FILE, FIRESIDE_MODULE_MISSING);
  g_autofree char *rebuilt = list_modules (self, FIRESIDE_MODULE_FILE, FIRESIDE_MODULE_DIFFERS);
  g_autofree char *stripped = list_modules (self, FIRESIDE_MODULE_FILE, FIRESIDE_MODULE_FOUND);
  g_autofree char *kernel = list_modules (self, FIRESIDE_MODULE_KERNEL, FIRESIDE_MODULE_MISSING);
  g_autofree char *jit = list_modules (self, FIRESIDE_MODULE_JIT, FIRESIDE_MODULE_MISSING);

  if (missing != NULL)
    fireside_builder_add_note (self->builder,
                               _ ("Functions have no names where the recorded binary was not "
                                  "found: %s. Point Fireside at a folder that has it (--symfs)."),
                               missing);
  if (rebuilt != NULL)
    fireside_builder_add_note (
        self->builder,
        _ ("Functions have no names where the binary has changed since the recording: %s. Record "
           "again, or point Fireside at a folder with the old one (--symfs)."),
        rebuilt);
  if (stripped != NULL)
    fireside_builder_add_note (self->builder,
                               _ ("Some functions have no symbols: %s. Install the debug symbols, "
                                  "or build without stripping."),
                               stripped);
  if (kernel != NULL)
    fireside_builder_add_note (
        self->builder, _ ("The kernel’s functions have no names. They need the recorded kernel’s "
                          "/proc/kallsyms, readable with its addresses (kernel.kptr_restrict=0)."));
  if (jit != NULL)
    fireside_builder_add_note (self->builder,
                               _ ("JIT code has no names without %s. Have the runtime write it, as "
                                  "“node --perf-basic-prof” does."),
                               jit);

  if (missing != NULL || rebuilt != NULL || stripped != NULL || kernel != NULL || jit != NULL)
    fireside_builder_ask_for_binaries (self->builder);
}

void
fireside_addresses_resolve (FiresideAddresses *self)
{
  name_modules (self);
  for (guint i = 0; i < self->modules->len; i++)
    {
      add_frames (self, &g_array_index (self->modules, Module, i));
      add_sites (self, &g_array_index (self->modules, Module, i));
    }
  add_notes (self);
}

const FiresideFrame *
fireside_addresses_get_frames (FiresideAddresses *self, guint32 site, guint *n_frames)
{
  const Site *named = &g_array_index (self->sites, Site, site);

  *n_frames = named->n_frames;
  return &g_array_index (self->frames, FiresideFrame, named->first_frame);
}

guint32
fireside_addresses_get_site (FiresideAddresses *self, guint32 site)
{
  return g_array_index (self->sites, Site, site).id;
}

guint32
fireside_addresses_push (gpointer addresses, guint32 stack, guint32 site)
{
  FiresideAddresses *self = addresses;
  guint n_frames;
  const FiresideFrame *frames = fireside_addresses_get_frames (self, site, &n_frames);

  for (guint i = 0; i < n_frames; i++)
    stack = fireside_builder_push (self->builder, stack, frames[i].function, frames[i].location);
  return stack;
}

guint32
fireside_add_named_module (FiresideBuilder *builder,
                           const FiresideContext *context,
                           FiresideModuleInfo info)
{
  info.recorded = context->modified;
  info.is_from_here = TRUE;
  if (fireside_guess_kind (fireside_span ("f"), info.path) == FIRESIDE_KIND_KERNEL)
    info.type = FIRESIDE_MODULE_KERNEL;
  if (info.path.length == 0)
    info.path = fireside_span ("[unknown]");
  return fireside_builder_add_module (builder, &info, context->symfs);
}

guint32
fireside_addresses_add_named (FiresideAddresses *self,
                              guint32 module,
                              guint64 address,
                              const FiresideFrame *frames,
                              guint n_frames)
{
  Module *owner = &g_array_index (self->modules, Module, module);
  const FiresideModuleInfo *info = fireside_module_get_info (owner->module);

  if (info->path.length == 0 || self->context.skips_addresses)
    return FIRESIDE_NONE;
  if (owner->named_id == FIRESIDE_NONE)
    owner->named_id = fireside_add_named_module (self->builder, &self->context, *info);
  return fireside_builder_add_site (self->builder,
                                    (FiresideSite){ address, owner->named_id, n_frames }, frames);
}
