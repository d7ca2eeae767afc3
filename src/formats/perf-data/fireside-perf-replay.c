/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Replays a recording in order of time. Records of mmap, fork and exec update each process's
 * address space. A sample's addresses are looked up in the space as it is at that moment, and
 * become *sites*: pairs of a module and an address in it. Stacks of sites go into a draft tree.
 * Only at the end is each distinct site named, once, and the draft turned into the builder's
 * stacks, where one site may become several inlined frames.
 *
 * A stack is put together, leaf first, from the kernel's call chain, then the addresses found by
 * unwinding, then the branch records.
 *
 * Unwinding is slow, so samples that need it wait as jobs and are unwound in parallel. The batch is
 * finished before any record that could change a space, and samples are always added in their
 * order, so the result is the same for any number of threads. */

#include "formats/perf-data/fireside-perf-replay.h"

#include <glib/gi18n.h>
#include <linux/perf_event.h>

#include "base/fireside-digest-map.h"
#include "base/fireside-workers.h"
#include "formats/common/fireside-parent-links.h"
#include "formats/common/fireside-perf-event.h"
#include "formats/perf-data/fireside-perf-metrics.h"
#include "formats/perf-data/fireside-perf-unwinder.h"

#define CACHE_SIZE (1 << 14)
#define MAX_BATCH 4096
#define SAMPLES_PER_TURN 64

/* In the draft, this bit marks a site that stands for its innermost function alone. It is for
 * samples without callers: the functions that the code is inlined into would pass for callers, but
 * their totals would lack all of their real calls. */
#define INNERMOST_ONLY (1U << 31)

/* This mark in a call chain says that the user half follows in a record of its own. */
#define CONTEXT_USER_DEFERRED ((guint64) -640)

/* A sample that waits for its stack. If its user half had to be unwound, those addresses are in
 * the array of the worker that did it. */
typedef struct
{
  FiresidePerfSample sample;
  const FiresidePerfRecord *record;
  const FiresidePerfSpace *space;
  FiresideMachine machine;
  gboolean needs_unwinding;
  FiresideUnwindResult result;
  guint worker;
  guint first_address;
  guint n_addresses;
} Job;

typedef struct
{
  FiresidePerfUnwinder *unwinder;
  GArray *addresses;
} Worker;

typedef struct
{
  guint64 address;
  guint32 version; /* of the space */
  guint32 site;
} Memo;

typedef struct
{
  FiresideDigest chain;
  guint32 stack;
} ChainMemo;

struct _FiresidePerfReplay
{
  FiresideInput *input;
  FiresidePerfFile *header;
  FiresideAddresses *addresses;
  FiresidePerfTasks *tasks;
  guint32 nowhere; /* the module of what is not mapped */
  Worker *workers;
  guint n_workers;

  GArray *jobs;

  GArray *sites; /* of one sample, leaf first */
  Memo cache[CACHE_SIZE];
  ChainMemo chains[CACHE_SIZE];
  FiresideStackTree draft;
  FiresidePerfMetrics *metrics;

  guint n_unwound;
  guint n_out_of_stack;
};

FiresidePerfReplay *
fireside_perf_replay_new (FiresideInput *input, FiresidePerfFile *header)
{
  FiresidePerfReplay *self = g_new0 (FiresidePerfReplay, 1);

  self->input = input;
  self->header = header;
  self->addresses = fireside_addresses_new (input, header->builder, FIRESIDE_UNNAMED_BY_MODULE);
  self->tasks = fireside_perf_tasks_new (header, self->addresses);
  self->nowhere =
      fireside_addresses_add_module (self->addresses, &(FiresideModuleInfo){ FIRESIDE_NO_SPAN });
  self->jobs = g_array_new (FALSE, FALSE, sizeof (Job));
  self->sites = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->metrics = fireside_perf_metrics_new (header, self->tasks);
  fireside_stack_tree_init (&self->draft);

  self->n_workers = fireside_input_get_context (input)->n_threads;
  self->workers = g_new0 (Worker, self->n_workers);
  for (guint i = 0; i < self->n_workers; i++)
    self->workers[i] = (Worker){ fireside_perf_unwinder_new (self->addresses),
                                 g_array_new (FALSE, FALSE, sizeof (guint64)) };
  return self;
}

