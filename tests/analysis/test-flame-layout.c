/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/tree/fireside-flame-layout.h"
#include "test-chart.h"
#include "test-util.h"

static const FiresideSizing sizing = FIRESIDE_SIZE_BY_ALL;

static FiresideCallTree *
make_tree (const char *folded)
{
  g_autoptr (GPtrArray) runs = test_load_text (folded, "folded");
  g_autoptr (FiresideAnalysis) analysis = test_analyse (runs, 0, NULL);

  return fireside_analysis_make_flame_tree (analysis, FALSE, NULL, NULL);
}

static FiresideFlameLayout *
lay_out (FiresideCallTree *tree, guint32 anchor, double width, guint first_row, guint n_rows)
{
  return fireside_flame_layout_new (tree, NULL, sizing,
                                    fireside_viewport_fit (tree, anchor, &sizing, 1), width,
                                    first_row, n_rows);
}

/* The boxes as "row name x width", where "~" stands for thin frames. */
static void
assert_boxes (FiresideCallTree *tree, const FiresideFlameLayout *layout, const char *want)
{
  g_autoptr (GString) boxes = g_string_new (NULL);

  for (guint i = 0; i < layout->boxes->len; i++)
    {
      const FiresideBox *box = &g_array_index (layout->boxes, FiresideBox, i);
      const char *name = box->kind == FIRESIDE_BOX_THIN_FRAMES ? "~" : "all";

      if (box->kind == FIRESIDE_BOX_FOLD)
        g_string_append_printf (boxes, "%u to ", box->n_folded);
      if (box->kind != FIRESIDE_BOX_THIN_FRAMES && box->node != FIRESIDE_ROOT)
        name = fireside_catalog_get (tree->catalog, tree->nodes[box->node].entry)->name;
      g_string_append_printf (boxes, "%u %s %g %g\n", box->row, name, box->x, box->width);
    }
  g_assert_cmpstr (boxes->str, ==, want);
}

static void
test_zoom_and_scroll (void)
{
  g_autoptr (FiresideCallTree) tree = make_tree ("a 2\na;b 5\na;c 1\na;c;d 2\n");
  g_autoptr (FiresideFlameLayout) whole = lay_out (tree, FIRESIDE_ROOT, 100, 0, 10);
  guint32 c = fireside_flame_layout_pick (whole, 50, 2)->node;
  g_autoptr (FiresideFlameLayout) zoomed = lay_out (tree, c, 90, 0, 10);
  g_autoptr (FiresideFlameLayout) scrolled = lay_out (tree, FIRESIDE_ROOT, 100, 1, 1);
  g_autoptr (FiresideFlameLayout) panned =
      fireside_flame_layout_new (tree, NULL, sizing, (FiresideViewport){ c, -1, 2 }, 100, 2, 1);

  assert_boxes (tree, whole, "0 all 0 100\n1 a 0 100\n2 b 0 50\n2 c 50 30\n3 d 50 20\n");
  assert_boxes (tree, zoomed, "0 all 0 90\n1 a 0 90\n2 c 0 90\n3 d 0 60\n");
  assert_boxes (tree, scrolled, "1 a 0 100\n");
  assert_boxes (tree, panned, "2 b 0 50\n2 c 50 50\n");
  g_assert_cmpuint (whole->n_rows, ==, 4);
  g_assert_cmpuint (scrolled->n_rows, ==, 4);
  g_assert_null (fireside_flame_layout_pick (whole, 80, 2));
}

static void
test_thin_frames (void)
{
  g_autoptr (FiresideCallTree) tree = make_tree ("a 97\nb;x 1\nc;x 1\nd;x 1\n");
  g_autoptr (FiresideFlameLayout) layout = lay_out (tree, FIRESIDE_ROOT, 50, 0, 10);

  assert_boxes (tree, layout, "0 all 0 50\n1 a 0 48.5\n1 ~ 48.5 1.5\n");
  g_assert_cmpuint (layout->n_rows, ==, 2);
  g_assert_null (fireside_flame_layout_pick (layout, 49, 1));
}

static void
test_no_cost (void)
{
  g_autoptr (FiresideCallTree) tree = make_tree ("a;b 0\n");
  g_autoptr (FiresideFlameLayout) layout = lay_out (tree, FIRESIDE_ROOT, 100, 0, 10);

  assert_boxes (tree, layout, "");
}

