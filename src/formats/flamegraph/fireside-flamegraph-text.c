#include "formats/fireside-format.h"
static gboolean recognize (const FiresideHead *head) { return FALSE; }
const FiresideFormat fireside_flamegraph_text_format = { "flamegraph-text", "Flame graph text", recognize, NULL };