void
fireside_perf_replay_free (FiresidePerfReplay *self)
{
  for (guint i = 0; i < self->n_workers; i++)
    {
      fireside_perf_unwinder_free (self->workers[i].unwinder);
      g_array_unref (self->workers[i].addresses);
    }
  g_free (self->workers);
  fireside_perf_tasks_free (self->tasks);
  fireside_addresses_free (self->addresses);
  g_array_unref (self->jobs);
  g_array_unref (self->sites);
  fireside_perf_metrics_free (self->metrics);
  fireside_stack_tree_clear (&self->draft);
  g_free (self);
}

static guint32
find_site (FiresidePerfReplay *self,
           const FiresidePerfSpace *space,
           guint64 context,
           guint64 address)
{
  const FiresidePerfMap *map =
      context == PERF_CONTEXT_USER ? fireside_perf_space_find (space, address) : NULL;

  if (context == PERF_CONTEXT_KERNEL)
    return fireside_addresses_add (self->addresses, fireside_perf_tasks_get_kernel (self->tasks),
                                   address);
  if (map == NULL)
    return fireside_addresses_add (self->addresses, self->nowhere, 0);
  return fireside_addresses_add (self->addresses, map->module, address - map->bias);
}

/* Looks up a site through a direct-mapped cache. A space gets a new version whenever it changes, so
 * stale entries never match. */
static inline guint32
get_site (FiresidePerfReplay *self,
          const FiresidePerfSpace *space,
          guint64 context,
          guint64 address)
{
  guint32 version = context == PERF_CONTEXT_USER ? space->version : (guint32) context;
  Memo *memo = &self->cache[fireside_hash_add (version, address) % CACHE_SIZE];

  if (G_UNLIKELY (memo->address != address || memo->version != version))
    *memo = (Memo){ address, version, find_site (self, space, context, address) };
  return memo->site;
}

static guint64
get_context (const FiresidePerfRecord *record)
{
  guint mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;

  if (mode == PERF_RECORD_MISC_KERNEL)
    return PERF_CONTEXT_KERNEL;
  return mode == PERF_RECORD_MISC_USER ? PERF_CONTEXT_USER : PERF_CONTEXT_GUEST;
}

/* Adds the caller of the function at @pc, unless that is what the @rest of the chain starts with.
 * No worker is busy while stacks are listed, so the first one's unwinder is free. */
static guint32 *
add_leaf_caller (
    FiresidePerfReplay *self, const Job *job, guint64 pc, FiresideCursor rest, guint32 *sites)
{
  const FiresidePerfEvent *event = fireside_perf_file_get_event (self->header, job->record->event);
  guint64 caller = fireside_perf_has_link_register (self->header, event)
                       ? fireside_perf_find_leaf_caller (self->workers[0].unwinder, event,
                                                         &job->sample, job->space, pc)
                       : 0;

  if (caller != 0 && caller != fireside_cursor_read (&rest, 8))
    *sites++ = get_site (self, job->space, PERF_CONTEXT_USER, caller - 1);
  return sites;
}

/* Writes the sites of the sample's call chain to @sites, and returns their end. A return address is
 * moved back one byte into its call, which may be the last instruction of its function. */
static guint32 *
list_chain (FiresidePerfReplay *self, const Job *job, guint32 *sites)
{
  FiresideCursor chain = job->sample.chain;
  guint64 context = get_context (job->record);
  gboolean is_return = FALSE;

  while (fireside_cursor_has_more (&chain))
    {
      guint64 address = fireside_cursor_read (&chain, 8);

      if (address == CONTEXT_USER_DEFERRED)
        {
          fireside_builder_add_note (
              self->header->builder,
              _ ("Stacks have only their kernel half. Record without deferred call chains, or open "
                 "the output of “perf script”."));
          break;
        }
      if (address >= FIRESIDE_PERF_CONTEXT_MAX)
        {
          context = address;
          is_return = FALSE;
          continue;
        }

      /* The chain's user half is left out if unwinding or the branch records give a better one. */
      if (context == PERF_CONTEXT_USER
          && (job->n_addresses > 0 || (is_return && job->sample.branches.rest.length > 0)))
        break;
      *sites++ = get_site (self, job->space, context, address - (is_return ? 1 : 0));
      if (!is_return && context == PERF_CONTEXT_USER && job->sample.registers.rest.length > 0)
        sites = add_leaf_caller (self, job, address, chain, sites);
      is_return = TRUE;
    }
  return sites;
}