/* At a pixel for each unit of cost, every node must have its box. */
static void
test_random_stacks (void)
{
  for (guint32 seed = 0; seed < 100; seed++)
    {
      g_autoptr (GArray) stacks = test_make_stacks (seed);
      g_autofree char *folded = test_fold_stacks (stacks);
      g_autoptr (FiresideCallTree) tree = make_tree (folded);
      g_autoptr (FiresideFlameLayout) layout =
          lay_out (tree, FIRESIDE_ROOT, tree->widths[0], 0, G_MAXUINT);

      g_assert_cmpuint (layout->boxes->len, ==, tree->n_nodes);
      for (guint32 node = 0; node < tree->n_nodes; node++)
        {
          const FiresideBox *box = fireside_flame_layout_find (layout, node);
          const FiresideBox *parent = fireside_flame_layout_find (layout, tree->nodes[node].parent);

          assert_figure (box->width, (double) fireside_call_tree_get_total (tree, node, 0));
          assert_figure (box->x, fireside_flame_get_left (tree, node, sizing));
          g_assert_cmpuint (box->row, ==, fireside_call_tree_get_depth (tree, node));
          g_assert_true (box->x >= parent->x && box->x + box->width <= parent->x + parent->width);
          g_assert_true (fireside_flame_layout_pick (layout, box->x, box->row) == box);
        }
    }
}

static FiresideFlameLayout *
lay_out_folded (FiresideCallTree *tree, FiresideFolding *folding, guint32 anchor, guint n_rows)
{
  fireside_folding_fit (folding, anchor, n_rows);
  return fireside_flame_layout_new (tree, folding, sizing,
                                    fireside_viewport_fit (tree, anchor, &sizing, 1), 100, 0, 99);
}

static void
test_folds (void)
{
  g_autoptr (FiresideCallTree) tree =
      make_tree ("a;b;c;d;e;hot 68\na;b;c;d;e;warm 30\na;b;side 2\n");
  g_autoptr (FiresideFolding) folding = fireside_folding_new (tree);
  g_autoptr (FiresideFlameLayout) roomy = lay_out_folded (tree, folding, FIRESIDE_ROOT, 7);
  g_autoptr (FiresideFlameLayout) tight = lay_out_folded (tree, folding, FIRESIDE_ROOT, 6);
  g_autoptr (FiresideFlameLayout) zoomed =
      lay_out_folded (tree, folding, fireside_flame_layout_pick (tight, 70, 3)->node, 3);
  g_autoptr (FiresideFlameLayout) opened = NULL;

  g_assert_cmpuint (roomy->n_rows, ==, 7);
  assert_boxes (tree, tight,
                "0 all 0 100\n4 to 1 d 0 100\n2 side 98 2\n2 e 0 98\n3 hot 0 68\n3 warm 68 30\n");
  assert_boxes (tree, zoomed, "0 all 0 100\n5 to 1 e 0 100\n2 warm 0 100\n");

  fireside_folding_keep_frames (folding, fireside_flame_layout_pick (tight, 0, 1)->node, 4);
  opened = lay_out_folded (tree, folding, FIRESIDE_ROOT, 6);
  g_assert_cmpuint (opened->boxes->len, ==, roomy->boxes->len);
}

static void
test_hot_frame_is_not_folded (void)
{
  g_autoptr (FiresideCallTree) tree = make_tree ("a;b;c;busy 5\na;b;c;busy;d;e;f;leaf 95\n");
  g_autoptr (FiresideFolding) folding = fireside_folding_new (tree);
  g_autoptr (FiresideFlameLayout) layout = lay_out_folded (tree, folding, FIRESIDE_ROOT, 1);

  assert_boxes (tree, layout,
                "0 all 0 100\n3 to 1 c 0 100\n2 busy 0 100\n3 to 3 f 0 95\n4 leaf 0 95\n");
}

static void
test_hairlines (void)
{
  g_autoptr (FiresideCallTree) tree = make_tree ("a 98\nb;c;d;e 2\n");
  g_autoptr (FiresideFlameLayout) narrow = lay_out (tree, FIRESIDE_ROOT, 100, 0, 10);
  g_autoptr (FiresideFlameLayout) wide = lay_out (tree, FIRESIDE_ROOT, 1000, 0, 10);

  g_assert_cmpuint (narrow->n_rows, ==, 2);
  g_assert_cmpuint (wide->n_rows, ==, 5);
}

