#include "formats/fireside-format.h"
static gboolean recognize (const FiresideHead *head) { return FALSE; }
const FiresideFormat fireside_maqao_format = { "maqao", "MAQAO report", recognize, NULL };
