#include "formats/fireside-format.h"
static gboolean recognize (const FiresideHead *head) { return FALSE; }
const FiresideFormat fireside_caliper_format = { "caliper", "HP Caliper report", recognize, NULL };