/* However hard a tree is folded, each frame is in one box, where it would have been, and no two
 * boxes overlap. */
static void
test_random_folds (void)
{
  guint n_folds = 0;

  for (guint32 seed = 0; seed < 300; seed++)
    {
      g_autoptr (GArray) stacks = test_make_stacks (seed);
      g_autofree char *folded = test_fold_stacks (stacks);
      g_autoptr (FiresideCallTree) tree = make_tree (folded);
      g_autoptr (FiresideFolding) folding = fireside_folding_new (tree);
      g_autoptr (FiresideFlameLayout) layout = NULL;
      const FiresideBox *boxes;
      guint n_frames = 0;

      fireside_folding_fit (folding, seed % 2 ? FIRESIDE_ROOT : seed % tree->n_nodes, 1);
      layout = fireside_flame_layout_new (tree, folding, sizing,
                                          (FiresideViewport){ .span = tree->widths[0] },
                                          tree->widths[0], 0, G_MAXUINT);
      boxes = (const FiresideBox *) (gpointer) layout->boxes->data;
      for (guint i = 0; i < layout->boxes->len; i++)
        {
          n_frames += MAX (boxes[i].n_folded, 1);
          n_folds += boxes[i].n_folded > 0;
          g_assert_cmpuint (boxes[i].row, ==,
                            fireside_flame_get_row_of (tree, folding, boxes[i].node));
          g_assert_true (fireside_flame_layout_pick (layout, boxes[i].x, boxes[i].row)
                         == &boxes[i]);
          g_assert_true (
              fireside_flame_layout_pick (layout, boxes[i].x + boxes[i].width - 0.5, boxes[i].row)
              == &boxes[i]);
          if (boxes[i].n_folded == 0)
            assert_figure (boxes[i].x, fireside_flame_get_left (tree, boxes[i].node, sizing));
        }
      g_assert_cmpuint (n_frames, ==, tree->n_nodes);
    }
  g_assert_cmpuint (n_folds, >, 100);
}

/* The thread runs for 5 of every 6 ms, in stretches far thinner than a pixel. */
static void
test_preempted_chart (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GPtrArray) runs = NULL;
  g_autoptr (FiresideAnalysis) analysis = NULL;
  g_autoptr (FiresideCallTree) chart = NULL;
  g_autoptr (FiresideFlameLayout) layout = NULL;
  g_autoptr (GRand) dice = g_rand_new_with_seed (1);
  double filled = 0;

  for (guint i = 0, time = 0; i < 20000;
       i++, time += i % 10 == 0 ? g_rand_int_range (dice, 250, 351) : 100)
    g_string_append_printf (text,
                            "app 7 %u.%06u: 100000 cpu-clock:\n\t11 work (/a)\n\t10 main (/a)\n\n",
                            1 + time / 1000000, time % 1000000);
  runs = test_load_text (text->str, "perf-script");
  analysis = test_analyse (runs, 0, NULL);
  chart = test_make_chart (analysis, NULL);
  layout = fireside_flame_layout_new (chart, NULL, FIRESIDE_SIZE_BY_ALL,
                                      (FiresideViewport){ FIRESIDE_ROOT, 0, chart->widths[0] }, 800,
                                      0, 9);

  for (guint i = 0; i < layout->boxes->len; i++)
    if (g_array_index (layout->boxes, FiresideBox, i).row == 1)
      filled += g_array_index (layout->boxes, FiresideBox, i).width;
  g_assert_cmpfloat_with_epsilon (filled / 800, 5.0 / 6, 0.04);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/flame-layout/zoom-and-scroll", test_zoom_and_scroll);
  g_test_add_func ("/flame-layout/thin-frames", test_thin_frames);
  g_test_add_func ("/flame-layout/no-cost", test_no_cost);
  g_test_add_func ("/flame-layout/random-stacks", test_random_stacks);
  g_test_add_func ("/flame-layout/folds", test_folds);
  g_test_add_func ("/flame-layout/hot-frame-is-not-folded", test_hot_frame_is_not_folded);
  g_test_add_func ("/flame-layout/hairlines", test_hairlines);
  g_test_add_func ("/flame-layout/random-folds", test_random_folds);
  g_test_add_func ("/flame-layout/preempted-chart", test_preempted_chart);
  return g_test_run ();
}