static guint32
build_stack (FiresidePerfReplay *self, const Job *job)
{
  FiresideCursor branches = job->sample.branches;

  /* The extra caller from add_leaf_caller() needs no room of its own. It takes that of the context
   * mark before its leaf, or of the sample's own address. */
  guint room =
      (guint) (job->sample.chain.rest.length + branches.rest.length) / 8 + job->n_addresses + 1;
  guint32 *first =
      (guint32 *) (gpointer) g_array_set_size (self->sites, MAX (room, self->sites->len))->data;
  guint32 *end = list_chain (self, job, first);
  guint32 stack = FIRESIDE_ROOT;

  if (end == first && job->sample.has_address
      && (job->n_addresses == 0 || get_context (job->record) != PERF_CONTEXT_USER))
    *end++ = get_site (self, job->space, get_context (job->record), job->sample.address);

  for (guint i = 0; i < job->n_addresses; i++)
    *end++ = get_site (
        self, job->space, PERF_CONTEXT_USER,
        g_array_index (self->workers[job->worker].addresses, guint64, job->first_address + i));
  for (; fireside_cursor_has_more (&branches); fireside_cursor_take (&branches, 16))
    *end++ = get_site (self, job->space, PERF_CONTEXT_USER, fireside_cursor_read (&branches, 8));

  if (end > first
      && !fireside_perf_event_has_callers (
          fireside_perf_file_get_event (self->header, job->record->event)))
    *first |= INNERMOST_ONLY;

  while (end > first)
    stack = fireside_stack_tree_push (&self->draft, stack, *--end, 0);
  return stack;
}

/* Hot stacks come again and again. Where the kernel's call chain alone decides the stack, its
 * digest finds that in a direct-mapped cache. */
static guint32
get_stack (FiresidePerfReplay *self, const Job *job)
{
  const FiresidePerfSample *sample = &job->sample;
  guint64 setting[] = { fireside_id_pair (job->space->version, job->record->event),
                        get_context (job->record), sample->address };
  FiresideDigest digest = { 0 };
  ChainMemo *memo;

  if (sample->registers.rest.length > 0 || sample->branches.rest.length > 0
      || sample->chain.rest.length == 0)
    return build_stack (self, job);

  digest = fireside_digest (digest, (FiresideSpan){ (const char *) setting, sizeof setting });
  digest = fireside_digest (digest, sample->chain.rest);
  memo = &self->chains[digest.low % CACHE_SIZE];
  if (memo->chain.low != digest.low || memo->chain.high != digest.high)
    *memo = (ChainMemo){ digest, build_stack (self, job) };
  return memo->stack;
}

static void
add_sample (FiresidePerfReplay *self, const Job *job)
{
  self->n_unwound += job->needs_unwinding;
  self->n_out_of_stack += job->result == FIRESIDE_UNWIND_OUT_OF_STACK;
  fireside_perf_metrics_add (self->metrics, job->record->event, &job->sample,
                             get_stack (self, job));
}

static void
unwind_jobs (gpointer data, guint turn, guint worker)
{
  FiresidePerfReplay *self = data;
  Worker *own = &self->workers[worker];

  for (guint i = turn * SAMPLES_PER_TURN; i < MIN ((turn + 1) * SAMPLES_PER_TURN, self->jobs->len);
       i++)
    {
      Job *job = &g_array_index (self->jobs, Job, i);

      if (!job->needs_unwinding)
        continue;
      job->worker = worker;
      job->first_address = own->addresses->len;
      job->result =
          fireside_perf_unwind (own->unwinder, job->machine,
                                fireside_perf_file_get_event (self->header, job->record->event),
                                &job->sample, job->space, own->addresses);
      job->n_addresses = own->addresses->len - job->first_address;
    }
}

static void
finish_jobs (FiresidePerfReplay *self)
{
  fireside_work_in_parallel ((self->jobs->len + SAMPLES_PER_TURN - 1) / SAMPLES_PER_TURN,
                             self->n_workers, unwind_jobs, self);
  for (guint i = 0; i < self->jobs->len; i++)
    add_sample (self, &g_array_index (self->jobs, Job, i));

  g_array_set_size (self->jobs, 0);
  for (guint i = 0; i < self->n_workers; i++)
    g_array_set_size (self->workers[i].addresses, 0);
}

