#include "formats/fireside-format.h"
static gboolean recognize (const FiresideHead *head) { return FALSE; }
const FiresideFormat fireside_flamegraph_svg_format = { "flamegraph-svg", "Flame graph SVG", recognize, NULL };
