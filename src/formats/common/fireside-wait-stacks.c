/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/common/fireside-wait-stacks.h"

static const char *const scheduler[] = {
  "__schedule",
  "schedule",
  "preempt_schedule",
  "__cond_resched",
  "_cond_resched",
  "context_switch",
  "prepare_task_switch",
  "perf_trace_sched_switch",
  "__traceiter_sched_switch",
  "trace_sched_switch",
  "perf_event_task_sched_out",
  NULL,
};

/* These are where x86-64 and AArch64 enter the kernel for an interrupt. */
static const char *const interrupts[] = {
  "asm_sysvec_", "asm_common_interrupt", "el0t_64_irq", "el1h_64_irq", NULL,
};

static guint32
get_parent (FiresideBuilder *builder, guint32 stack)
{
  return fireside_builder_get_stacks (builder)->stacks[stack].parent;
}

/* Returns the name of the innermost function, or NULL unless that is the kernel's. */
static const char *
get_kernel_name (FiresideBuilder *builder, guint32 stack)
{
  const FiresideFunction *function;

  if (stack == FIRESIDE_ROOT)
    return NULL;

  function = fireside_builder_get_function (
      builder, fireside_builder_get_stacks (builder)->stacks[stack].function);
  return function->kind == FIRESIDE_KIND_KERNEL ? function->name : NULL;
}

static gboolean
has_any_prefix (const char *name, const char *const *prefixes)
{
  for (; name != NULL && *prefixes != NULL; prefixes++)
    if (g_str_has_prefix (name, *prefixes))
      return TRUE;
  return FALSE;
}

guint32
fireside_trim_scheduler (FiresideBuilder *builder, guint32 stack, gboolean was_preempted)
{
  while (has_any_prefix (get_kernel_name (builder, stack), scheduler))
    stack = get_parent (builder, stack);

  for (guint32 frame = stack; was_preempted && get_kernel_name (builder, frame) != NULL;
       frame = get_parent (builder, frame))
    if (has_any_prefix (get_kernel_name (builder, frame), interrupts))
      return get_parent (builder, frame);
  return stack;
}

gboolean
fireside_is_last_switch (FiresideBuilder *builder, guint32 stack)
{
  return g_strcmp0 (get_kernel_name (builder, fireside_trim_scheduler (builder, stack, FALSE)),
                    "do_task_dead")
         == 0;
}