static void
start_job (FiresidePerfReplay *self, const FiresidePerfRecord *record)
{
  const FiresidePerfEvent *event = record->event != FIRESIDE_NONE
                                       ? fireside_perf_file_get_event (self->header, record->event)
                                       : NULL;
  Job job = { .record = record };

  if (event == NULL || !fireside_perf_parse_sample (event, record->body, &job.sample))
    {
      fireside_builder_add_note (self->header->builder,
                                 _ ("Some samples are damaged, and were left out."));
      return;
    }

  /* The BPF program of some versions of perf writes the two ids the wrong way round. */
  if (event->has_wait_in_raw
      && fireside_perf_tasks_has_thread (self->tasks, job.sample.tid, job.sample.pid))
    {
      gint64 tid = job.sample.pid;

      job.sample.pid = job.sample.tid;
      job.sample.tid = tid;
    }

  job.space = fireside_perf_tasks_get_space (self->tasks, job.sample.pid);
  if (job.sample.stack.length > 0)
    {
      job.needs_unwinding = job.sample.registers.rest.length > 0
                            && fireside_perf_find_machine (self->header, event, &job.machine);
      if (!job.needs_unwinding)
        fireside_builder_add_note (self->header->builder,
                                   _ ("Only x86-64 and AArch64 stacks can be unwound, so callers "
                                      "are missing. Open the output of “perf script”."));
    }

  if (!job.needs_unwinding && self->jobs->len == 0)
    add_sample (self, &job);
  else if (g_array_append_val (self->jobs, job)->len == MAX_BATCH)
    finish_jobs (self);
}

void
fireside_perf_replay_run (FiresidePerfReplay *self,
                          const FiresidePerfRecord *records,
                          guint n_records)
{
  for (guint i = 0; i < n_records; i++)
    {
      if (records[i].type == PERF_RECORD_SAMPLE)
        {
          start_job (self, &records[i]);
          continue;
        }

      fireside_perf_metrics_add_record (self->metrics, &records[i]);
      if (records[i].type == PERF_RECORD_SWITCH || records[i].type == PERF_RECORD_SWITCH_CPU_WIDE
          || records[i].type == PERF_RECORD_EXIT)
        continue;

      /* The waiting samples must be unwound before this record changes the maps. */
      if (self->jobs->len > 0)
        finish_jobs (self);
      fireside_perf_tasks_replay (self->tasks, &records[i]);
    }

  finish_jobs (self);
  fireside_input_may_hold (self->input, 2
                                            * (fireside_perf_metrics_get_size (self->metrics)
                                               + self->draft.n_stacks * sizeof (FiresideStack)));
}

static guint32
push_site (gpointer data, guint32 stack, guint32 site)
{
  FiresidePerfReplay *self = data;
  const FiresideFrame *frames;
  guint n_frames;
  guint32 location;

  if (!(site & INNERMOST_ONLY))
    return fireside_addresses_push (self->addresses, stack, site);

  frames = fireside_addresses_get_frames (self->addresses, site & ~INNERMOST_ONLY, &n_frames);
  location = frames[n_frames - 1].location;
  if (n_frames > 1)
    location = fireside_builder_inline_location (self->header->builder, location, frames->function);
  return fireside_builder_push (self->header->builder, stack, frames[n_frames - 1].function,
                                location);
}

static guint32
trace_site (gpointer data, guint32 trace, guint32 site)
{
  FiresidePerfReplay *self = data;

  return fireside_builder_add_trace (
      self->header->builder, trace,
      fireside_addresses_get_site (self->addresses, site & ~INNERMOST_ONLY));
}

void
fireside_perf_replay_finish (FiresidePerfReplay *self)
{
  FiresideBuilder *builder = self->header->builder;
  g_autofree guint32 *stacks = NULL;
  g_autofree guint32 *traces = NULL;

  if (!fireside_input_check (self->input, NULL))
    return;

  fireside_addresses_resolve (self->addresses);
  stacks = fireside_link_draft (&self->draft, push_site, self);
  traces = fireside_input_get_context (self->input)->skips_addresses
               ? g_new0 (guint32, self->draft.n_stacks)
               : fireside_link_draft (&self->draft, trace_site, self);
  fireside_perf_metrics_finish (self->metrics, self->input, stacks, traces);

  if (self->n_out_of_stack > self->n_unwound / 100)
    fireside_builder_add_note (builder,
                               _ ("%.3g%% of the stacks were deeper than perf copied, and lost "
                                  "their roots. Record with “--call-graph dwarf,65528”."),
                               100.0 * self->n_out_of_stack / self->n_unwound);
}
