/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/fireside-format.h"

extern const FiresideFormat fireside_async_profiler_html_format;
extern const FiresideFormat fireside_cali_json_format;
extern const FiresideFormat fireside_caliper_format;
extern const FiresideFormat fireside_callgrind_annotate_format;
extern const FiresideFormat fireside_callgrind_format;
extern const FiresideFormat fireside_chrome_trace_format;
extern const FiresideFormat fireside_cpuprofile_format;
extern const FiresideFormat fireside_dhat_format;
extern const FiresideFormat fireside_firefox_format;
extern const FiresideFormat fireside_flamegraph_svg_format;
extern const FiresideFormat fireside_flamegraph_text_format;
extern const FiresideFormat fireside_folded_format;
extern const FiresideFormat fireside_ghc_prof_format;
extern const FiresideFormat fireside_gprof_format;
extern const FiresideFormat fireside_heaptrack_format;
extern const FiresideFormat fireside_instruments_text_format;
extern const FiresideFormat fireside_jfr_format;
extern const FiresideFormat fireside_macos_sample_format;
extern const FiresideFormat fireside_maqao_format;
extern const FiresideFormat fireside_massif_format;
extern const FiresideFormat fireside_nvidia_summary_format;
extern const FiresideFormat fireside_opreport_format;
extern const FiresideFormat fireside_perf_data_format;
extern const FiresideFormat fireside_perf_report_format;
extern const FiresideFormat fireside_perf_script_format;
extern const FiresideFormat fireside_pprof_format;
extern const FiresideFormat fireside_pprof_text_format;
extern const FiresideFormat fireside_pstats_format;
extern const FiresideFormat fireside_rprof_format;
extern const FiresideFormat fireside_pstats_text_format;
extern const FiresideFormat fireside_v8_prof_text_format;
extern const FiresideFormat fireside_saved_format;
extern const FiresideFormat fireside_speedscope_format;
extern const FiresideFormat fireside_stack_counts_format;
extern const FiresideFormat fireside_stackprof_format;
extern const FiresideFormat fireside_sysprof_format;
extern const FiresideFormat fireside_xctrace_format;
extern const FiresideFormat fireside_visual_studio_format;
extern const FiresideFormat fireside_vtune_format;
extern const FiresideFormat fireside_xhprof_format;
extern const FiresideFormat fireside_tau_format;

/* The first format to recognise a file reads it, so the weaker a signature, the later its row. */
/* clang-format off */
static const FiresideFormat *const formats[] = {
  &fireside_saved_format,
  &fireside_perf_data_format,
  &fireside_sysprof_format,
  &fireside_jfr_format,
  &fireside_pstats_format,
  &fireside_chrome_trace_format,
  &fireside_firefox_format,
  &fireside_speedscope_format,
  &fireside_cpuprofile_format,
  &fireside_stackprof_format,
  &fireside_xhprof_format,
  &fireside_async_profiler_html_format,
  &fireside_rprof_format,
  &fireside_cali_json_format,
  &fireside_ghc_prof_format,
  &fireside_tau_format,
  &fireside_flamegraph_svg_format,
  &fireside_xctrace_format,
  &fireside_pprof_format,
  &fireside_heaptrack_format,
  &fireside_massif_format,
  &fireside_dhat_format,
  &fireside_callgrind_format,
  &fireside_pprof_text_format,
  &fireside_pstats_text_format,
  &fireside_v8_prof_text_format,
  &fireside_callgrind_annotate_format,
  &fireside_perf_report_format,
  &fireside_vtune_format,
  &fireside_visual_studio_format,
  &fireside_nvidia_summary_format,
  &fireside_macos_sample_format,
  &fireside_instruments_text_format,
  &fireside_maqao_format,
  &fireside_opreport_format,
  &fireside_caliper_format,
  &fireside_gprof_format,
  &fireside_stack_counts_format,
  &fireside_perf_script_format,
  &fireside_flamegraph_text_format,
  &fireside_folded_format,
  NULL,
};
/* clang-format on */

const FiresideFormat *const *
fireside_format_get_all (void)
{
  return formats;
}

const FiresideFormat *
fireside_format_find (const char *id)
{
  for (guint i = 0; formats[i] != NULL; i++)
    if (g_str_equal (formats[i]->id, id))
      return formats[i];
  return NULL;
}

const FiresideFormat *
fireside_format_recognize (const FiresideHead *head)
{
  for (guint i = 0; formats[i] != NULL; i++)
    if (formats[i]->recognize (head))
      return formats[i];
  return NULL;
}
