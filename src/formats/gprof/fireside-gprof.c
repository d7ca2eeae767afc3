#include "formats/fireside-format.h"
static gboolean recognize (const FiresideHead *head) { return FALSE; }
const FiresideFormat fireside_gprof_format = { "gprof", "gprof report", recognize, NULL };
