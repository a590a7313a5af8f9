// SPDX-License-Identifier: GPL-2.0-only
#include "model/spec_ctrl.h"

#include <inttypes.h>

#include "lib/text.h"

static const char *const names[] = {
	"IBRS",	       "STIBP", "SSBD",	  "IPRED_DIS_U", "IPRED_DIS_S", "RRSBA_DIS_U",
	"RRSBA_DIS_S", "PSFD",	"DDPD_U", NULL,		 "BHI_DIS_S",
};

uint64_t spec_ctrl_bit(const char *name)
{
	for (int bit = 0; bit < ARRAY_SIZE(names); bit++)
		if (names[bit] && text_is(names[bit], name))
			return 1ULL << bit;
	return 0;
}

void spec_ctrl_names(char *to, size_t size, uint64_t value)
{
	text_copy(to, size, value ? "" : "-");
	for (int bit = 0; bit < ARRAY_SIZE(names); bit++) {
		if (!names[bit] || !(value >> bit & 1))
			continue;
		text_append(to, size, ",", "%s", names[bit]);
		value &= ~(1ULL << bit);
	}
	if (value)
		text_append(to, size, ",", "%#" PRIx64, value);
}
