// SPDX-License-Identifier: GPL-2.0-only
/* The words for self-ibrs. */
#include "view/findings/finding_words.h"

static struct finding_text self_ibrs_text(const struct report *report, const struct finding *f)
{
	return (struct finding_text){
		"This kernel keeps legacy IBRS on in user space, so every busy thread slows "
		"itself.",
		"every thread",
	};
}

const struct finding_words self_ibrs_words = {
	self_ibrs_text,
	"This kernel keeps a costly security feature on at all times",
	NULL,
	ABOUT_IBRS "Newer kernels turn it on only while they themselves run.",
};
